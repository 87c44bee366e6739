package io.millrace.internal.operator.window.tumbling;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.batch.Vector;
import io.millrace.internal.operator.PeerChannel;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.window.base.WindowOperator;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.time.Nanos;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Pre-aggregates a tumbling window that has many rows for each key: the workers take turns at the batches, so each row is decoded by
 * one worker and not by all. A <em>block</em> is some batches in a row. One worker adds all its rows to a <em>partial</em> state for
 * each key, and the others skip it. Later every worker merges its own keys' partial states into their windows, block by block in
 * their order.
 *
 * <p>The workers never discuss which batches form a block. Each decides alike, from what all of them see: the source's batches, watermarks,
 * dictionary, checkpoints and queries. What a filter has kept does not count, so a faulty one cannot set them apart. Only whole entries go into blocks, so a worker waits only for earlier entries, as {@link PeerChannel} demands.
 *
 * <pre>
 * a block's buffer:  | how many keys | (text id, origin) of each, in the order of their first rows | a partial state for each id |
 * </pre>
 */
final class PartialWindows {
    /** Wider states would take too much memory, and too long to merge. */
    private static final int MOST_STATE_BYTES = 256;

    private static final int MOST_IDS = 4096;
    private static final int MOST_BLOCK_BATCHES = 64;

    /** With fewer rows than this in a block for each id, merging costs more than taking turns saves. */
    private static final int LEAST_ROWS_PER_ID = 16;

    /** A worker has this many buffers, which it fills in turn. */
    private static final int BUFFERS = 3;

    // Offsets in a buffer.
    private static final int KEYS = Long.BYTES;
    private static final int KEY_BYTES = 2 * Long.BYTES;
    private static final int STATES = KEYS + MOST_IDS * KEY_BYTES;

    // Topics: the address of a worker's buffers, the number of the last batch that it has added, and how many blocks it
    // has merged.
    private static final int ADDRESS = 0;
    private static final int ADDED = 1;
    private static final int MERGED = 2;

    private final Stage stage;
    private final OperatorContext context;
    private final KeyExtractor extractor;
    private final PeerChannel peers;
    private final TumblingWindows windows;
    private final int keyColumn;
    private final int stateBytes;
    private final int workers;
    private final int blockBatches;

    /** By position or index: the address of a partial state. */
    private final long[] states;

    /** By id: whether the worker's own block has had the key. */
    private final boolean[] seen = new boolean[MOST_IDS];

    /** For the blocks that are not merged yet, in a ring: the number of each one's last batch. */
    private final long[] lastBatches;

    /** A batch with only the key's column. */
    private final Batch keys;

    private final long[] keyIds;
    private @Nullable TextDictionary dictionary;
    private long ownBuffers;

    // The window of the current series. A series is the batches in a row that could go into blocks.
    private long start;
    private long end;
    private long seriesBatches;
    private long lastSeriesBatches;

    // How many batches have gone into blocks, how many more the last block takes, and how many blocks have been begun
    // and merged.
    private long batches;
    private int batchesLeft;
    private long blocks;
    private long merged;

    /** Null if the workers cannot take turns at this operator. */
    static @Nullable PartialWindows of(WindowOperator.Setup setup, KeyExtractor extractor, TumblingWindows windows) {
        PeerChannel peers = setup.context().peers();
        if (peers == null
                || setup.rules().onProcessingTime()
                || extractor.columnCount() != 1
                || !setup.aggregates().mergesInParts()
                || setup.aggregates().stateBytes() > MOST_STATE_BYTES) {
            return null;
        }
        return new PartialWindows(setup, extractor, peers, windows);
    }

    private PartialWindows(
            WindowOperator.Setup setup, KeyExtractor extractor, PeerChannel peers, TumblingWindows windows) {
        this.extractor = extractor;
        this.peers = peers;
        this.windows = windows;
        context = setup.context();
        stage = context.stage();
        keyColumn = setup.node().input().schema().column(setup.key().get(0)).index();
        stateBytes = setup.aggregates().stateBytes();
        workers = stage.workers();
        // For all to be busy at once, their blocks must fit the ring several times over.
        blockBatches = Math.min(MOST_BLOCK_BATCHES, peers.mostLeadEntries() / (4 * workers));
        states = new long[context.capacity()];
        keyIds = new long[context.capacity()];
        lastBatches = new long[BUFFERS * workers];
        keys = Batch.view(setup.node().input().schema());
        keys.useColumn(keyColumn, new Vector(keys.loadedColumn(keyColumn).type(), context.capacity()));
        keys.useTimeline(new Timeline(context.capacity()));
        stage.holdOutsideTables(setup.node(), () -> 0, this::mergeAll);
    }

    /** The end of the window that has partial states, or END if none has. */
    long pendingEnd() {
        return merged < blocks ? end : Nanos.END;
    }

    /**
     * Returns whether a batch's rows have gone into a block. If not, all that they or its watermarks could meet has been merged.
     *
     * @param watermark the one before the batch
     */
    boolean takes(Batch batch, long watermark) {
        Timeline timeline = batch.timeline();
        long reached = Math.max(watermark, timeline.greatestWatermark());
        if (stage.rounds().sourceRows() == 0 && reached < end) {
            return false;
        }
        if (!suits(batch) || !entersOpenWindow(timeline, reached)) {
            mergeAll();
            return false;
        }
        // At the end of a series all wait for its last block, which only a long one makes up for.
        if (Math.max(++seriesBatches, lastSeriesBatches) <= 2L * workers * blockBatches) {
            return false;
        }
        if (batchesLeft == 0) {
            beginBlock();
        }
        batchesLeft--;
        lastBatches[placeOf(blocks - 1)] = ++batches;
        long firstOrigin = extractor.skip(batch.count());
        if (workerOf(blocks - 1) == stage.worker()) {
            add(batch, firstOrigin, bufferOf(blocks - 1, ownBuffers));
            peers.announce(ADDED, batches);
        }
        return true;
    }

    /** It unpacks no column. */
    @SuppressWarnings("ReferenceEquality") // An id means something in one dictionary alone.
    private boolean suits(Batch batch) {
        TextDictionary ids = batch.loadedColumn(keyColumn).dictionary();
        if (!stage.rounds().isWholeEntry()
                || ids == null
                || ids.idBound() > Math.min(MOST_IDS, stage.rounds().sourceRows() * blockBatches / LEAST_ROWS_PER_ID)) {
            return false;
        }
        if (dictionary != ids) {
            dictionary = ids;
            ids.beforeClearing(() -> context.rearrange(() -> {
                mergeAll();
                windows.spill();
            }));
        }
        return true;
    }

    /** Moves to the window of an entry's least time, and returns whether that has all its times and stays open. */
    private boolean entersOpenWindow(Timeline timeline, long watermark) {
        int rows = stage.rounds().sourceRows();
        long least = timeline.leastTime(0, rows);
        if (least < start || least >= end) {
            mergeAll();
            start = windows.grid.start(least);
            end = windows.grid.end(least);
        }
        return watermark < end && timeline.greatestTime(0, rows) < end;
    }

    private void beginBlock() {
        long block = blocks++;
        batchesLeft = blockBatches;
        if (workerOf(block) != stage.worker()) {
            return;
        }
        // The blocks since its own last one are most likely still being added.
        mergeBefore(block - workers + 1);
        for (int worker = 0; worker < workers; worker++) {
            peers.await(worker, MERGED, block - (long) BUFFERS * workers + 1);
        }
        if (ownBuffers == 0) {
            ownBuffers = stage.buffer(BUFFERS * bufferBytes());
            peers.announce(ADDRESS, ownBuffers);
        }
        Memory.putLong(bufferOf(block, ownBuffers), 0);
        Arrays.fill(seen, false);
    }

    private void add(Batch batch, long firstOrigin, long buffer) {
        long[] ids = batch.column(keyColumn).words();
        int[] rows = batch.selection();
        int count = batch.count();
        for (int i = 0; (i = findSeen(ids, rows, i, count, buffer + STATES)) < count; ) {
            int id = (int) ids[rows[i]];
            long key = buffer + KEYS + Memory.getLong(buffer) * KEY_BYTES;
            Memory.putLong(buffer, Memory.getLong(buffer) + 1);
            Memory.putLong(key, id);
            Memory.putLong(key + Long.BYTES, firstOrigin + i);
            Memory.zeroWords(buffer + STATES + (long) id * stateBytes, stateBytes);
            seen[id] = true;
        }
        windows.accumulator.prepare(batch);
        windows.accumulator.addAll(states, batch, rows, 0, count);
        stage.countOwned(count);
    }

    /** Finds the states of a range of rows, up to the first whose key is new to the block, and returns its index. */
    private int findSeen(long[] ids, int[] rows, int from, int to, long firstState) {
        long bytes = stateBytes;
        for (int i = from; i < to; i++) {
            long id = ids[rows[i]];
            if (!seen[(int) id]) {
                return i;
            }
            states[i] = firstState + id * bytes;
        }
        return to;
    }

    /** Ends the series. Every worker must call it at the same point of the input. */
    void mergeAll() {
        lastSeriesBatches = seriesBatches > 0 ? seriesBatches : lastSeriesBatches;
        seriesBatches = 0;
        batchesLeft = 0;
        mergeBefore(blocks);
    }

    private void mergeBefore(long block) {
        while (merged < block) {
            int worker = workerOf(merged);
            peers.await(worker, ADDED, lastBatches[placeOf(merged)]);
            long buffer = bufferOf(merged, peers.await(worker, ADDRESS, 1));
            for (int first = 0, count = (int) Memory.getLong(buffer); first < count; first += keyIds.length) {
                merge(buffer, first, Math.min(keyIds.length, count - first));
            }
            peers.announce(MERGED, ++merged);
        }
    }

    /** Merges some of a buffer's keys, from one on. */
    private void merge(long buffer, int first, int count) {
        long[] origins = keys.timeline().origins();
        for (int i = 0; i < count; i++) {
            long key = buffer + KEYS + (long) (first + i) * KEY_BYTES;
            keyIds[i] = Memory.getLong(key);
            origins[i] = Memory.getLong(key + Long.BYTES);
            states[i] = buffer + STATES + keyIds[i] * stateBytes;
        }
        Arrays.fill(keys.timeline().times(), 0, count, start);
        keys.loadedColumn(keyColumn).clear();
        keys.loadedColumn(keyColumn).setTexts(Objects.requireNonNull(dictionary), keyIds, 0, count);
        keys.selectFirst(count);
        windows.mergePartials(keys, states);
    }

    private int workerOf(long block) {
        return (int) (block % workers);
    }

    private int placeOf(long block) {
        return (int) (block % lastBatches.length);
    }

    /** The address of a block's buffer, given the address of its worker's buffers. */
    private long bufferOf(long block, long buffers) {
        return buffers + block / workers % BUFFERS * bufferBytes();
    }

    private long bufferBytes() {
        return STATES + (long) MOST_IDS * stateBytes;
    }
}
