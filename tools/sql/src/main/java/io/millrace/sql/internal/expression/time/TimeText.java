package io.millrace.sql.internal.expression.time;

import io.millrace.row.ColumnType;
import io.millrace.sql.internal.expression.eval.AsciiScanner;
import io.millrace.sql.internal.expression.eval.Utf8Text;
import io.millrace.sql.internal.expression.eval.Value;

/** Reads and writes times as SQL spells them: {@code 2024-01-02 09:30:00.25}. */
public final class TimeText {
    private static final int DATE_BYTES = 10;
    private static final int TIME_BYTES = 18;

    private TimeText() {}

    /** Reads a date, with a time if there is one, by the wall clock unless it ends in Z or an offset. */
    public static Value toTimestamp(Value text, LocalClock clock) {
        AsciiScanner cursor = new AsciiScanner(text.text, "a timestamp, such as 2024-01-02 09:30:00.25");
        return Value.of(ColumnType.TIMESTAMP, text, out -> {
            long local = Months.midnight(readDay(cursor.start()));
            if (cursor.take(' ') || cursor.take('t')) {
                local = CheckedTime.add(local, readTime(cursor));
            }
            out.word = cursor.atEnd() ? clock.toInstant(local) : CheckedTime.subtract(local, readOffset(cursor));
            cursor.require(cursor.atEnd());
        });
    }

    public static Value toTime(Value text) {
        AsciiScanner cursor = new AsciiScanner(text.text, "a time of day, such as 09:30:00.25");
        return Value.of(ColumnType.INT64, text, out -> {
            out.word = readTime(cursor.start());
            cursor.require(cursor.atEnd());
        });
    }

    private static long readDay(AsciiScanner cursor) {
        long month = cursor.number(0, 9999) * 12L;
        cursor.require(cursor.take('-'));
        month += cursor.number(1, 12) - 1;
        cursor.require(cursor.take('-'));
        return Months.firstDay(month) + cursor.number(1, Months.length(month)) - 1;
    }

    private static long readTime(AsciiScanner cursor) {
        long nanos = cursor.number(0, 23) * DatePart.HOUR.nanos;
        cursor.require(cursor.take(':'));
        nanos += cursor.number(0, 59) * DatePart.MINUTE.nanos;
        if (cursor.take(':')) {
            nanos += cursor.number(0, 59) * DatePart.SECOND.nanos;
            if (cursor.take('.')) {
                for (long place = DatePart.SECOND.nanos / 10; place > 0 && cursor.atDigit(); place /= 10) {
                    nanos += cursor.digit() * place;
                }
            }
        }
        return nanos;
    }

    private static long readOffset(AsciiScanner cursor) {
        if (cursor.take('z')) {
            return 0;
        }
        boolean behind = cursor.take('-');
        cursor.require(behind || cursor.take('+'));
        int hours = cursor.digit() * 10 + cursor.digit();
        int minutes = cursor.take(':') || cursor.atDigit() ? cursor.number(0, 59) : 0;
        cursor.require(hours <= 18);
        return (behind ? -1 : 1) * (hours * DatePart.HOUR.nanos + minutes * DatePart.MINUTE.nanos);
    }

    public static Value ofTimestamp(Value time, LocalClock clock, boolean withTime) {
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

    public static Value ofTime(Value time) {
        return Value.of(ColumnType.text(TIME_BYTES), time, out -> writeTime(out.text.clear(), time.word));
    }

    private static void writeTime(Utf8Text text, long nanos) {
        write(text, nanos / DatePart.HOUR.nanos, 10).appendCodePoint(':');
        write(text, nanos / DatePart.MINUTE.nanos % 60, 10).appendCodePoint(':');
        write(text, nanos / DatePart.SECOND.nanos % 60, 10);
        if (nanos % DatePart.SECOND.nanos != 0) {
            write(text.appendCodePoint('.'), nanos % DatePart.SECOND.nanos, DatePart.SECOND.nanos / 10);
            while (text.bytes[text.length - 1] == '0') {
                text.length--;
            }
        }
    }

    static Utf8Text write(Utf8Text text, long number, long firstPlace) {
        for (long place = firstPlace; place > 0; place /= 10) {
            text.appendCodePoint('0' + (int) (number / place % 10));
        }
        return text;
    }
}
