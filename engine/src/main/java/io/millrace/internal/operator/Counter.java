package io.millrace.internal.operator;

import io.millrace.internal.plan.Node;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;

/** A count that one thread raises and any may read. It is exact for a reader once the engine has drained. */
public final class Counter {
    private final AtomicLong count = new AtomicLong();
    private final Measure measure;
    private final Node node;
    private final String name;

    /** What is counted. */
    public enum Measure {
        ROWS,
        REJECTED,
        FILTERED,
        LATE,
        TOO_FAR_AHEAD,
        PARTLY_LATE,
        DIVIDED_BY_ZERO,
        RESULTS,
        /** The rows that a source or an operator gave. Maps and unions give what they get, and count nothing. */
        HANDED_ON,
        /** The count of a {@link SetAsideLog}. Each such row is also in one of the measures above. */
        SET_ASIDE
    }

    /** The name is unique among the counters of one measure. */
    Counter(Measure measure, Node node, String name) {
        this.name = name;
        this.measure = measure;
        this.node = node;
    }

    public void add(long amount) {
        count.setOpaque(count.getPlain() + amount);
    }

    public long get() {
        return count.getOpaque();
    }

    public Measure measure() {
        return measure;
    }

    /** The node that counts. */
    public Node node() {
        return node;
    }

    /** The name under which checkpoints store it. */
    public String key() {
        return key(measure, name);
    }

    public static String key(Measure measure, String name) {
        return measure.name().toLowerCase(Locale.ROOT) + " of " + name;
    }
}
