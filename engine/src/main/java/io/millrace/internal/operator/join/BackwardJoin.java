package io.millrace.internal.operator.join;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.ColumnarRing;
import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.batch.Vector;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.KeyIds;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.PendingResults;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.time.Nanos;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An as-of join that looks back from one or more offsets. Results leave in the order of time, and are filled a column at a time. */
final class BackwardJoin extends OffsetJoin {
    /** Null over RocksDB, where rows go straight to the history. */
    private final @Nullable RightLog log;

    private final PendingResults pending;
    private final RowLayout layout;
    private final int leftColumns;

    private final long nullRow;

    // By position in the batch of results.
    private final int[] keyNumbers;
    private final long[] latest;
    private final long[] matches;
    /** Room for a stored row, since one in a table may move with the next. */
    private final long copies;

    BackwardJoin(OperatorContext context, JoinOperation join, JoinRule.AsOf rule) {
        super(context, join, rule);
        log = context.stage().tier() == null
                ? new RightLog(context, rights, values, history, rule.offsetsNanos())
                : null;
        layout = values.layout;
        leftColumns = join.left().schema().columns().size();

        nullRow = context.stage().buffer(layout.paddedBytes());
        keyNumbers = new int[context.capacity()];
        latest = new long[context.capacity()];
        matches = new long[context.capacity()];
        copies = context.stage().buffer((long) context.capacity() * layout.paddedBytes());
        pending = context.defer(new PendingResults(context, lefts, this::complete));
    }

    @Override
    boolean isDue(Side side, long time) {
        return side.equals(left) && time <= latestDue();
    }

    @Override
    void release() {
        long due = latestDue();
        if (due != Nanos.BEGINNING) {
            order.nextStep();
            while (lefts.next(due)) {
                pending.add(due);
            }
        }
    }

    @Override
    boolean releasesInOnePhase() {
        return true;
    }

    @Override
    long outputWatermark() {
        return earliestWaiting();
    }

    @Override
    void catchUp() {
        pending.complete();
        long earliest = earliestWaiting();
        if (earliest == Nanos.BEGINNING) {
            return;
        }
        long wanted = Math.min(shift(earliest, greatestOffset), before(right.watermark()));
        for (long taken = Nanos.BEGINNING; taken < wanted; ) {
            taken = take(wanted);
            settle(earliest);
        }
        if (earliest == Nanos.END && log != null) {
            log.spill();
            history.settle(Nanos.END);
        }
    }

    /** Takes some of the right rows up to a time, and returns a time up to which all have been taken. */
    private long take(long wanted) {
        if (log != null) {
            return log.take(wanted);
        }
        if (!rights.next(wanted)) {
            return wanted;
        }
        long row = rights.row(rights.handle());
        KeyExtractor key = rights.extractor();
        key.turnToStored(row, KeyIds.NONE);
        history.add(key.key(), key.hash(), values.of(row), rights.time(), rights.origin());
        return Nanos.minus(rights.time(), 1);
    }

    /** Frees what no left row from this time on can match. */
    private void settle(long time) {
        for (int offset = 0; log != null && offset < offsets.length; offset++) {
            log.skipTo(offset, latestMatch(time, offsets[offset]));
        }
        history.settle(shift(time, leastOffset));
        context.settle();
    }

    /** The time of the latest right row that a left row can match at an offset. */
    private long latestMatch(long time, long offset) {
        return Nanos.minus(shift(time, offset), gap);
    }

    /** Right rows are taken only as the left rows need them, so that few are kept however far a watermark leaps. */
    private void complete(Batch joined, int from, int to) {
        long[] times = joined.timeline().times();
        for (int first = from, end; first < to; first = end) {
            long taken = take(latestMatch(times[to - 1], greatestOffset));
            end = latestMatch(times[to - 1], greatestOffset) <= taken ? to : first;
            while (end < to && latestMatch(times[end], greatestOffset) <= taken) {
                end++;
            }
            if (end == first) {
                settle(times[first]);
                continue;
            }
            if (log != null) {
                log.findKeys(pending, lefts.extractor(), first, end, keyNumbers);
            }
            for (int offset = 0; offset < offsets.length; offset++) {
                match(offset, joined, first, end);
            }
            settle(times[end - 1]);
        }
    }

    /** Sets one offset's columns of a range of results. */
    private void match(int offset, Batch joined, int from, int to) {
        long[] times = joined.timeline().times();
        if (log == null) {
            Arrays.fill(matches, from, to, RightLog.UNKNOWN);
        } else {
            findLatest(times, offsets[offset], from, to);

            log.findAll(offset, latest, keyNumbers, from, to, matches);
        }
        boolean areAllCells = ColumnarRing.areAllCells(matches, from, to);
        if (!areAllCells || tolerance.canEnd()) {
            for (int row = from; row < to; row++) {
                matches[row] = checked(row, shift(times[row], offsets[offset]));
            }
            areAllCells = ColumnarRing.areAllCells(matches, from, to);
        }
        for (int i = 0; i < values.count; i++) {
            Vector column = joined.loadedColumn(leftColumns + offset * values.count + i);
            if (log == null) {
                RowCodec.loadColumn(matches, layout.field(i), column, from, to);
            } else {
                log.columns().loadColumn(i, matches, areAllCells, column, from, to);
            }
        }
    }

    private void findLatest(long[] times, long offset, int from, int to) {
        long span = offset - gap;
        // Times rise, so if neither end of the range meets an end of time, none does.
        boolean isPlain = latestMatch(times[from], offset) == times[from] + span
                && latestMatch(times[to - 1], offset) == times[to - 1] + span;
        for (int row = from; row < to; row++) {
            latest[row] = isPlain ? times[row] + span : latestMatch(times[row], offset);
        }
    }

    /** The log's match for a position if that is within the tolerance, or else a copy of the history's, or a row of nulls. */
    private long checked(int row, long target) {
        if (log != null && matches[row] != RightLog.UNKNOWN) {
            return !tolerance.canEnd() || target <= tolerance.lastTime(log.time(matches[row])) ? matches[row] : nullRow;
        }
        context.settle();
        KeyExtractor key = lefts.extractor();
        key.turnToStored(pending.row(row), KeyIds.NONE);
        long version = history.turnTo(key.key(), key.hash()) ? history.before(target) : RightHistory.NONE;
        if (version == RightHistory.NONE) {
            return nullRow;
        }
        long copy = copies + (long) row * layout.paddedBytes();
        layout.copy(RightHistory.row(version), copy);
        return copy;
    }

    @Override
    void inspect(long key, long keyHash, StateInspector.Findings findings) {
        if (log != null) {
            context.rearrange(log::spill);
        }
        super.inspect(key, keyHash, findings);
    }
}
