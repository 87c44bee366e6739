package io.millrace.internal.operator.pattern;

import io.millrace.internal.aggregate.AggregateSet;
import io.millrace.internal.aggregate.AggregateSpec;
import io.millrace.internal.row.RowLayout;
import io.millrace.row.Schema;
import java.util.List;

/**
 * An aggregate that each partial match keeps of its rows.
 *
 * @param steps the steps whose rows count, with a bit for each
 */
public record StepAggregate(AggregateSpec spec, long steps) {
    /** Binds it to the rows that it will read. Partial matches are copied as bytes, so its state must be of one size. */
    public AggregateSet bind(RowLayout input) {
        AggregateSet set = AggregateSet.of(input, List.of(spec));
        if (!set.blobOffsets().isEmpty()) {
            throw new IllegalArgumentException(
                    "A pattern cannot compute " + spec.formula()
                            + ", since each partial match would have to keep its values. Use an aggregate such as a count, a sum or an average.");
        }
        return set;
    }

    /** The one column of its result. */
    public static Schema resultOf(AggregateSet bound) {
        Schema.Builder result = Schema.builder();
        bound.forEachResult(result::column);
        return result.build();
    }
}
