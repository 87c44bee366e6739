package io.millrace.internal.operator.join;

import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.collection.TimeIndex;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import java.util.List;

/**
 * Stores the right rows that an {@link OffsetJoin} may still match. Each key's are added in the order of time and then arrival. They lie in
 * small chunks, so that few rows create a slot and no value is large. Each key has an index of its chunks, with a timer for when to free some.
 *
 * <pre>
 * index:   | handle of a TimeIndex, of each chunk's first time and namespace | the next namespace |
 * chunk:   | handle of a blob of versions | count |
 * version: | time | row |
 * </pre>
 */
final class RightHistory {
    /** In place of a version. */
    static final long NONE = 0;

    private static final int NEXT_NAMESPACE = Long.BYTES;
    private static final int COUNT = Long.BYTES;
    private static final int ROW = Long.BYTES;

    /** With its header, a blob of this size just fills a block. */
    private static final int CHUNK_BYTES = 2040;

    private final KeyExtractor extractor;
    private final RowLayout layout;
    private final SlotTable chunks;
    private final SlotTable indexes;
    private final TimeIndex index;
    private final VersionExpiry tolerance;
    private final boolean looksBack;
    private final long gap;
    private final int versionBytes;
    private final int chunkRows;
    /** Room for one version. */
    private final long spare;

    /** No target will be before this. */
    private long settled = Nanos.BEGINNING;

    // The key that it is on.
    private long key;
    private long keyHash;

    RightHistory(
            OperatorContext context,
            KeyExtractor extractor,
            RowLayout layout,
            JoinRule.AsOf rule,
            VersionExpiry tolerance) {
        this.tolerance = tolerance;
        looksBack = rule.direction() != JoinRule.Direction.FORWARD;
        gap = rule.strict() ? 1 : 0;
        this.extractor = extractor;
        this.layout = layout;
        versionBytes = ROW + layout.paddedBytes();
        chunkRows = Math.max(1, CHUNK_BYTES / versionBytes);
        spare = context.stage().buffer(versionBytes);
        chunks = context.table("right rows", extractor, 2 * Long.BYTES, List.of(0));
        indexes = context.table("right times", extractor, 2 * Long.BYTES, List.of(0));
        index = new TimeIndex(indexes.blobs());
    }

    static long time(long version) {
        return Memory.getLong(version);
    }

    static long row(long version) {
        return version + ROW;
    }

    private static int count(long chunk) {
        return Memory.getInt(chunk + COUNT);
    }

    private long version(long chunk, int place) {
        return chunks.blobs().address(chunk) + (long) place * versionBytes;
    }

    private long chunk(int place) {
        return chunks.peek(key, keyHash, index.tag(place));
    }

    /** Adds a row's {@link RightValues}. The origin may be that of any row of the same key. */
    void add(long rowKey, long rowKeyHash, long row, long time, long origin) {
        if (tolerance.lastTime(time) < settled) {
            return;
        }
        key = rowKey;
        keyHash = rowKeyHash;
        long slot = indexes.find(key, keyHash, 0);
        boolean isNew = slot == SlotTable.NONE;
        slot = isNew ? indexes.create(key, keyHash, 0, origin) : slot;
        if (isNew || indexes.timerTime(slot) > time + 1) {
            indexes.schedule(slot, time + 1);
        }
        long next = Memory.getLong(slot + NEXT_NAMESPACE);
        long chunk = isNew ? SlotTable.NONE : chunks.find(key, keyHash, next - 1);
        if (isNew || count(chunk) == chunkRows) {
            chunk = chunks.create(key, keyHash, next, origin);
            Memory.putLong(slot + NEXT_NAMESPACE, next + 1);
            index.wrap(slot);
            index.insert(index.size(), time, next);
        }
        int count = count(chunk);
        if (count == 0 || chunks.blobs().length(chunk) == count * versionBytes) {
            // A key that has filled a chunk is likely to fill the next.
            chunks.blobs()
                    .resize(
                            chunk,
                            (isNew ? 1 : count == 0 ? chunkRows : Math.min(chunkRows, 2 * count)) * versionBytes);
        }
        long version = version(chunk, count);
        Memory.putLong(version, time);
        layout.copy(row, row(version));
        Memory.putInt(chunk + COUNT, count + 1);
    }

    /** Frees rows that no target from this one on can match. */
    void settle(long earliestTarget) {
        settled = earliestTarget;
        for (long slot; (slot = indexes.pollDue(earliestTarget)) != SlotTable.NONE; ) {
            key = indexes.key(slot);
            keyHash = extractor.hashOf(key);
            index.wrap(slot);
            if (index.size() == 1) {
                settleLastChunk(slot, earliestTarget);
                continue;
            }
            if (index.time(1) < earliestTarget) {
                chunks.remove(chunks.find(key, keyHash, index.tag(0)));
                index.remove(0);
            }
            indexes.schedule(slot, index.time(Math.min(1, index.size() - 1)) + 1);
        }
    }

    /** Once the targets have passed a key's last row, only that row is of use, and only to a join that looks back. */
    private void settleLastChunk(long slot, long earliestTarget) {
        long chunk = chunks.find(key, keyHash, index.tag(0));
        long last = version(chunk, count(chunk) - 1);
        long time = time(last);
        long end = Nanos.plus(looksBack ? tolerance.lastTime(time) : time, 1);
        if (time >= earliestTarget) {
            indexes.schedule(slot, time + 1);
        } else if (end <= earliestTarget) {
            chunks.remove(chunk);
            indexes.remove(slot);
        } else {
            Memory.copyWords(last, spare, versionBytes);
            if (chunks.blobs().length(chunk) > 2 * versionBytes) {
                // Only an empty blob gives its memory back.
                chunks.blobs().resize(chunk, 0);
                chunks.blobs().resize(chunk, versionBytes);
            }
            Memory.copyWords(spare, version(chunk, 0), versionBytes);
            Memory.putInt(chunk + COUNT, 1);
            index.set(0, time, index.tag(0));
            indexes.schedule(slot, end);
        }
    }

    /** Moves to a key, and returns whether it has rows. If so, the methods below find them, until the caches settle or rows change. */
    boolean turnTo(long rowsKey, long rowsKeyHash) {
        key = rowsKey;
        keyHash = rowsKeyHash;
        long slot = indexes.peek(key, keyHash, 0);
        if (slot != SlotTable.NONE) {
            index.wrap(slot);
        }
        return slot != SlotTable.NONE;
    }

    /** The version that looking back from a target finds, if it is within the tolerance. */
    long before(long target) {
        long end = Nanos.plus(target, 1 - gap);
        int place = index.countBefore(end) - 1;
        if (place < 0) {
            return NONE;
        }
        long chunk = chunk(place);
        long version = version(chunk, countBefore(chunk, end) - 1);
        return target <= tolerance.lastTime(time(version)) ? version : NONE;
    }

    /** The version that looking forward from a target finds, however far away. */
    long after(long target) {
        long start = Nanos.plus(target, gap);
        int later = index.countBefore(start);
        if (later > 0) {
            long chunk = chunk(later - 1);
            int place = countBefore(chunk, start);
            if (place < count(chunk)) {
                return version(chunk, place);
            }
        }
        return later < index.size() ? version(chunk(later), 0) : NONE;
    }

    private int countBefore(long chunk, long time) {
        long first = version(chunk, 0);
        int place = 0;
        while (place < count(chunk) && time(first + (long) place * versionBytes) < time) {
            place++;
        }
        return place;
    }

    void show(StateInspector.Findings findings) {
        for (int i = 0; i < index.size(); i++) {
            long chunk = chunk(i);
            for (int place = 0; place < count(chunk); place++) {
                findings.add("right", layout, row(version(chunk, place)));
            }
        }
    }
}
