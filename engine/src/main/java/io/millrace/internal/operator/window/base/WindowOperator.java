package io.millrace.internal.operator.window.base;

import io.millrace.internal.aggregate.AggregateSet;
import io.millrace.internal.aggregate.fold.Accumulator;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.LateOutput;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.KeyedOperator;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.WindowRules;
import io.millrace.internal.time.Nanos;
import java.util.List;

/**
 * The base class of windows that take rows as they arrive, and leave out those that are too late. It takes a run of rows in two
 * loops: one finds each row's slot, and one adds them all.
 */
public abstract class WindowOperator extends KeyedOperator {
    /** What queries call an open window. */
    static final String PART = "window";

    protected final LateOutput late;
    protected final long latenessNanos;

    /** The slot of each row of a run, by its index among the key extractor's rows. */
    protected final long[] slots;

    /** The index of the first row of the run that has not been added. */
    private int added;

    /** An operator's place in a stage, and what it is to do there. */
    public record Setup(OperatorContext context, List<String> key, WindowRules rules, AggregateSet aggregates) {

        public Node node() {
            return context.node();
        }
    }

    protected WindowOperator(Setup setup) {
        super(setup.context(), setup.key());
        late = context.lateOutput("late");
        latenessNanos = setup.rules().updates().latenessNanos();
        slots = new long[context.capacity()];
    }

    /** The watermark at which a window of this end is freed, and takes no more rows. */
    protected final long expiry(long end) {
        return Nanos.plus(end, latenessNanos);
    }

    /** Notes that a run begins at an index of the key extractor's rows. */
    protected final void beginRun(int from) {
        added = from;
    }

    /** Adds the rows of the run that are before an index, and have not been added, to their {@link #slots}. */
    protected final void addUpTo(int to, Accumulator accumulator, Batch batch) {
        int from = added;
        added = to;
        try {
            accumulator.addAll(slots, batch, extractor.rows(), from, to);
        } catch (Throwable e) {
            extractor.turnTo(accumulator.failedRow());
            throw e;
        }
    }

    final KeyExtractor extractor() {
        return extractor;
    }

    final long watermarkSoFar() {
        return watermark;
    }
}
