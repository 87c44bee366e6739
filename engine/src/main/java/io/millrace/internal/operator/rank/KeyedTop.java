package io.millrace.internal.operator.rank;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.keyed.DeferredResults;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import java.util.List;

/**
 * The base class of the operators of a {@link TopOperation}. It finds each row's partition, and lets partitions expire.
 *
 * <pre>
 * | the place of the next row | when it expires | what the subclass keeps |
 * </pre>
 */
abstract class KeyedTop extends PartitionOperator {
    /** An id spares a row only the lookup of its slot, so it must serve this many rows to pay for its own lookups. */
    private static final int USES_OF_AN_ID = 8;

    private static final int EXPIRY = Long.BYTES;
    static final int OWN_OFFSET = EXPIRY + Long.BYTES;

    final TopRule rule;
    final EntryFormat format;

    /** Room for the entry of the row that has arrived. */
    final long candidate;

    private final long lifeNanos;
    /** Where an expiry gives no results, its timer is rounded up to a power of two, so that timers are few and seldom moved. This is that less one. */
    private final long timerMask;

    // The positions of the rows whose slots are not known, and room for the addresses of their keys.
    private final int[] unknown;
    private final long[] keys;

    KeyedTop(OperatorContext context, TopOperation top, EntryFormat format, int slotBytes, List<Integer> blobOffsets) {
        super(context, top.key(), slotBytes, blobOffsets, !top.rule().updates());
        this.format = format;
        rule = top.rule();
        context.keyIds().requireUses(USES_OF_AN_ID);
        candidate = context.scratch(format.bytes());
        lifeNanos = top.lifeNanos();
        timerMask = rule.updates() ? Long.highestOneBit(lifeNanos / 4 + 1) - 1 : 0;
        unknown = new int[context.capacity()];
        keys = new long[unknown.length];
    }

    /** Takes a row of a partition, which has not been counted as changed. */
    abstract void offer(long partition, Batch batch, int row);

    /** The results whose columns are filled after each batch. */
    abstract DeferredResults results();

    @Override
    protected final void afterBatch() {
        results().complete();
    }

    /** Where rows update, a partition ends in silence. */
    @Override
    protected final boolean maySkipWatermarks() {
        return rule.updates();
    }

    @Override
    protected final void prepare(Batch batch) {
        extractor.prefetchUnknown(partitions, hints, unknown, keys);
    }

    @Override
    protected final long runLimit() {
        return (rule.updates() ? context.passesWatermarksOn() : lifeNanos != Long.MAX_VALUE) ? NO_RUNS : Nanos.END;
    }

    @Override
    protected final void add(Batch batch, int row, long time) {
        long partition = hints.peek(extractor, 0);
        if (lifeNanos != Long.MAX_VALUE) {
            partition = keepAlive(partition, Math.max(time, watermark));
        } else if (partition == SlotTable.NONE) {
            partition = open(Nanos.END);
        }
        offer(partition, batch, row);
    }

    /** A row's own time also ends a partition, so that a batch, which has no watermarks, gives what a feed does. */
    private long keepAlive(long partition, long now) {
        long expiry = Nanos.plus(now, lifeNanos);
        if (partition != SlotTable.NONE && Memory.getLong(partition + EXPIRY) > now) {
            Memory.putLong(partitions.change(partition) + EXPIRY, Math.max(expiry, Memory.getLong(partition + EXPIRY)));
            if (expiry > partitions.timerTime(partition)) {
                partitions.postpone(partition, expiry | timerMask);
            }
            return partition;
        }
        if (partition != SlotTable.NONE) {
            close(partitions.change(partition));
        }
        long fresh = open(expiry | timerMask);
        Memory.putLong(fresh + EXPIRY, expiry);
        // Places are the ids of some results, so they must not repeat those of the key's earlier life.
        Memory.putLong(fresh, now);
        return fresh;
    }

    private long open(long expiry) {
        long partition = hints.create(extractor, 0, order.origin());
        partitions.schedule(partition, expiry);
        return partition;
    }

    /** Writes the candidate's sort key, as that of the partition's next row. */
    final void propose(long partition, Batch batch, int row) {
        format.writeKey(batch, row, Memory.getLong(partition), candidate);
    }

    /** Notes that the row which was proposed is kept, and counts the partition as changed. */
    final void accept(long partition) {
        Memory.putLong(partitions.change(partition), Memory.getLong(partition) + 1);
    }
}
