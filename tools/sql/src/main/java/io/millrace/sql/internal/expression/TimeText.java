package io.millrace.sql.internal.expression;

import io.millrace.row.ColumnType;

/** Reads and writes times as SQL spells them: {@code 2024-01-02 09:30:00.25}. */
final class TimeText {
    private static final int DATE_BYTES = 10;
    private static final int TIME_BYTES = 18;

    private TimeText() {}

    /** Reads a date, with a time if there is one, by the wall clock unless it ends in Z or an offset. */
    static Value toTimestamp(Value text, LocalClock clock) {
        Cursor cursor = new Cursor(text.text, "a timestamp, such as 2024-01-02 09:30:00.25");
        return Value.of(ColumnType.TIMESTAMP, text, out -> {
            long local = Months.midnight(readDay(cursor.start()));
            if (cursor.take(' ') || cursor.take('t')) {
                local = CheckedTime.add(local, readTime(cursor));
            }
            out.word = cursor.atEnd() ? clock.toInstant(local) : CheckedTime.subtract(local, readOffset(cursor));
            cursor.require(cursor.atEnd());
        });
    }

    static Value toTime(Value text) {
        Cursor cursor = new Cursor(text.text, "a time of day, such as 09:30:00.25");
        return Value.of(ColumnType.INT64, text, out -> {
            out.word = readTime(cursor.start());
            cursor.require(cursor.atEnd());
        });
    }

    private static long readDay(Cursor cursor) {
        long month = cursor.number(0, 9999) * 12L;
        cursor.require(cursor.take('-'));
        month += cursor.number(1, 12) - 1;
        cursor.require(cursor.take('-'));
        return Months.firstDay(month) + cursor.number(1, Months.length(month)) - 1;
    }

    private static long readTime(Cursor cursor) {
        long nanos = cursor.number(0, 23) * Unit.HOUR.nanos;
        cursor.require(cursor.take(':'));
        nanos += cursor.number(0, 59) * Unit.MINUTE.nanos;
        if (cursor.take(':')) {
            nanos += cursor.number(0, 59) * Unit.SECOND.nanos;
            if (cursor.take('.')) {
                for (long place = Unit.SECOND.nanos / 10; place > 0 && cursor.atDigit(); place /= 10) {
                    nanos += cursor.digit() * place;
                }
            }
        }
        return nanos;
    }

    private static long readOffset(Cursor cursor) {
        if (cursor.take('z')) {
            return 0;
        }
        boolean behind = cursor.take('-');
        cursor.require(behind || cursor.take('+'));
        int hours = cursor.digit() * 10 + cursor.digit();
        int minutes = cursor.take(':') || cursor.atDigit() ? cursor.number(0, 59) : 0;
        cursor.require(hours <= 18);
        return (behind ? -1 : 1) * (hours * Unit.HOUR.nanos + minutes * Unit.MINUTE.nanos);
    }

    static Value ofTimestamp(Value time, LocalClock clock, boolean withTime) {
        return Value.of(ColumnType.text(withTime ? DATE_BYTES + 1 + TIME_BYTES : DATE_BYTES), time, out -> {
            long local = clock.toLocal(time.word);
            long day = Months.dayOf(local);
            int month = Months.monthOf(day);
            write(out.text.clear(), month / 12, 1000).appendCodePoint('-');
            write(out.text, month % 12 + 1L, 10).appendCodePoint('-');
            write(out.text, day - Months.firstDay(month) + 1, 10);
            if (withTime) {
                writeTime(out.text.appendCodePoint(' '), Months.timeOf(local));
            }
        });
    }

    static Value ofTime(Value time) {
        return Value.of(ColumnType.text(TIME_BYTES), time, out -> writeTime(out.text.clear(), time.word));
    }

    private static void writeTime(Text text, long nanos) {
        write(text, nanos / Unit.HOUR.nanos, 10).appendCodePoint(':');
        write(text, nanos / Unit.MINUTE.nanos % 60, 10).appendCodePoint(':');
        write(text, nanos / Unit.SECOND.nanos % 60, 10);
        if (nanos % Unit.SECOND.nanos != 0) {
            write(text.appendCodePoint('.'), nanos % Unit.SECOND.nanos, Unit.SECOND.nanos / 10);
            while (text.bytes[text.length - 1] == '0') {
                text.length--;
            }
        }
    }

    private static Text write(Text text, long number, long firstPlace) {
        for (long place = firstPlace; place > 0; place /= 10) {
            text.appendCodePoint('0' + (int) (number / place % 10));
        }
        return text;
    }
}
