package io.millrace.sql.internal.expression.eval;

import io.millrace.row.ColumnType;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * Matches a regular expression of {@code java.util.regex} against UTF-8, and gives offsets in bytes. It allocates only
 * when the pattern changes. The JDK's matcher backtracks, so its work on one text is limited. One thread uses it.
 */
public final class Regex {
    /** A pattern that takes quadratic time stays below this on the longest text. */
    private static final int MAX_READS = 100_000_000;

    private final Utf8Text text;
    private final Utf8Text pattern;
    private final int flags;
    private final Characters characters;
    private Matcher matcher;
    private RequiredText required = RequiredText.NONE;
    private boolean hasBegun;

    /** Reads whatever {@code text} holds at each {@link #start}. */
    public Regex(Utf8Text text, int flags) {
        this.text = text;
        this.pattern = new Utf8Text(ColumnType.MAX_TEXT_BYTES);
        this.flags = flags;
        this.characters = new Characters();
        this.matcher = Pattern.compile("").matcher("");
    }

    /** Sets the pattern, and refuses one that is no regular expression. */
    public Regex use(Utf8Text next) {
        if (pattern.compare(next) != 0) {
            try {
                matcher = Pattern.compile(next.toString(), flags).matcher("");
            } catch (PatternSyntaxException e) {
                throw new IllegalArgumentException(
                        "'" + next + "' is no regular expression: " + e.getDescription() + ".");
            }
            pattern.clear().append(next);
            required = (flags & Pattern.CASE_INSENSITIVE) == 0 ? RequiredText.of(next.toString()) : RequiredText.NONE;
        }
        return this;
    }

    public Regex start() {
        hasBegun = false;
        return this;
    }

    private boolean findFirst(boolean whole) {
        int at = text.indexOf(required.text(), 0);
        if (at < 0) {
            return false;
        }
        hasBegun = true;
        characters.load();
        matcher.reset(characters);
        boolean isAscii = characters.length() == text.length;
        return whole ? matcher.matches() : matcher.find(isAscii ? Math.max(0, at - required.reach()) : 0);
    }

    /** Finds the next match, or with {@code whole} one of all the text. */
    public boolean find(boolean whole) {
        try {
            boolean found = hasBegun ? matcher.find() : findFirst(whole);
            // After an empty match the JDK goes on by one char, which may be half a character.
            while (found && characters.isInsideOne(matcher.start())) {
                found = matcher.find();
            }
            return found;
        } catch (StackOverflowError e) {
            throw new IllegalArgumentException(
                    "The pattern '" + pattern + "' repeats a group too often for the stack, in a text of " + text.length
                            + " bytes. Repeat a class of characters instead, as in [ab]* for (a|b)*, or write (?:a|b)*+.");
        }
    }

    /** Refuses a group that the pattern does not have. */
    public int group(long group) {
        if (group < 0 || group > matcher.groupCount()) {
            throw new IllegalArgumentException("The pattern '" + pattern + "' has no group " + group + ". Give 0 to "
                    + matcher.groupCount() + ", where 0 is the whole match.");
        }
        return (int) group;
    }

    /** Appends what a group matched, and returns whether it took part in the match. */
    public boolean appendGroup(int group, Utf8Text into) {
        if (matcher.start(group) >= 0) {
            into.append(text, characters.offsetOf(matcher.start(group)), characters.offsetOf(matcher.end(group)));
        }
        return matcher.start(group) >= 0;
    }

    public int matchStart() {
        return characters.offsetOf(matcher.start());
    }

    public int matchEnd() {
        return characters.offsetOf(matcher.end());
    }

    /** The text as UTF-16, which counts how often it is read. */
    private final class Characters implements CharSequence {
        private final char[] chars = new char[text.bytes.length];

        /** The offset of each char, unless all are ASCII. */
        private final int[] offsets = new int[chars.length + 1];

        private int length;
        private int reads;

        void load() {
            reads = 0;
            length = text.length;
            int signs = 0;
            for (int i = 0; i < length; i++) {
                chars[i] = (char) text.bytes[i];
                signs |= text.bytes[i];
            }
            if (signs < 0) {
                length = 0;
                for (int at = 0; at < text.length; at = text.next(at)) {
                    int count = Character.toChars(text.codePointAt(at), chars, length);
                    Arrays.fill(offsets, length, length + count, at);
                    length += count;
                }
                offsets[length] = text.length;
            }
        }

        int offsetOf(int index) {
            return length == text.length ? index : offsets[index];
        }

        boolean isInsideOne(int index) {
            return index < length && Character.isLowSurrogate(chars[index]);
        }

        @Override
        public char charAt(int index) {
            if (++reads > MAX_READS) {
                throw new IllegalArgumentException(
                        "The pattern '" + pattern + "' was given up after " + MAX_READS + " steps on a text of "
                                + text.length
                                + " bytes, which it can match in too many ways. Repeat no group that itself repeats, as (a+)+ does, and write [^,]* for .* before a comma.");
            }
            return chars[index];
        }

        @Override
        public int length() {
            return length;
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return new String(chars, start, end - start);
        }

        @Override
        public String toString() {
            return text.toString();
        }
    }
}
