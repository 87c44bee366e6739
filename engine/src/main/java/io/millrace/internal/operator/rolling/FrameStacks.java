package io.millrace.internal.operator.rolling;

import io.millrace.internal.aggregate.AggregateSet;
import io.millrace.internal.aggregate.WordTotals;
import io.millrace.internal.aggregate.fold.Accumulator;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.legacy.Version1Frames;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.SlotHints;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;

/**
 * Aggregates of a frame that slides, by rows or by time, in an amortised constant number of merges a row.
 *
 * <p>A key's rows are numbered, and each has an entry. They are split at a <em>pivot</em>. One before it holds the merge of
 * itself and all up to the pivot. One from the pivot on holds itself alone, and the head holds the merge of those. When the
 * frame's start passes the pivot, the pivot moves to the frame's end. Entries lie in <em>chunks</em>, each a slot under its
 * number, so that few rows create or remove a slot.
 *
 * <p>Exact counts and totals need no second part: a row that leaves is subtracted from the head, and the pivot moves past it.
 *
 * <pre>
 * head:  | aggregates | oldest | pivot | next |
 * entry: | aggregates | time, in a frame of time |
 * </pre>
 *
 * Rows leave a frame only when another enters, or all at once. So the order in which floats are combined follows from the
 * key's rows, and owes nothing to the watermarks between them.
 */
final class FrameStacks extends StoredRollingState {
    /** A chunk has as many entries as fit this, rounded down to a power of two. It is part of the stored form. */
    private static final int CHUNK_BYTES = 1024;

    /** Java has no prefetch, so loads are summed into this unread field, which keeps the JIT from dropping them. */
    long touched;

    private final OperatorContext context;
    private final boolean byTime;
    private final boolean onlyTotals;
    private final long[] prefetched = new long[3 * PREFETCHED_ROWS];

    /** In nanoseconds or in rows. */
    private final long span;

    private final SlotTable chunks;
    private final SlotHints oldestChunks;
    private final SlotHints newestChunks;
    private final Accumulator ofHeads;
    private final Accumulator ofEntries;
    private final int stateBytes;
    private final int entryBytes;
    private final int chunkBits;

    /** Room for one state, which holds nothing between calls. */
    final long scratch;

    private final Version1Frames version1;

    FrameStacks(Setup setup, RollingFrame frame, AggregateSet set) {
        super(setup, set.names(), set.stateBytes() + 3 * Long.BYTES, set.blobOffsets());
        context = setup.context();
        byTime = frame instanceof RollingFrame.Time;
        span = frame instanceof RollingFrame.Time time ? time.spanNanos() : ((RollingFrame.Rows) frame).rows();
        stateBytes = set.stateBytes();
        onlyTotals = set.hasOnlyTotals();
        entryBytes = stateBytes + (byTime ? Long.BYTES : 0);
        // An entry with blobs has a chunk to itself, so that they are freed as soon as it leaves the frame.
        long entries =
                set.blobOffsets().isEmpty() ? Math.min(CHUNK_BYTES / entryBytes, byTime ? Long.MAX_VALUE : span) : 1;
        chunkBits = Long.SIZE - 1 - Long.numberOfLeadingZeros(Math.max(1, entries));
        chunks = context.table("rows in " + setup.role(), extractor, entryBytes << chunkBits, set.blobOffsets());
        oldestChunks = context.hints(chunks);
        newestChunks = context.hints(chunks);
        ofHeads = context.accumulator(set, table);
        ofEntries = context.accumulator(set, chunks);
        scratch = context.scratch(stateBytes);
        version1 = new Version1Frames(table, chunks, entryBytes, chunkBits, set.blobOffsets());
    }

    @Override
    public boolean hasPeers() {
        return byTime;
    }

    private long oldest(long head) {
        return Memory.getLong(head + stateBytes);
    }

    private long pivot(long head) {
        return Memory.getLong(head + stateBytes + Long.BYTES);
    }

    private long next(long head) {
        return Memory.getLong(head + stateBytes + 2 * Long.BYTES);
    }

    @Override
    void prepare(Batch batch) {
        ofEntries.prepare(batch);
    }

    @Override
    void prefetch(int[] keyIds, int[] rows, int from, int to) {
        long sum = 0;
        int count = 0;
        for (int i = from; i < to; i++) {
            int row = rows[i];
            long head = heads.unchecked(keyIds[row]);
            long oldestChunk = oldestChunks.unchecked(keyIds[row]);
            long newestChunk = newestChunks.unchecked(keyIds[row]);
            if (head != SlotTable.NONE && oldestChunk != SlotTable.NONE && newestChunk != SlotTable.NONE) {
                prefetched[count++] = head;
                prefetched[count++] = oldestChunk;
                prefetched[count++] = newestChunk;
            }
        }
        for (int i = 0; i < count; i += 3) {
            sum += table.origin(prefetched[i])
                    + next(prefetched[i])
                    + chunks.origin(prefetched[i + 1])
                    + chunks.origin(prefetched[i + 2]);
        }
        for (int i = 0; i < count; i += 3) {
            long oldest = entryIn(prefetched[i + 1], oldest(prefetched[i]) + 1);
            long next = entryIn(prefetched[i + 2], next(prefetched[i]));
            sum += Memory.getLong(oldest)
                    + Memory.getLong(oldest + entryBytes - Long.BYTES)
                    + Memory.getLong(next + entryBytes - Long.BYTES);
        }
        touched = sum;
    }

    @Override
    void add(long head, Batch batch, int row, long time) {
        long entry = nextEntry(head, time, ofEntries.canSubtractBeside(batch, row));
        ofEntries.add(entry, batch, row);
        ofHeads.merge(head, entry);
    }

    /** Adds a row of the key extractor's key, given as the totals of that row alone. */
    void add(long time, long origin, WordTotals form, long[] totals) {
        long head = renew(time, origin);
        long entry = nextEntry(head, time, /* subtracts= */ true);
        form.set(entry, totals);
        ofHeads.merge(head, entry);
    }

    /** Takes out the rows that a new one displaces, and returns its entry, which is empty. */
    private long nextEntry(long head, long time, boolean subtracts) {
        long next = next(head);
        long oldest = oldest(head);
        long bound = byTime ? Nanos.minus(time, span) : next - span + 1;
        long pivot = pivot(head);
        while (oldest < next) {
            long chunk = oldestChunk(head, oldest);
            if ((byTime ? Memory.getLong(entryIn(chunk, oldest) + stateBytes) : oldest) >= bound) {
                break;
            }
            if (subtracts && oldest == pivot) {
                ofHeads.subtract(head, entryIn(chunk, oldest));
                pivot++;
            }
            if (isFirstInChunk(++oldest)) {
                chunks.remove(chunk);
            }
        }
        Memory.putLong(head + stateBytes, oldest);
        Memory.putLong(head + stateBytes + Long.BYTES, pivot);
        // A head that has had rows subtracted may wrongly count as having seen a value, which matters once a row has
        // none.
        if (oldest > pivot || (oldest == pivot && onlyTotals && !subtracts)) {
            movePivot(head, oldest, next);
        }
        long chunk = isFirstInChunk(next)
                ? newestChunks.create(extractor, next >>> chunkBits, table.origin(head))
                : newestChunks.find(extractor, next >>> chunkBits);
        long entry = entryIn(chunk, next);
        Memory.putLong(head + stateBytes + 2 * Long.BYTES, next + 1);
        if (byTime) {
            Memory.putLong(entry + stateBytes, time);
        }
        return entry;
    }

    private boolean isFirstInChunk(long number) {
        return (number & ((1L << chunkBits) - 1)) == 0;
    }

    private long entryIn(long chunk, long number) {
        return chunk + (number & ((1L << chunkBits) - 1)) * entryBytes;
    }

    /** For reading only. The key extractor is on the head's key. */
    private long oldestChunk(long head, long oldest) {
        long chunk = oldestChunks.peek(extractor.id(), oldest >>> chunkBits);
        return chunk != SlotTable.NONE ? chunk : oldestChunks.remember(extractor.id(), lookUp(head, oldest));
    }

    /** The chunk of a row in the frame, for reading only. */
    private long lookUp(long head, long number) {
        long key = table.key(head);
        long keyHash = extractor.hashOf(key);
        long chunk = chunks.peek(key, keyHash, number >>> chunkBits);
        if (chunk == SlotTable.NONE) {
            context.rearrange(() -> version1.moveToChunks(head, keyHash, oldest(head), next(head)));
            return chunks.peek(key, keyHash, number >>> chunkBits);
        }
        return chunk;
    }

    private void movePivot(long head, long oldest, long next) {
        long later = SlotTable.NONE;
        for (long number = next - 1; number >= oldest; ) {
            long chunk = chunks.change(lookUp(head, number));
            for (long first = Math.max(oldest, number >>> chunkBits << chunkBits); number >= first; number--) {
                long entry = entryIn(chunk, number);
                if (later != SlotTable.NONE) {
                    ofEntries.merge(entry, later);
                }
                later = entry;
            }
        }
        ofHeads.clear(head);
        Memory.putLong(head + stateBytes + Long.BYTES, next);
    }

    @Override
    void write(long head, Batch results, int row) {
        long oldest = oldest(head);
        if (oldest == pivot(head)) {
            ofHeads.write(head, results, row);
            return;
        }
        ofHeads.set(scratch, entryIn(oldestChunk(head, oldest), oldest));
        ofHeads.merge(scratch, head);
        ofHeads.write(scratch, results, row);
    }

    @Override
    void forget(long head) {
        for (long number = oldest(head); number < next(head); number = ((number >>> chunkBits) + 1) << chunkBits) {
            chunks.remove(lookUp(head, number));
        }
        table.remove(head);
    }
}
