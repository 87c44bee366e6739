package io.millrace.benchmarks.rig;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** One measure in each of an odd number of rounds. */
public final class Readings {
    private final List<Double> sorted = new ArrayList<>();

    public void add(double reading) {
        sorted.add(reading);
        Collections.sort(sorted);
    }

    public double median() {
        return sorted.get(sorted.size() / 2);
    }

    /** As in {@code 2.50 (2.41 to 2.73)}. */
    public String spell(int decimals) {
        String number = "%." + decimals + "f";
        return String.format(
                Locale.ROOT,
                number + " (" + number + " to " + number + ")",
                median(),
                sorted.get(0),
                sorted.get(sorted.size() - 1));
    }
}
