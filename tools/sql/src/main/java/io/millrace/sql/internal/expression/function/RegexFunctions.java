package io.millrace.sql.internal.expression.function;

import io.millrace.row.ColumnType;
import io.millrace.sql.internal.expression.eval.Regex;
import io.millrace.sql.internal.expression.eval.Utf8Text;
import io.millrace.sql.internal.expression.eval.Value;
import io.millrace.sql.internal.type.SqlTypes;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The functions of a text and a regular expression. Where Flink and DuckDB read a call differently, they follow Flink. */
final class RegexFunctions {
    private RegexFunctions() {}

    static Value like(BoundCall call, boolean whole) {
        Value pattern = call.text(1);
        Value value = call.text(0);
        Regex regex = regex(call, value, options(call, 2, "cims"));
        return Value.of(
                ColumnType.BOOL,
                value,
                pattern,
                out -> out.set(regex.use(pattern.text).start().find(whole)));
    }

    /** Null if nothing matches, which can then be told from a match of nothing. */
    static Value extract(BoundCall call) {
        Value value = call.text(0);
        Value pattern = call.text(1);
        Value group = call.size() > 2 ? call.integer(2) : Literals.number(BigDecimal.ZERO);
        Regex regex = regex(call, value, options(call, 3, "cims"));
        if (isKnown(pattern) && isKnown(group)) {
            regex.group(group.word);
        }
        return Value.of(value.type, List.of(value, pattern, group), out -> {
            int wanted = regex.use(pattern.text).group(group.word);
            out.givesNull = !(regex.start().find(false) && regex.appendGroup(wanted, out.text.clear()));
        });
    }

    /** Replaces every match. With options, which only DuckDB has, it replaces the first unless they hold {@code g}. */
    static Value replace(BoundCall call) {
        Value value = call.text(0);
        Value pattern = call.text(1);
        Value fresh = call.text(2);
        String options = options(call, 3, "cimsg");
        boolean all = call.size() == 3 || options.contains("g");
        Regex regex = regex(call, value, options);
        // Each match, even an empty one, gives the replacement, of which any two bytes may stand for all the text.
        long length = value.type.precision();
        long groups =
                isKnown(fresh) ? groupsIn(fresh.text, isKnown(pattern) ? regex : null) : fresh.type.precision() / 2;
        long most = length + (all ? length + 1 : 1) * fresh.type.precision() + groups * length;
        return Value.of(SqlTypes.text(most), List.of(value, pattern, fresh), out -> {
            regex.use(pattern.text).start();
            out.text.clear();
            int from = 0;
            for (boolean more = true; more && regex.find(false); more = all) {
                expand(fresh.text, regex, out.text.append(value.text, from, regex.matchStart()));
                from = regex.matchEnd();
            }
            out.text.append(value.text, from, value.text.length);
        });
    }

    /** Counts the references to groups in a replacement, and checks them if the pattern is known. */
    private static long groupsIn(Utf8Text replacement, @Nullable Regex regex) {
        long count = 0;
        for (int at = 0; at < replacement.length; at++) {
            if (isEscape(replacement, at) && replacement.bytes[++at] != '\\') {
                count++;
                if (regex != null) {
                    regex.group(replacement.bytes[at] - '0');
                }
            }
        }
        return count;
    }

    private static void expand(Utf8Text replacement, Regex regex, Utf8Text into) {
        for (int at = 0; at < replacement.length; at++) {
            if (isEscape(replacement, at) && replacement.bytes[++at] != '\\') {
                regex.appendGroup(regex.group(replacement.bytes[at] - '0'), into);
            } else {
                into.append(replacement, at, at + 1);
            }
        }
    }

    /** Whether a backslash stands here, before a digit or another. */
    private static boolean isEscape(Utf8Text text, int at) {
        int next = at + 1 < text.length ? text.bytes[at + 1] : 0;
        return text.bytes[at] == '\\' && (next == '\\' || (next >= '0' && next <= '9'));
    }

    private static Regex regex(BoundCall call, Value value, String options) {
        int flags = (options.lastIndexOf('i') > options.lastIndexOf('c')
                        ? Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE
                        : 0)
                | (options.contains("m") ? Pattern.MULTILINE : 0)
                | (options.contains("s") ? Pattern.DOTALL : 0);
        Regex regex = new Regex(value.text, flags);
        Value pattern = call.text(1);
        if (isKnown(pattern)
                && pattern.text
                        .toString()
                        .matches("(?s).*\\[:\\^?(alpha|digit|alnum|upper|lower|space|punct|word|xdigit):].*")) {
            throw call.refuse(
                    "Patterns have Java's syntax, which lacks classes such as [:alpha:]. Write \\p{Alpha}, or [A-Za-z].");
        }
        return isKnown(pattern) ? regex.use(pattern.text) : regex;
    }

    private static String options(BoundCall call, int index, String allowed) {
        String options = index < call.size() ? call.constantText(index) : "";
        if (!options.matches("[" + allowed + "]*")) {
            throw call.refuse(
                    "'" + options + "' are no options of " + call.name() + ". Use letters from '" + allowed + "'.");
        }
        return options;
    }

    private static boolean isKnown(Value value) {
        return value.isConstant() && !value.isAlwaysNull();
    }
}
