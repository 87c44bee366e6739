package io.millrace.connectors.internal.output;

import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** How text from an input behaves on a terminal. */
public final class TerminalText {
    private static final int EXCERPT_CHARS = 300;

    private TerminalText() {}

    /** The start of a result's line, without control characters, for a message. */
    public static String excerpt(byte[] utf8) {
        String text = new String(utf8, StandardCharsets.UTF_8).strip().replaceAll("\\p{Cc}", "?");
        return text.length() <= EXCERPT_CHARS ? text : text.substring(0, EXCERPT_CHARS) + "...";
    }

    /** Writes as escapes the characters that would move the cursor, command the terminal or reorder the line. */
    static String harmless(String text) {
        StringBuilder shown = new StringBuilder(text.length());
        text.codePoints().forEach(c -> {
            switch (Character.getType(c)) {
                case Character.CONTROL, Character.FORMAT, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR ->
                    shown.append(escape(c));
                default -> shown.appendCodePoint(c);
            }
        });
        return shown.toString();
    }

    private static String escape(int c) {
        return switch (c) {
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default -> String.format(Locale.ROOT, "\\u%04x", c);
        };
    }

    /** The cells that text takes: none for an accent, and two for East Asian characters and emoji. */
    static int width(String text) {
        return text.codePoints().map(TerminalText::width).sum();
    }

    private static int width(int c) {
        if (Character.getType(c) == Character.NON_SPACING_MARK) {
            return 0;
        }
        boolean wide = (c >= 0x2E80 && c <= 0xA4CF)
                || (c >= 0xAC00 && c <= 0xD7A3)
                || (c >= 0xFF01 && c <= 0xFF60)
                || (c >= 0x1F300 && c <= 0x1FAFF)
                || Character.isIdeographic(c);
        return wide ? 2 : 1;
    }
}
