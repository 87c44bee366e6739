package io.millrace.benchmarks.against;

import io.millrace.benchmarks.rig.Readings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The runs of one query and input on both builds. */
final class Pairing {
    private static final double MILLION = 1e6;
    private static final String COLUMNS = "%-28s %-24s %-24s %6s  %s";

    private final String title;
    private final Readings baseRates = new Readings();
    private final Readings treeRates = new Readings();
    private final List<Outcome> outcomes = new ArrayList<>();
    private long checkedRows;

    Pairing(String title) {
        this.title = title;
    }

    static String heading(String commit) {
        return String.format(Locale.ROOT, COLUMNS, "", commit, "working tree", "ratio", "checksums");
    }

    void addRound(Outcome base, Outcome tree) {
        baseRates.add(base.rowsPerSecond() / MILLION);
        treeRates.add(tree.rowsPerSecond() / MILLION);
        outcomes.addAll(List.of(base, tree));
        checkedRows = Math.max(checkedRows, Math.min(base.checkedRows(), tree.checkedRows()));
    }

    boolean checksumsAgree() {
        return outcomes.stream().allMatch(one -> outcomes.stream().allMatch(one::agreesWith));
    }

    /** A line of the table under {@link #heading}. */
    String line() {
        return String.format(
                Locale.ROOT,
                COLUMNS,
                title,
                baseRates.spell(2),
                treeRates.spell(2),
                String.format(Locale.ROOT, "%.2f", treeRates.median() / baseRates.median()),
                checksumsAgree() ? String.format(Locale.ROOT, "agree over %,d rows", checkedRows) : "DIFFER");
    }
}
