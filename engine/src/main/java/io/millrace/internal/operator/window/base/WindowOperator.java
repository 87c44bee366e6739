package io.millrace.internal.operator.window.base;

import io.millrace.internal.aggregate.AggregateSet;
import io.millrace.internal.aggregate.fold.Accumulator;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.LateOutput;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.KeyedOperator;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.WindowRules;
import io.millrace.internal.time.Nanos;
import java.util.List;

/**
 * A window that takes rows as they arrive, and sets aside those that are too late for it. It takes a run of rows in two loops:
 * one finds each row's slot, and one adds them all.
 */
public abstract class WindowOperator extends KeyedOperator {
    /** What queries call an open window. */
    static final String PART = "window";

    public final LateOutput late;
    public final long latenessNanos;

    /** The slot of each row of a run, by its index among the keyer's rows. */
    public final long[] slots;

    /** The index of the first row of the run that has not been added. */
    private int added;

    /** An operator's place in a stage, and what it is to do there. */
    public record Setup(OperatorContext site, List<String> key, WindowRules rules, AggregateSet aggregates) {
        public Stage stage() {
            return site.stage();
        }

        public Node node() {
            return site.node();
        }
    }

    public WindowOperator(Setup setup) {
        super(setup.site(), setup.key());
        late = site.lateOutput("late");
        latenessNanos = setup.rules().revisions().latenessNanos();
        slots = new long[site.capacity()];
    }

    /** The watermark at which a window of this end is freed, and takes no more rows. */
    public final long expiry(long end) {
        return Nanos.plus(end, latenessNanos);
    }

    /** Says that a run begins at an index of the keyer's rows. */
    public final void beginRun(int from) {
        added = from;
    }

    /** Adds the rows of the run that are before an index, and have not been added, to their {@link #slots}. */
    public final void addUpTo(int to, Accumulator accumulator, Batch batch) {
        int from = added;
        added = to;
        try {
            accumulator.addAll(slots, batch, keyer.rows(), from, to);
        } catch (Throwable e) {
            keyer.turnTo(accumulator.failedRow());
            throw e;
        }
    }

    final KeyExtractor keyer() {
        return keyer;
    }

    final long watermarkSoFar() {
        return watermark;
    }
}
