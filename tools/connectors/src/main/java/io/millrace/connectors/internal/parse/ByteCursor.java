package io.millrace.connectors.internal.parse;

/** A place in a range of UTF-8, which moves on over what it is asked for and finds. One thread uses it. */
final class ByteCursor {
    /** What {@link #peek} gives at the end. */
    static final int END = -1;

    private static final int REPLACEMENT = 0xFFFD;
    private static final int CASE_BIT = 0x20;

    byte[] bytes = new byte[0];
    int at;
    int to;

    void reset(byte[] text, int from, int end) {
        bytes = text;
        at = from;
        to = end;
    }

    boolean atEnd() {
        return at == to;
    }

    /** The next character. One that is malformed or has four bytes is given as the replacement character. */
    int peek() {
        if (at == to) {
            return END;
        }
        int lead = bytes[at] & 0xFF;
        if (lead < 0x80) {
            return lead;
        }
        if (lead >= 0xC2 && lead < 0xE0 && continues(1)) {
            return (lead & 0x1F) << 6 | (bytes[at + 1] & 0x3F);
        }
        if (lead >= 0xE0 && lead < 0xF0 && continues(1) && continues(2)) {
            int character = (lead & 0x0F) << 12 | (bytes[at + 1] & 0x3F) << 6 | (bytes[at + 2] & 0x3F);
            return character >= 0x800 ? character : REPLACEMENT;
        }
        return REPLACEMENT;
    }

    private boolean continues(int offset) {
        return at + offset < to && (bytes[at + offset] & 0xC0) == 0x80;
    }

    boolean take(int character) {
        if (character == END || character == REPLACEMENT || peek() != character) {
            return false;
        }
        at += character < 0x80 ? 1 : character < 0x800 ? 2 : 3;
        return true;
    }

    boolean takeAny(String characters) {
        int next = peek();
        return next != END && characters.indexOf(next) >= 0 && take(next);
    }

    /** Takes spaces, those that do not break too, and returns whether there were any. */
    boolean takeSpaces() {
        int from = at;
        while (isSpace(peek())) {
            take(peek());
        }
        return at > from;
    }

    static boolean isSpace(int character) {
        return character == ' ' || character == 0xA0 || character == 0x2009 || character == 0x202F;
    }

    /** How many digits come next. */
    int digits() {
        return AsciiDigits.skip(bytes, at, to) - at;
    }

    /** Takes so many digits, at most nine, which must be there. */
    int number(int digits) {
        at += digits;
        return (int) AsciiDigits.value(bytes, at - digits, at);
    }

    /** How many ASCII letters come next. */
    int letters() {
        int end = at;
        while (end < to && (bytes[end] | CASE_BIT) >= 'a' && (bytes[end] | CASE_BIT) <= 'z') {
            end++;
        }
        return end - at;
    }

    /** Takes the next letters if they are all of a lower-case word, in any case. */
    boolean takeWord(String word) {
        return takeStartOf(word, word.length());
    }

    /** Takes the next letters if they are the start of a lower-case word, in any case, and at least so many. */
    boolean takeStartOf(String word, int least) {
        int letters = letters();
        if (letters < least || letters > word.length()) {
            return false;
        }
        for (int i = 0; i < letters; i++) {
            if ((bytes[at + i] | CASE_BIT) != word.charAt(i)) {
                return false;
            }
        }
        at += letters;
        return true;
    }
}
