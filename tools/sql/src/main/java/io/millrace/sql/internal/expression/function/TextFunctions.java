package io.millrace.sql.internal.expression.function;

import io.millrace.row.ColumnType;
import io.millrace.sql.internal.expression.eval.Utf8Text;
import io.millrace.sql.internal.expression.eval.Value;
import io.millrace.sql.internal.expression.eval.Value.Formula;
import io.millrace.sql.internal.type.SqlTypes;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Functions of text. Places and lengths count Unicode code points, from 1. */
final class TextFunctions {
    private TextFunctions() {}

    /** Maps each character to one other, which may need three bytes for two. */
    static Value recase(Value value, IntUnaryOperator mapping) {
        Utf8Text text = value.text;
        return Value.of(SqlTypes.text(value.type.precision() * 3L / 2), value, out -> {
            out.text.clear();
            for (int at = 0; at < text.length; at = text.next(at)) {
                out.text.appendCodePoint(mapping.applyAsInt(text.codePointAt(at)));
            }
        });
    }

    static Value length(BoundCall call) {
        Value value = call.text(0);
        return Value.of(ColumnType.INT64, value, out -> out.word = value.text.charactersBefore(value.text.length));
    }

    static Value trim(BoundCall call) {
        boolean leading = !call.keyword(0).equals("TRAILING");
        boolean trailing = !call.keyword(0).equals("LEADING");
        Value unwanted = call.text(1);
        Value value = call.text(2);
        Utf8Text text = value.text;
        return Value.of(value.type, unwanted, value, out -> {
            int from = 0;
            while (leading && from < text.length && unwanted.text.contains(text.codePointAt(from))) {
                from = text.next(from);
            }
            int to = trailing ? from : text.length;
            for (int at = to; at < text.length; at = text.next(at)) {
                if (!unwanted.text.contains(text.codePointAt(at))) {
                    to = text.next(at);
                }
            }
            out.text.clear().append(text, from, to);
        });
    }

    /** As the standard has it: places before the first count towards the length, and hold nothing. */
    static Value substring(BoundCall call) {
        Value value = call.text(0);
        Value start = call.integer(1);
        Utf8Text text = value.text;
        if (call.size() == 2) {
            Formula rest = out -> out.text.clear().append(text, offsetOf(text, start.word), text.length);
            return Value.of(value.type, value, start, rest);
        }
        Value count = call.integer(2);
        return Value.of(value.type, List.of(value, start, count), out -> {
            if (count.word < 0) {
                throw new IllegalArgumentException(
                        "SUBSTRING cannot take " + count.word + " characters. Use GREATEST(length, 0).");
            }
            long end = start.word > Long.MAX_VALUE - count.word ? Long.MAX_VALUE : start.word + count.word;
            out.text.clear().append(text, offsetOf(text, start.word), offsetOf(text, end));
        });
    }

    private static int offsetOf(Utf8Text text, long place) {
        return text.skip(0, Math.max(place, 1) - 1);
    }

    static Value position(BoundCall call) {
        return position(
                call.text(0), call.text(1), call.size() > 2 ? call.integer(2) : Literals.number(BigDecimal.ONE));
    }

    /** A condition on two texts. */
    static Value test(BoundCall call, BiPredicate<Utf8Text, Utf8Text> holds) {
        Value value = call.text(0);
        Value part = call.text(1);
        return Value.of(ColumnType.BOOL, value, part, out -> out.set(holds.test(value.text, part.text)));
    }

    static Value position(Value part, Value value, Value start) {
        return Value.of(ColumnType.INT64, List.of(part, value, start), out -> {
            int at = value.text.indexOf(part.text, offsetOf(value.text, start.word));
            out.word = at < 0 ? 0 : value.text.charactersBefore(at) + 1L;
        });
    }

    static Value replace(BoundCall call) {
        Value value = call.text(0);
        Value old = call.text(1);
        Value fresh = call.text(2);
        int shortest = old.isConstant() ? Math.max(1, old.text.length) : 1;
        long growth = (long) (value.type.precision() / shortest) * Math.max(0, fresh.type.precision() - shortest);
        return Value.of(SqlTypes.text(value.type.precision() + growth), List.of(value, old, fresh), out -> {
            out.text.clear();
            int from = 0;
            int at = old.text.length == 0 ? -1 : value.text.indexOf(old.text, 0);
            for (; at >= 0; at = value.text.indexOf(old.text, from)) {
                out.text.append(value.text, from, at).append(fresh.text);
                from = at + old.text.length;
            }
            out.text.append(value.text, from, value.text.length);
        });
    }

    static Value concat(BoundCall call) {
        Value[] parts = IntStream.range(0, call.size()).mapToObj(call::text).toArray(Value[]::new);
        long bytes =
                Arrays.stream(parts).mapToLong(part -> part.type.precision()).sum();
        return Value.of(SqlTypes.text(bytes), List.of(parts), out -> {
            out.text.clear();
            for (Value part : parts) {
                out.text.append(part.text);
            }
        });
    }
}
