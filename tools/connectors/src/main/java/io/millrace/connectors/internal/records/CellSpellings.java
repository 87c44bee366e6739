package io.millrace.connectors.internal.records;

import static io.millrace.connectors.internal.parse.AsciiDigits.isDigit;

import io.millrace.connectors.internal.parse.AsciiDigits;

/** Tells, without allocating, what a cell that is not empty is spelt like. */
public final class CellSpellings {
    private static final int DATE_BYTES = "2024-01-02".length();

    private CellSpellings() {}

    public static boolean isLineBreak(int character) {
        return character == '\n' || character == '\r';
    }

    /** Whether a character is dropped from the ends of a cell. */
    public static boolean isPadding(int character) {
        return character == ' ' || character == '\t';
    }

    /** Whether a cell is a word, which is given in lower case, in any case. */
    public static boolean is(String word, byte[] bytes, int from, int to) {
        if (to - from != word.length()) {
            return false;
        }
        for (int i = 0; i < word.length(); i++) {
            int letter = bytes[from + i];
            if ((letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter) != word.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    public static boolean isTrueOrFalse(byte[] bytes, int from, int to) {
        return is("true", bytes, from, to) || is("false", bytes, from, to);
    }

    /** NaN or an infinity if the cell spells one, and otherwise 0. */
    public static double notFinite(byte[] bytes, int from, int to) {
        int first = bytes[from] == '-' || bytes[from] == '+' ? from + 1 : from;
        if (is("inf", bytes, first, to) || is("infinity", bytes, first, to)) {
            return bytes[from] == '-' ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        }
        return is("nan", bytes, first, to) ? Double.NaN : 0;
    }

    /** Whether it is digits alone, with or without a sign. */
    public static boolean isWhole(byte[] bytes, int from, int to) {
        int first = bytes[from] == '-' || bytes[from] == '+' ? from + 1 : from;
        return first < to && AsciiDigits.skip(bytes, first, to) == to;
    }

    /** Whether reading it as a number could lose nothing: no zeros before an id, and no currency or other word. */
    public static boolean isBareNumber(byte[] bytes, int from, int to) {
        for (int at = from; at < to; at++) {
            if (!isDigit(bytes[at]) && "+-.,eE'".indexOf(bytes[at]) < 0) {
                return false;
            }
        }
        return bytes[from] != '0' || to - from == 1 || AsciiDigits.skip(bytes, from, to) < to;
    }

    /** Whether it starts with a year and is more than a date, so that it can be read in one way only. */
    public static boolean isLikeTimestamp(byte[] bytes, int from, int to) {
        int year = AsciiDigits.skip(bytes, from, to) - from;
        return to - from > DATE_BYTES && (year == "2024".length() || year == "20240102".length());
    }
}
