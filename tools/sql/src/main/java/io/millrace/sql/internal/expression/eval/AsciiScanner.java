package io.millrace.sql.internal.expression.eval;

/** Reads ASCII from a text, without the spaces at its ends. One is used again for every row. */
public final class AsciiScanner {
    private final Utf8Text text;
    private final String expected;
    private final Unreadable unreadable = new Unreadable(this);
    private int at;
    private int end;

    /** Reads whatever {@code text} holds at each {@link #start}; {@code expected} ends the error message. */
    public AsciiScanner(Utf8Text text, String expected) {
        this.text = text;
        this.expected = expected;
    }

    public AsciiScanner start() {
        at = 0;
        end = text.length;
        while (at < end && text.bytes[at] == ' ') {
            at++;
        }
        while (at < end && text.bytes[end - 1] == ' ') {
            end--;
        }
        return this;
    }

    public boolean atEnd() {
        return at == end;
    }

    public boolean atDigit() {
        return at < end && text.bytes[at] >= '0' && text.bytes[at] <= '9';
    }

    /** Steps over a character, given in lower case, if it comes next in either case. */
    public boolean take(char wanted) {
        boolean found = at < end && Character.toLowerCase((char) text.bytes[at]) == wanted;
        at += found ? 1 : 0;
        return found;
    }

    /** Steps over a word, given in lower case, if it is all that is left. */
    public boolean takeRest(String word) {
        int before = at;
        boolean found = end - at == word.length();
        for (int i = 0; found && i < word.length(); i++) {
            found = take(word.charAt(i));
        }
        at = found ? end : before;
        return found;
    }

    /** Steps over any sign, and returns whether it was a minus. */
    public boolean takeSign() {
        return !take('+') && take('-');
    }

    public int digit() {
        require(atDigit());
        return text.bytes[at++] - '0';
    }

    /** Reads a whole number within these bounds. */
    public int number(int least, int most) {
        int number = digit();
        while (atDigit() && number <= most) {
            number = number * 10 + digit();
        }
        require(number >= least && number <= most);
        return number;
    }

    public void require(boolean condition) {
        if (!condition) {
            throw unreadable;
        }
    }

    /** TRY_CAST may meet this in every row, so each scanner has one, with no stack trace. Its message is of the current text. */
    private static final class Unreadable extends IllegalArgumentException {
        private static final long serialVersionUID = 1;

        private final transient AsciiScanner scanner;

        Unreadable(AsciiScanner scanner) {
            this.scanner = scanner;
        }

        @Override
        public String getMessage() {
            return "'" + scanner.text + "' is not " + scanner.expected + ".";
        }

        @Override
        public synchronized Throwable fillInStackTrace() {
            return this;
        }
    }
}
