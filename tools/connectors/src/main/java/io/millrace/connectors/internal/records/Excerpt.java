package io.millrace.connectors.internal.records;

/** Quotes a piece of input in a message, short and with nothing in it that a terminal would act on. */
public final class Excerpt {
    private static final int MAX_CHARACTERS = 60;

    private Excerpt() {}

    /** A name as the value of an option in a shell, in quotes only if it needs them. */
    public static String asArgument(String name) {
        return name.matches("[\\w.,:@/-]+") ? name : whole(name.replace("'", "'\\''"));
    }

    /** A name in quotes, however long it is. */
    public static String whole(String name) {
        return "'" + name.replaceAll("\\p{Cc}", "?") + "'";
    }

    /** Text in quotes, cut short if it is long. */
    public static String of(String text) {
        StringBuilder quoted = new StringBuilder("'");
        text.codePoints()
                .limit(MAX_CHARACTERS)
                .forEach(point -> quoted.appendCodePoint(Character.isISOControl(point) ? '?' : point));
        return quoted.append(quoted.length() - 1 < text.length() ? "...'" : "'").toString();
    }
}
