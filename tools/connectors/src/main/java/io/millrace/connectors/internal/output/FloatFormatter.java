package io.millrace.connectors.internal.output;

/** Formats a double in plain notation, as decimals are, with enough digits to read the same double back. */
final class FloatFormatter {
    private final StringBuilder scientific = new StringBuilder(32);
    private final StringBuilder plain = new StringBuilder(400);

    /** Writes at the start of an array, and returns the length. */
    int write(double value, byte[] into) {
        scientific.setLength(0);
        scientific.append(value);
        plain.setLength(0);
        int exponentAt = scientific.indexOf("E");
        if (exponentAt < 0) {
            plain.append(scientific);
        } else {
            movePoint(exponentAt, value < 0 ? 1 : 0);
        }
        int length = plain.length();
        if (Double.isFinite(value)) {
            while (plain.charAt(length - 1) == '0') {
                length--;
            }
            if (plain.charAt(length - 1) == '.') {
                length--;
            }
        }
        for (int i = 0; i < length; i++) {
            into[i] = (byte) plain.charAt(i);
        }
        return length;
    }

    /** Turns {@code d.dddEn} into digits with a point among or after them. */
    private void movePoint(int exponentAt, int firstDigitAt) {
        int exponent = Integer.parseInt(scientific, exponentAt + 1, scientific.length(), 10);
        scientific.setLength(exponentAt);
        scientific.deleteCharAt(firstDigitAt + 1);
        int digits = scientific.length() - firstDigitAt;
        plain.append(scientific, 0, firstDigitAt);
        for (int place = Math.min(0, exponent); place < Math.max(digits, exponent + 1); place++) {
            plain.append(place >= 0 && place < digits ? scientific.charAt(firstDigitAt + place) : '0');
            if (place == exponent) {
                plain.append('.');
            }
        }
    }
}
