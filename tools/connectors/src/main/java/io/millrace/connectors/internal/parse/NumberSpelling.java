package io.millrace.connectors.internal.parse;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Currency;

/**
 * Strips a number of what people and spreadsheets put in and around it, with no allocation. One thread uses it.
 *
 * <pre>
 * number = "(" amount ")" | sign amount | amount ["-"] | currency sign digits
 * amount = currency digits | digits [currency]
 * digits = groups [mark fraction] | plain [exponent]
 * </pre>
 *
 * Groups are of three digits, or as in India of two before the last, and one separator stands between them all.
 */
final class NumberSpelling {
    private static final int MAX_BYTES = 128;
    private static final String MINUS = "-\u2212\u2013";
    private static final String CENTS = "\u00A2\uFFE0";

    private static final String[] DOLLAR_COUNTRIES = {"us", "a", "au", "c", "ca", "hk", "nz", "nt", "r", "s"};

    /** The digits, with the mark and exponent but no sign. */
    final byte[] plain = new byte[MAX_BYTES];

    int length;
    boolean negative;

    private final ByteCursor in = new ByteCursor();

    /** Returns false if the bytes are no number with this decimal mark. */
    boolean read(byte[] bytes, int from, int to, int mark) {
        if (to - from > MAX_BYTES) {
            return false;
        }
        in.reset(bytes, from, to);
        length = 0;
        negative = false;
        boolean priced = takeCurrencyBefore();
        boolean bracketed = in.take('(');
        negative = bracketed || in.takeAny(MINUS);
        boolean signed = negative || in.take('+');
        priced = priced || takeCurrencyBefore();
        if (!takeDigits(mark)) {
            return false;
        }
        if (!priced) {
            takeCurrencyAfter();
        }
        if (!signed) {
            negative = in.takeAny(MINUS);
        }
        return (!bracketed || in.take(')')) && in.atEnd();
    }

    private boolean takeDigits(int mark) {
        int first = copyDigits();
        int separator = in.peek();
        boolean grouped = separator != mark && isSeparator(separator) && digitsAfter(separator) > 0;
        if (grouped && (first == 0 || first > 3 || plain[0] == '0' || !takeGroups(separator, first))) {
            return false;
        }
        int digits = length;
        if (in.take(mark)) {
            plain[length++] = (byte) mark;
            digits += copyDigits();
        }
        return digits > 0 && (grouped || takeExponent());
    }

    private static boolean isSeparator(int character) {
        return character == ','
                || character == '.'
                || character == '\''
                || character == 0x2019
                || ByteCursor.isSpace(character);
    }

    private boolean takeGroups(int separator, int first) {
        boolean indian = separator == ',' && first <= 2 && digitsAfter(separator) == 2;
        while (true) {
            in.take(separator);
            int digits = copyDigits();
            if (digitsAfter(separator) == 0) {
                return digits == 3;
            }
            if (digits != (indian ? 2 : 3)) {
                return false;
            }
        }
    }

    private int digitsAfter(int separator) {
        int start = in.at;
        int digits = in.take(separator) ? in.digits() : 0;
        in.at = start;
        return digits;
    }

    private boolean takeExponent() {
        // More letters than one would be a currency, such as EUR.
        if (in.letters() != 1 || !in.takeAny("eE")) {
            return true;
        }
        plain[length++] = 'e';
        if (!in.take('+') && in.takeAny(MINUS)) {
            plain[length++] = '-';
        }
        return copyDigits() > 0;
    }

    private int copyDigits() {
        int digits = in.digits();
        System.arraycopy(in.bytes, in.at, plain, length, digits);
        in.at += digits;
        length += digits;
        return digits;
    }

    private boolean takeCurrencyBefore() {
        boolean found = takeCurrency();
        if (found) {
            in.takeSpaces();
        }
        return found;
    }

    private void takeCurrencyAfter() {
        int start = in.at;
        in.takeSpaces();
        if (!takeCurrency()) {
            in.at = start;
        }
    }

    /** A currency's sign or ISO code. Not the cent's, which would make the number a hundredth. */
    private boolean takeCurrency() {
        int start = in.at;
        int letters = in.letters();
        if (letters == 3 && Codes.has(in.bytes, start)) {
            in.at += letters;
            return true;
        }
        if (letters > 0) {
            return takeDollars();
        }
        int next = in.peek();
        return Character.getType(next) == Character.CURRENCY_SYMBOL && CENTS.indexOf(next) < 0 && in.take(next);
    }

    /** Dollars with their country before them. Other letters could be a multiple, as in {@code 5M$}. */
    private boolean takeDollars() {
        int start = in.at;
        for (String country : DOLLAR_COUNTRIES) {
            if (in.takeWord(country) && in.take('$')) {
                return true;
            }
            in.at = start;
        }
        return false;
    }

    /** The codes of ISO 4217, loaded when three letters are first met. */
    private static final class Codes {
        private static final int[] PACKED = Currency.getAvailableCurrencies().stream()
                .mapToInt(currency -> pack(currency.getCurrencyCode().getBytes(StandardCharsets.US_ASCII), 0))
                .sorted()
                .toArray();

        static boolean has(byte[] bytes, int at) {
            return Arrays.binarySearch(PACKED, pack(bytes, at)) >= 0;
        }

        private static int pack(byte[] bytes, int at) {
            return bytes[at] << 16 | bytes[at + 1] << 8 | bytes[at + 2];
        }
    }
}
