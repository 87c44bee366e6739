package io.millrace.connectors.internal.csv;

import static io.millrace.connectors.internal.parse.AsciiDigits.isDigit;

/** Tells text that a spreadsheet would run from symbols and numbers that only begin like a formula. */
final class FormulaGuard {
    private FormulaGuard() {}

    static boolean wouldRun(byte[] utf8, int length) {
        int start = 0;
        while (start < length && utf8[start] == ' ') {
            start++;
        }
        if (start == length) {
            return false;
        }
        return switch (utf8[start]) {
            case '=', '\t', '\r', '\n' -> true;
            case '+', '-', '@' -> !isPlain(utf8, start + 1, length);
            default -> false;
        };
    }

    /** With no bracket, operator or link in it, as in {@code @ES#} or {@code -1.5e-3}, text can call nothing. */
    private static boolean isPlain(byte[] utf8, int from, int to) {
        for (int i = from; i < to; i++) {
            byte b = utf8[i];
            boolean isLetter = (b | 0x20) >= 'a' && (b | 0x20) <= 'z';
            if (!isLetter && !isDigit(b) && b != '.' && b != '_' && b != '#' && !isExponentSign(utf8, from, i)) {
                return false;
            }
        }
        return true;
    }

    private static boolean isExponentSign(byte[] utf8, int from, int at) {
        return (utf8[at] == '-' || utf8[at] == '+')
                && at - 2 >= from
                && (utf8[at - 1] | 0x20) == 'e'
                && isDigit(utf8[at - 2]);
    }
}
