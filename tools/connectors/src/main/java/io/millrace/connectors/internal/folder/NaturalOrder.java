package io.millrace.connectors.internal.folder;

import java.math.BigInteger;
import java.util.Comparator;

/** Orders names as people count, so that {@code part-2} comes before {@code part-10}. It is the same in every locale. */
public final class NaturalOrder {
    public static final Comparator<String> OF_NAMES = Comparator.<String, String>comparing(
                    name -> name, NaturalOrder::compare)
            .thenComparing(Comparator.naturalOrder());

    private NaturalOrder() {}

    private static int compare(String one, String other) {
        int i = 0;
        int j = 0;
        int order = 0;
        while (order == 0 && i < one.length() && j < other.length()) {
            int oneEnd = endOfDigits(one, i);
            int otherEnd = endOfDigits(other, j);
            if (oneEnd > i && otherEnd > j) {
                order = new BigInteger(one.substring(i, oneEnd))
                        .compareTo(new BigInteger(other.substring(j, otherEnd)));
                i = oneEnd;
                j = otherEnd;
            } else {
                order = Character.compare(one.charAt(i++), other.charAt(j++));
            }
        }
        return order != 0 ? order : Integer.compare(one.length() - i, other.length() - j);
    }

    private static int endOfDigits(String name, int from) {
        int at = from;
        while (at < name.length() && name.charAt(at) >= '0' && name.charAt(at) <= '9') {
            at++;
        }
        return at;
    }
}
