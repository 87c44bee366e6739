package io.millrace.internal.operator.join;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.OperatorOutput;
import io.millrace.internal.operator.ResultOrder;
import io.millrace.internal.operator.correction.Change;
import io.millrace.internal.operator.correction.CorrectionOperation;
import io.millrace.internal.operator.keyed.DeferredResults;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Kind;
import org.jspecify.annotations.Nullable;

/** Emits the results of a {@link PairJoin}, whose rows are given as to {@link PairColumns}. Each takes its place at once, and gets its columns later. */
final class PairResults extends DeferredResults {

    /**
     * A pair's place is its left row's times this, plus its right row's, so that pairs are in the order of their rows. Pairs whose places overflow
     * may come to share one, which a reader of changes allows for.
     */
    private static final long PLACE_FACTOR = (1L << 26) + 1;

    private static final long PLACE_MASK = (1L << 60) - 1;

    private final ResultOrder order;
    private final PairColumns pairs;

    /** The column that says whether a row has a partner, or -1. */
    private final int flagColumn;

    // Neither is given unless something reads it, since turning from one to the other ends a batch.
    private final boolean givesResults;
    private final @Nullable OperatorOutput changes;

    PairResults(OperatorContext context, PairOperation operation) {
        super(context);
        order = context.order();
        JoinRule.Gives gives = operation.rule().gives();
        pairs = new PairColumns(context, operation.join(), gives.pairs());
        flagColumn =
                gives == JoinRule.Gives.EXISTS ? operation.schema().columns().size() - 1 : -1;
        OperatorOutput side = operation.retracts() ? context.side(CorrectionOperation.CHANGES) : null;
        changes = side != null && side.isRead() ? side : null;
        givesResults = changes == null || out.isRead();
    }

    /** The place of a pair. A row with no partner has one of place 0. */
    static long placeOf(long leftPlace, long rightPlace) {
        return (leftPlace * PLACE_FACTOR + rightPlace) & PLACE_MASK;
    }

    /** As {@link PairColumns#turnTo}. */
    void turnTo(Batch batch, int row) {
        pairs.turnTo(batch, row);
    }

    /** Emits a result, or its retraction. If the join gives no pairs, any right row but {@link PairColumns#NONE} says only that there is a partner. */
    void emit(long leftRow, long rightRow, long time, long place, boolean adds) {
        if (givesResults) {
            note(out, reserve(), leftRow, rightRow);
            out.emit(time, adds ? Kind.RESULT : Kind.RETRACT);
        }
        if (changes != null) {
            complete();
            change(changes, leftRow, rightRow, time, (adds ? Change.PUT : Change.HIDE).at(place));
            if (!adds) {
                change(changes, leftRow, rightRow, time, Change.DROP.at(place));
            }
        }
    }

    /** Emits a result of a join that gives pairs and never retracts. */
    void emitFinal(long leftRow, long rightRow, long time) {
        pairs.note(reserve(), leftRow, rightRow);
        out.emit(time, Kind.RESULT);
    }

    private void change(OperatorOutput output, long leftRow, long rightRow, long time, long change) {
        int at = output.reserve();
        note(output, at, leftRow, rightRow);
        pairs.set(output.batch(), at, at + 1);
        order.firing(Nanos.BEGINNING, change);
        output.emit(time, Kind.RESULT);
    }

    private void note(OperatorOutput output, int at, long leftRow, long rightRow) {
        pairs.note(at, leftRow, rightRow);
        if (flagColumn >= 0) {
            output.batch().loadedColumn(flagColumn).set(at, rightRow == PairColumns.NONE ? 0 : 1);
        }
    }

    @Override
    protected void fill() {
        pairs.set(out.batch(), from, to);
    }
}
