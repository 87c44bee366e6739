package io.millrace.sql.internal.parse;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Says what may have been meant by a name that is not known. */
final class Suggestion {
    private static final int MAX_LISTED = 24;

    private Suggestion() {}

    /** Asks whether the nearest known name was meant, if that differs by so many edits at most, in any case. */
    static Optional<String> nearest(String name, Stream<String> known, int mostEdits) {
        ToIntFunction<String> distance = other -> LevenshteinDistance.getDefaultInstance()
                .apply(name.toLowerCase(Locale.ROOT), other.toLowerCase(Locale.ROOT));
        return known.filter(other -> distance.applyAsInt(other) <= mostEdits)
                .min(Comparator.comparingInt(distance))
                .map(other -> "Did you mean '" + other + "'?");
    }

    static String unknown(String what, String name, Collection<String> known) {
        String problem = "There is no " + what + " '" + name + "' here.";
        List<String> others = known.stream()
                .filter(other -> !other.equalsIgnoreCase(name))
                .distinct()
                .toList();
        int mostEdits = Math.min(name.length() - 1, Math.max(2, name.length() / 3));
        Optional<String> nearest = nearest(name, others.stream(), mostEdits);
        if (nearest.isPresent()) {
            return problem + " " + nearest.get();
        }
        return others.isEmpty() || others.size() > MAX_LISTED
                ? problem
                : problem + " The " + what + "s are " + String.join(", ", others) + ".";
    }
}
