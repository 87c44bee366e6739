package io.millrace.internal.operator.rank;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.keyed.DeferredResults;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.NativeBuffer;
import io.millrace.row.Kind;
import java.util.List;

/**
 * A top-N of rows that never change, which keeps each partition's best in a sorted list. A list of one lies in the slot itself.
 *
 * <pre>
 * | ... | size | the entries (blob), or the only entry |
 * </pre>
 */
final class ListedTop extends KeyedTop {
    private static final int SIZE = OWN_OFFSET;
    private static final int LIST = SIZE + Long.BYTES;

    private final boolean isSingle;
    private final long entryBytes;
    private final Blobs blobs;
    private final TopResults results;
    /** The end of a list as it was before a row entered. */
    private final NativeBuffer before;

    ListedTop(OperatorContext context, TopOperation top, EntryFormat format) {
        super(
                context,
                top,
                format,
                LIST + (top.rule().isSingle() ? format.bytes() : Long.BYTES),
                top.rule().isSingle() ? List.of() : List.of(LIST));
        isSingle = rule.isSingle();
        entryBytes = format.bytes();
        blobs = partitions.blobs();
        results = context.defer(new TopResults(context, top, format));
        before = context.stage().scratch(context.node(), entryBytes);
    }

    @Override
    DeferredResults results() {
        return results;
    }

    @Override
    void offer(long partition, Batch batch, int row) {
        propose(partition, batch, row);
        long size = Memory.getLong(partition + SIZE);
        long list = list(partition);
        long last = list + (size - 1) * entryBytes;
        if (size > 0 && rule.isFull(size, format.rank(last)) && !rule.admits(format, candidate, last)) {
            return;
        }
        accept(partition);
        long index = isSingle ? 0 : indexOfCandidate(list, size);
        long tailBytes = (size - index) * entryBytes;
        if (rule.updates() && tailBytes > 0) {
            Memory.copy(list + index * entryBytes, before.ensure(tailBytes), tailBytes);
        }
        long grown = rule.numbering() == Numbering.ROW_NUMBER ? Math.min(size + 1, rule.count()) : size + 1;
        list = grown == size ? list : resize(partition, grown);
        long entry = list + index * entryBytes;
        if (index < grown - 1) {
            Memory.copy(entry, entry + entryBytes, (grown - 1 - index) * entryBytes);
        }
        Memory.copyWords(candidate, entry, format.keyBytes());
        format.writeRow(batch, row, entry);
        long kept = rank(list, index, grown);
        if (rule.updates()) {
            results.update(before.address(), before.address() + tailBytes, entry, list + kept * entryBytes);
        }
        if (kept < grown) {
            resize(partition, kept);
        }
    }

    private long indexOfCandidate(long list, long size) {
        long index = size;
        while (index > 0 && format.compare(candidate, list + (index - 1) * entryBytes) < 0) {
            index--;
        }
        return index;
    }

    /** Ranks a list's entries from an index on, and returns how many of all are among the best. */
    private long rank(long list, long from, long size) {
        for (long index = from; index < size; index++) {
            long entry = list + index * entryBytes;
            long rank = rule.rankOf(format, index, entry, entry - entryBytes);
            if (rank > rule.count()) {
                return index;
            }
            format.setRank(entry, rank);
        }
        return size;
    }

    private long list(long partition) {
        return isSingle ? partition + LIST : blobs.address(partition + LIST);
    }

    private long resize(long partition, long size) {
        long list =
                isSingle ? partition + LIST : blobs.resizeToFill(partition + LIST, Math.toIntExact(size * entryBytes));
        Memory.putLong(partition + SIZE, size);
        return list;
    }

    @Override
    protected void close(long partition) {
        for (long index = 0; !rule.updates() && index < Memory.getLong(partition + SIZE); index++) {
            results.emit(list(partition) + index * entryBytes, index + 1, Kind.RESULT);
        }
        partitions.remove(partition);
    }
}
