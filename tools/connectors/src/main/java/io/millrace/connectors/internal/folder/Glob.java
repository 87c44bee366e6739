package io.millrace.connectors.internal.folder;

import io.millrace.connectors.input.LayoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * A pattern of relative paths, with {@code *}, {@code ?}, {@code **}, {@code [0-9]} and <code>{a,b}</code>. The JDK's own globs cannot match no folder at
 * all with {@code **}, nor tell that nothing in a folder can match.
 */
final class Glob {
    /** Matches all that is in a folder. */
    static final Glob ALL = new Glob("*");

    private static final Pattern WILDCARD = Pattern.compile("[*?]|\\{.*,|\\[.+]");

    private final String text;
    private final Pattern regex;

    Glob(String text) {
        this.text = text;
        try {
            regex = Pattern.compile(toRegex(text), Pattern.DOTALL);
        } catch (PatternSyntaxException e) {
            throw new LayoutException(
                    "'{}' is no pattern. Close each brace, and give each range from low to high.", text);
        }
    }

    static boolean hasWildcard(String name) {
        return WILDCARD.matcher(name).find();
    }

    private static String toRegex(String glob) {
        StringBuilder regex = new StringBuilder();
        int braces = 0;
        for (int at = 0; at < glob.length(); at++) {
            char next = glob.charAt(at);
            int endOfSet = next == '[' ? glob.indexOf(']', at + 2) : -1;
            if (glob.startsWith("**/", at)) {
                regex.append("(?:.*/)?");
                at += 2;
            } else if (glob.startsWith("**", at)) {
                regex.append(".*");
                at++;
            } else if (endOfSet > 0) {
                String set = glob.substring(at + 1, endOfSet).replaceAll("[\\\\\\[\\]&]", "\\\\$0");
                regex.append("(?!/)[").append(set.replaceFirst("^!", "^")).append(']');
                at = endOfSet;
            } else if (next == '{') {
                regex.append("(?:");
                braces++;
            } else if (next == '}' && braces > 0) {
                regex.append(')');
                braces--;
            } else if (next == ',' && braces > 0) {
                regex.append('|');
            } else if (next == '*' || next == '?') {
                regex.append(next == '*' ? "[^/]*" : "[^/]");
            } else {
                regex.append(next < 128 && !Character.isLetterOrDigit(next) ? "\\" : "")
                        .append(next);
            }
        }
        return regex.toString();
    }

    boolean matches(String path) {
        return regex.matcher(path).matches();
    }

    /** Whether anything inside a folder could match. */
    boolean mayMatchIn(String folder) {
        Matcher matcher = regex.matcher(folder + "/");
        return matcher.matches() || matcher.hitEnd();
    }

    /** Whether it spells how names end, as {@code *.tmp} does, so that the user means even files that would be passed over. */
    boolean namesEnding() {
        return !text.endsWith("*") && !text.endsWith("?");
    }

    /** Whether it asks for hidden names, as {@code .*.csv} does. */
    boolean namesHidden() {
        return text.startsWith(".") || text.contains("/.");
    }
}
