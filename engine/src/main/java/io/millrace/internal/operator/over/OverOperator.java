package io.millrace.internal.operator.over;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.LateOutput;
import io.millrace.internal.operator.OperatorFailure;
import io.millrace.internal.operator.OperatorOutput;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.rank.EntryFormat;
import io.millrace.internal.operator.rank.PartitionOperator;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the rows of each partition until it is complete, and then gives them in order, with their computed columns. A partition of the
 * whole input lies in chunks, so that a checkpoint saves only the new ones. The first chunk is in its slot, and grows with it.
 *
 * <pre>
 * partition, by key and event time or 0:   | count | entries (blob) |
 * chunk, by key and number from 1:         | entries (blob) |
 * </pre>
 */
final class OverOperator extends PartitionOperator {
    private static final int ENTRIES = Long.BYTES;
    /** With its blob's header, a chunk takes 64 KiB. */
    private static final int CHUNK_BYTES = (64 << 10) - Long.BYTES;

    private final boolean byTime;
    private final EntryFormat format;
    private final SlotTable chunks;
    private final int chunkRows;
    private final SortedPartition sorted;
    private final ColumnWriter[] writers;
    /** Null where rows wait for the end, so that none is late. */
    private final @Nullable LateOutput late;

    OverOperator(OperatorContext context, OverOperation operation) {
        super(context, operation.key(), ENTRIES + Long.BYTES, List.of(ENTRIES), !operation.byTime);
        byTime = operation.byTime;
        format = new EntryFormat(context.node().input().layout(), operation.ordering);
        chunks = context.table("chunks", extractor, Long.BYTES, List.of(0));
        chunkRows = byTime ? Integer.MAX_VALUE : Math.max(1, CHUNK_BYTES / format.bytes());
        sorted = new SortedPartition(context, format);
        writers = operation.writers(context, sorted, partitions.blobs());
        late = byTime ? context.lateOutput("late") : null;
    }

    /** A row that is on time is of a partition that no earlier watermark closes. */
    @Override
    protected long runLimit() {
        return Nanos.END;
    }

    @Override
    protected void add(Batch batch, int row, long time) {
        if (late != null && time < watermark) {
            late.setAside(batch, row);
            return;
        }
        long namespace = byTime ? time : 0;
        long partition = hints.find(extractor, namespace);
        if (partition == SlotTable.NONE) {
            partition = hints.create(extractor, namespace, order.origin());
            partitions.schedule(partition, byTime ? Nanos.plus(time, 1) : Nanos.END);
        }
        long count = Memory.getLong(partition);
        long entry = append(partition, count);
        format.writeKey(batch, row, count, entry);
        format.writeRow(batch, row, entry);
        Memory.putLong(partition, count + 1);
    }

    private long append(long partition, long count) {
        long offset = count % chunkRows * format.bytes();
        if (count < chunkRows) {
            return partitions.blobs().resize(partition + ENTRIES, Math.toIntExact(offset + format.bytes())) + offset;
        }
        if (offset == 0) {
            long chunk =
                    chunks.create(extractor.key(), extractor.hash(), count / chunkRows, partitions.origin(partition));
            return chunks.blobs().resize(chunk, chunkRows * format.bytes());
        }
        return chunks.blobs().address(chunks.find(extractor.key(), extractor.hash(), count / chunkRows)) + offset;
    }

    @Override
    protected void close(long partition) {
        long count = Memory.getLong(partition);
        sorted.begin(count);
        sorted.add(partitions.blobs().address(partition + ENTRIES), Math.min(count, chunkRows));
        for (long first = chunkRows; first < count; first += chunkRows) {
            sorted.add(chunks.blobs().address(chunk(partition, first)), Math.min(count - first, chunkRows));
        }
        sorted.sort();
        try {
            emitAll();
        } catch (Throwable e) {
            throw OperatorFailure.in(context.node(), extractor.format().describe(partitions.key(partition)), e);
        }
        for (long first = chunkRows; first < count; first += chunkRows) {
            chunks.remove(chunk(partition, first));
        }
        partitions.remove(partition);
    }

    private long chunk(long partition, long firstRow) {
        long key = partitions.key(partition);
        return chunks.peek(key, extractor.hashOf(key), firstRow / chunkRows);
    }

    private void emitAll() {
        OperatorOutput out = context.out();
        while (sorted.next()) {
            long entry = sorted.entry(sorted.index());
            int position = out.reserve();
            format.load(entry, out.batch(), position);
            for (ColumnWriter writer : writers) {
                writer.write(out.batch(), position);
            }
            out.emit(format.time(entry), Kind.RESULT);
        }
    }
}
