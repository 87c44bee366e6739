package io.millrace;

import io.millrace.internal.operator.rank.Ordering;
import io.millrace.internal.plan.Operation;
import java.util.stream.Stream;

/** One column of the order in which rows are sorted or ranked. Immutable. */
public final class SortKey {
    private final Operation.Top.Measure measure;

    private SortKey(String column, boolean highestFirst, boolean nullsFirst) {
        measure = new Operation.Top.Measure(column, highestFirst, nullsFirst);
    }

    /** By a column of any type, lowest first and nulls last. */
    public static SortKey ascending(String column) {
        return new SortKey(column, false, false);
    }

    /** By a column of any type, highest first and nulls last. */
    public static SortKey descending(String column) {
        return new SortKey(column, true, false);
    }

    /** The same order, but with null before every value. */
    public SortKey nullsFirst() {
        return new SortKey(measure.column(), measure.highestFirst(), true);
    }

    Operation.Top.Measure measure() {
        return measure;
    }

    static Ordering ordering(SortKey... order) {
        return new Ordering(Stream.of(order).map(SortKey::measure).toList(), false);
    }
}
