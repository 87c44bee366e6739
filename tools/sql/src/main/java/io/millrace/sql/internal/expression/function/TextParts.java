package io.millrace.sql.internal.expression.function;

import io.millrace.row.ColumnType;
import io.millrace.sql.internal.expression.eval.Utf8Text;
import io.millrace.sql.internal.expression.eval.Value;
import io.millrace.sql.internal.type.SqlTypes;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Functions that cut text into parts, or make it of them. Counts are of Unicode code points. */
final class TextParts {
    private static final int MAX_CHARACTER_BYTES = 4;

    private TextParts() {}

    /** Flink's: parts count from 0, and one that is not there is null. Empty text has none. */
    static Value splitIndex(BoundCall call) {
        Value value = call.text(0);
        Value separator = call.text(1);
        Value index = call.integer(2);
        return Value.of(
                value.type,
                List.of(value, separator, index),
                out -> out.givesNull =
                        value.text.length == 0 || !takePart(value.text, separator.text, index.word, out.text));
    }

    /** DuckDB's: parts count from 1, or back from -1, and one that is not there is empty. */
    static Value splitPart(BoundCall call) {
        Value value = call.text(0);
        Value separator = call.text(1);
        Value number = call.integer(2);
        return Value.of(value.type, List.of(value, separator, number), out -> {
            long index = number.word < 0 ? countParts(value.text, separator.text) + number.word : number.word - 1;
            takePart(value.text, separator.text, index, out.text);
        });
    }

    /** Returns whether there is such a part. */
    private static boolean takePart(Utf8Text text, Utf8Text separator, long index, Utf8Text into) {
        into.clear();
        int from = 0;
        for (long left = index; left >= 0; left--) {
            int end = endOfPart(text, separator, from);
            if (left == 0) {
                into.append(text, from, end);
                return true;
            }
            if (end == text.length) {
                break;
            }
            from = end + separator.length;
        }
        return false;
    }

    private static int countParts(Utf8Text text, Utf8Text separator) {
        int count = 1;
        for (int end = endOfPart(text, separator, 0); end < text.length; count++) {
            end = endOfPart(text, separator, end + separator.length);
        }
        return count;
    }

    /** With an empty separator, each character is a part. */
    private static int endOfPart(Utf8Text text, Utf8Text separator, int from) {
        int end = separator.length == 0 ? text.skip(from, 1) : text.indexOf(separator, from);
        return end < 0 ? text.length : end;
    }

    /** LEFT or RIGHT. A negative count takes all but that many characters. */
    static Value end(BoundCall call, boolean left) {
        Value value = call.text(0);
        Value count = call.integer(1);
        Utf8Text text = value.text;
        return Value.of(value.type, value, count, out -> {
            int all = text.charactersBefore(text.length);
            long taken = count.word < 0 ? Math.max(0, all + count.word) : count.word;
            int cut = text.skip(0, left ? taken : all - taken);
            out.text.clear().append(text, left ? 0 : cut, left ? cut : text.length);
        });
    }

    /** LPAD or RPAD. Text that is too long is cut at its end. */
    static Value pad(BoundCall call, boolean left) {
        Value value = call.text(0);
        Value length = call.integer(1);
        Value fill = call.text(2);
        Utf8Text text = value.text;
        long most = length.isConstant() ? Math.min(length.word, ColumnType.MAX_TEXT_BYTES) : ColumnType.MAX_TEXT_BYTES;
        return Value.of(SqlTypes.text(Math.max(0, most) * MAX_CHARACTER_BYTES), List.of(value, length, fill), out -> {
            int kept = text.skip(0, length.word);
            long missing = Math.max(0, length.word) - text.charactersBefore(kept);
            if (missing > 0 && fill.text.length == 0) {
                throw new IllegalArgumentException("Text cannot be padded with nothing. Give a fill such as ' '.");
            }
            out.text.clear().append(text, 0, left ? 0 : kept);
            for (int at = 0; missing > 0; missing--, at = fill.text.next(at) % fill.text.length) {
                out.text.append(fill.text, at, fill.text.next(at));
            }
            out.text.append(text, 0, left ? kept : 0);
        });
    }

    static Value reverse(BoundCall call) {
        Value value = call.text(0);
        Utf8Text text = value.text;
        return Value.of(value.type, value, out -> {
            out.text.length = text.length;
            for (int at = 0; at < text.length; at = text.next(at)) {
                System.arraycopy(text.bytes, at, out.text.bytes, text.length - text.next(at), text.next(at) - at);
            }
        });
    }

    /** CONCAT_WS, which leaves out the parts that are null. */
    static Value join(BoundCall call) {
        Value separator = call.text(0);
        Value[] parts = IntStream.range(1, call.size()).mapToObj(call::text).toArray(Value[]::new);
        long bytes = Stream.of(parts)
                .mapToLong(part -> part.type.precision() + (long) separator.type.precision())
                .sum();
        return new Value(SqlTypes.text(bytes - separator.type.precision()), (in, rows, out) -> {
            out.results.begin(in.capacity());
            separator.evaluate(in, rows);
            for (Value part : parts) {
                part.evaluate(in, rows);
            }
            for (int i = 0; i < rows.count; i++) {
                int position = rows.positions[i];
                out.givesNull = separator.results.isNull(position);
                if (!out.givesNull) {
                    separator.load(position);
                    join(parts, position, separator.text, out.text.clear());
                }
                out.store(position);
            }
        });
    }

    private static void join(Value[] parts, int position, Utf8Text separator, Utf8Text into) {
        boolean isFirst = true;
        for (Value part : parts) {
            if (!part.results.isNull(position)) {
                part.load(position);
                into.append(separator, 0, isFirst ? 0 : separator.length).append(part.text);
                isFirst = false;
            }
        }
    }
}
