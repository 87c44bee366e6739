package io.millrace.sql.internal.expression.eval;

import io.millrace.row.ColumnType;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Plain text that every match of a regular expression holds. Searching for it is far quicker than trying the pattern at
 * each place, and spares the matcher all that lies too far before it.
 *
 * @param reach the most characters that a match has before the text
 */
record RequiredText(Utf8Text text, int reach) {
    static final RequiredText NONE = new RequiredText(new Utf8Text(0), ColumnType.MAX_TEXT_BYTES);

    /** An escape, a class that holds no other, the start of a group, a count of repeats, or one character. */
    private static final Pattern TOKEN =
            Pattern.compile("(?s)\\\\.|\\[\\^?+(?:[^\\[\\]\\\\]|\\\\[^Qc])++]|\\(\\?.|\\{[\\d,]*+}|.");

    private static final Pattern PLAIN = Pattern.compile("(?s)\\\\\\p{Punct}|[^\\\\\\[\\](){}|.^$*+?]");
    private static final Pattern REPEATS = Pattern.compile("[*+?]|\\{.*}");

    /** What would change the meaning of later tokens, or may match several characters. */
    private static final Pattern NOT_UNDERSTOOD = Pattern.compile("(?s)\\\\[^dswbDSWB\\p{Punct}]|[\\[{]|\\(\\?[^:]");

    /** The longest run of plain characters that is outside all groups, of a valid pattern that heeds case. */
    static RequiredText of(String pattern) {
        List<String> tokens =
                TOKEN.matcher(pattern).results().map(MatchResult::group).toList();
        RequiredText longest = NONE;
        RequiredText run = NONE;
        boolean hasRepeated = false;
        int depth = 0;
        for (int i = 0; i < tokens.size(); i++) {
            String token = tokens.get(i);
            if (NOT_UNDERSTOOD.matcher(token).matches() || (depth == 0 && token.equals("|"))) {
                return NONE;
            }
            depth += token.startsWith("(") ? 1 : token.equals(")") ? -1 : 0;
            hasRepeated |= REPEATS.matcher(token).matches();
            boolean isOnce = i + 1 == tokens.size()
                    || !REPEATS.matcher(tokens.get(i + 1)).matches();
            if (depth > 0 || !isOnce || !PLAIN.matcher(token).matches()) {
                run = NONE;
                continue;
            }
            if (run.text.length == 0) {
                run = new RequiredText(new Utf8Text(ColumnType.MAX_TEXT_BYTES), hasRepeated ? NONE.reach : i);
            }
            run.text.appendCodePoint(token.codePointBefore(token.length()));
            longest = run.text.length > longest.text.length ? run : longest;
        }
        return longest;
    }
}
