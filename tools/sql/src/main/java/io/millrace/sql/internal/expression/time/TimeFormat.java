package io.millrace.sql.internal.expression.time;

import io.millrace.internal.number.Digits;
import io.millrace.row.ColumnType;
import io.millrace.sql.internal.expression.eval.Utf8Text;
import io.millrace.sql.internal.expression.eval.Value;
import io.millrace.sql.internal.type.SqlTypes;
import io.millrace.sql.internal.type.TypeRules;
import java.nio.charset.StandardCharsets;
import java.time.DayOfWeek;
import java.time.Month;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.LongUnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Writes timestamps by a pattern, in English and without the objects of {@code java.time}. One thread uses it. */
public final class TimeFormat {
    /** A run of one letter, text in quotes, or any other character. */
    private static final Pattern LETTERS = Pattern.compile("(?s)([A-Za-z])\\1*+|'(?:[^']++|'')*+'|.");

    private static final Pattern PERCENTS = Pattern.compile("(?s)%-?[A-Za-z%]|.");
    private static final int OFFSET_BYTES = "+00:00".length();

    private interface Part {
        void write(long local, long offset, Utf8Text into);
    }

    private final List<Part> parts = new ArrayList<>();
    private int bytes;

    /** Local times that agree when divided by this have the same text, in one offset. */
    private long grain = DatePart.DAY.nanos;

    private long lastGrains;
    private long lastOffset = Long.MIN_VALUE;

    private TimeFormat() {}

    /** A pattern as Flink and {@code DateTimeFormatter} take it, such as {@code yyyy-MM-dd}. */
    public static TimeFormat ofLetters(String pattern) {
        if (pattern.matches("(?s)[^']*%[YymdHMS].*")) {
            throw new IllegalArgumentException(
                    "DATE_FORMAT takes a pattern such as 'yyyy-MM-dd HH:mm'. For one with %, use STRFTIME.");
        }
        return new TimeFormat().letters(pattern);
    }

    /** A pattern as DuckDB takes it, such as {@code %Y-%m-%d}. */
    public static TimeFormat ofPercents(String pattern) {
        TimeFormat format = new TimeFormat();
        PERCENTS.matcher(pattern).results().forEach(piece -> format.percent(piece.group()));
        return format;
    }

    /** The text of a time. Rows mostly follow one another closely, so the last text is used again while it holds. */
    public Value of(Value time, LocalClock clock) {
        ColumnType type = SqlTypes.text(bytes);
        Utf8Text last = new Utf8Text(type.precision());
        return SteadyLoop.of(type, time, clock, grain, out -> {
            long local = clock.toLocal(time.word);
            long offset = local - time.word;
            long grains = Math.floorDiv(local, grain);
            if (grains != lastGrains || offset != lastOffset) {
                last.clear();
                for (int i = 0; i < parts.size(); i++) {
                    parts.get(i).write(local, offset, last);
                }
                lastGrains = grains;
                lastOffset = offset;
            }
            out.text.clear().append(last);
        });
    }

    private TimeFormat letters(String pattern) {
        LETTERS.matcher(pattern).results().forEach(piece -> letter(piece.group()));
        return this;
    }

    private void letter(String piece) {
        int count = piece.length();
        switch (piece.charAt(0)) {
            case 'y', 'u' ->
                number(
                        count == 2 ? local -> year(local) % 100 : TimeFormat::year,
                        count,
                        count == 2 ? 2 : 4,
                        DatePart.DAY.nanos);
            case 'Q' -> digits("QUARTER", piece, 2, DatePart.DAY);
            case 'M' -> {
                if (count <= 2) {
                    digits("MONTH", piece, 2, DatePart.DAY);
                } else {
                    name("MONTH", Month.values(), piece);
                }
            }
            case 'd' -> digits("DAY", piece, 2, DatePart.DAY);
            case 'D' -> digits("DOY", piece, 3, DatePart.DAY);
            case 'E' -> name("ISODOW", DayOfWeek.values(), piece);
            case 'H' -> digits("HOUR", piece, 2, DatePart.HOUR);
            case 'h' -> number(local -> (hour(local) + 11) % 12 + 1, count, 2, DatePart.HOUR.nanos);
            case 'a' ->
                add((local, offset, into) -> into.appendAscii(hour(local) < 12 ? "AM" : "PM"), 2, DatePart.HOUR.nanos);
            case 'm' -> digits("MINUTE", piece, 2, DatePart.MINUTE);
            case 's' -> digits("SECOND", piece, 2, DatePart.SECOND);
            case 'S' -> {
                require(count <= TypeRules.TIME_DIGITS, piece);
                long unit = Digits.powerOfTen(TypeRules.TIME_DIGITS - count);
                number(local -> Math.floorMod(local, DatePart.SECOND.nanos) / unit, count, count, unit);
            }
            case 'X', 'x', 'Z' -> {
                require(count <= 3, piece);
                offset(
                        piece.charAt(0) == 'X',
                        count > 1 || piece.charAt(0) == 'Z',
                        count == 3 && piece.charAt(0) != 'Z' ? ":" : "");
            }
            case '\'' -> {
                require(count > 1, piece);
                literal(count == 2 ? "'" : piece.substring(1, count - 1).replace("''", "'"));
            }
            default -> {
                require(!piece.matches("[A-Za-z]+|[\\[\\]{}#]"), piece);
                literal(piece);
            }
        }
    }

    private static void require(boolean isKnown, String piece) {
        if (!isKnown) {
            throw new IllegalArgumentException(
                    "DATE_FORMAT cannot write " + piece
                            + ". Use yyyy, Q, MM, MMM, dd, DDD, EEE, HH, hh, a, mm, ss, SSS and XXX, and put other letters between doubled quotes, as in ''T''.");
        }
    }

    private void percent(String piece) {
        if (!piece.startsWith("%")) {
            literal(piece);
            return;
        }
        switch (piece) {
            case "%%" -> literal("%");
            case "%G" -> number(LocalFields.named("ISOYEAR"), 4, 4, DatePart.DAY.nanos);
            case "%V" -> number(LocalFields.named("WEEK"), 2, 2, DatePart.DAY.nanos);
            case "%u" -> number(LocalFields.named("ISODOW"), 1, 1, DatePart.DAY.nanos);
            case "%w" -> number(LocalFields.named("DOW").andThen(day -> day - 1), 1, 1, DatePart.DAY.nanos);
            case "%z" -> offset(false, false, ":");
            default -> letters(lettersFor(piece));
        }
    }

    private static String lettersFor(String percent) {
        return switch (percent) {
            case "%Y" -> "yyyy";
            case "%y" -> "yy";
            case "%m" -> "MM";
            case "%b", "%h" -> "MMM";
            case "%B" -> "MMMM";
            case "%d" -> "dd";
            case "%j" -> "DDD";
            case "%a" -> "EEE";
            case "%A" -> "EEEE";
            case "%H" -> "HH";
            case "%I" -> "hh";
            case "%p" -> "a";
            case "%M" -> "mm";
            case "%S" -> "ss";
            case "%g" -> "SSS";
            case "%f" -> "SSSSSS";
            case "%n" -> "SSSSSSSSS";
            case "%F", "%x" -> "yyyy-MM-dd";
            case "%T", "%X" -> "HH:mm:ss";
            case "%c" -> "yyyy-MM-dd HH:mm:ss";
            case "%-m", "%-d", "%-j", "%-H", "%-I", "%-M", "%-S" ->
                lettersFor(percent.replace("-", "")).substring(0, 1);
            default ->
                throw new IllegalArgumentException(
                        "STRFTIME cannot write " + percent
                                + ". Use %Y, %m, %d, %H, %M, %S, %f, or another that docs/reference/sql-functions.md lists, and %% for a percent sign.");
        };
    }

    private static long year(long local) {
        return Months.monthOf(Months.dayOf(local)) / 12;
    }

    private static long hour(long local) {
        return Months.timeOf(local) / DatePart.HOUR.nanos;
    }

    private void digits(String field, String piece, int most, DatePart unit) {
        require(piece.length() <= most, piece);
        number(LocalFields.named(field), piece.length(), most, unit.nanos);
    }

    /** A number of up to {@code most} digits, with zeroes before it to make {@code least}. */
    private void number(LongUnaryOperator field, int least, int most, long unit) {
        require(least <= TypeRules.TIME_DIGITS, least + " digits");
        long leastPlace = Digits.powerOfTen(least - 1);
        Part part = (local, offset, into) -> {
            long number = field.applyAsLong(local);
            long place = leastPlace;
            while (number >= place * 10) {
                place *= 10;
            }
            TimeText.write(into, number, place);
        };
        add(part, Math.max(least, most), unit);
    }

    /** The name of a month or a day: in full for four letters, and else its first three. */
    private void name(String field, Enum<?>[] constants, String piece) {
        require(piece.length() <= 4, piece);
        String[] names = Stream.of(constants)
                .map(Enum::name)
                .map(name -> name.charAt(0)
                        + name.substring(1, piece.length() == 4 ? name.length() : 3)
                                .toLowerCase(Locale.ROOT))
                .toArray(String[]::new);
        LongUnaryOperator number = LocalFields.named(field);
        add(
                (local, offset, into) -> into.appendAscii(names[(int) number.applyAsLong(local) - 1]),
                "September".length(),
                DatePart.DAY.nanos);
    }

    private void offset(boolean zeroIsZ, boolean alwaysMinutes, String separator) {
        Part part = (local, offset, into) -> {
            long minutes = Math.abs(offset) / DatePart.MINUTE.nanos;
            if (zeroIsZ && minutes == 0) {
                into.appendCodePoint('Z');
                return;
            }
            TimeText.write(into.appendCodePoint(offset < 0 ? '-' : '+'), minutes / 60, 10);
            if (alwaysMinutes || minutes % 60 != 0) {
                TimeText.write(into.appendAscii(separator), minutes % 60, 10);
            }
        };
        add(part, OFFSET_BYTES, DatePart.DAY.nanos);
    }

    private void literal(String text) {
        Utf8Text utf8 = new Utf8Text(text.getBytes(StandardCharsets.UTF_8).length);
        text.codePoints().forEach(utf8::appendCodePoint);
        add((local, offset, into) -> into.append(utf8), utf8.length, DatePart.DAY.nanos);
    }

    private void add(Part part, int mostBytes, long unit) {
        parts.add(part);
        bytes += mostBytes;
        grain = Math.min(grain, unit);
    }
}
