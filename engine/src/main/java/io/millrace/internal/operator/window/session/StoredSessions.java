package io.millrace.internal.operator.window.session;

import io.millrace.internal.aggregate.AggregateSet;
import io.millrace.internal.operator.collection.TimeIndex;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import java.util.List;

/**
 * The tables of session windows. Each session is a slot, under a number that lasts while its bounds change. Each key has a head, with
 * an index of its sessions by start.
 *
 * <pre>
 * session:  | aggregates | start | end |
 * head:     | index | the number of its next session |
 * </pre>
 */
final class StoredSessions {
    private static final int NUMBER_OFFSET = Long.BYTES;

    final SlotTable sessions;
    final SlotTable heads;
    final TimeIndex index;

    private final KeyExtractor extractor;
    private final int startOffset;
    private final int endOffset;
    private final int[] blobOffsets;

    StoredSessions(OperatorContext context, KeyExtractor extractor, AggregateSet set) {
        this.extractor = extractor;
        startOffset = set.stateBytes();
        endOffset = startOffset + Long.BYTES;
        blobOffsets = set.blobOffsets().stream().mapToInt(offset -> offset).toArray();
        sessions = context.table("sessions", extractor, endOffset + Long.BYTES, set.blobOffsets());
        heads = context.table("keys", extractor, 2 * Long.BYTES, List.of(0));
        index = new TimeIndex(heads.blobs());
    }

    long start(long session) {
        return Memory.getLong(session + startOffset);
    }

    long end(long session) {
        return Memory.getLong(session + endOffset);
    }

    void setBounds(long session, long start, long end) {
        Memory.putLong(session + startOffset, start);
        Memory.putLong(session + endOffset, end);
    }

    /**
     * Before one session is merged into another, gives that one the larger of each pair of blobs. A value is then copied
     * only into a set at least as large as its own, and not once for each merge.
     */
    void keepLargerBlobs(long kept, long merged) {
        for (int offset : blobOffsets) {
            if (sessions.blobs().length(merged + offset) > sessions.blobs().length(kept + offset)) {
                long handle = Memory.getLong(kept + offset);
                Memory.putLong(kept + offset, Memory.getLong(merged + offset));
                Memory.putLong(merged + offset, handle);
            }
        }
    }

    static long nextNumber(long head) {
        return Memory.getLong(head + NUMBER_OFFSET);
    }

    /** Enters a session in its key's index, and leaves {@link #index} wrapped around that. */
    void enter(long head, long session) {
        long number = sessions.namespace(session);
        Memory.putLong(head + NUMBER_OFFSET, Math.max(nextNumber(head), number + 1));
        index.wrap(head);
        index.insert(index.countBefore(start(session)), start(session), number);
    }

    /** Likewise for a session that was created unlisted, and whose key may have no head. */
    void enterUnlisted(long session) {
        long key = sessions.key(session);
        long hash = extractor.hashOf(key);
        long head = heads.find(key, hash, 0);
        sessions.list(session);
        enter(head != SlotTable.NONE ? head : heads.create(key, hash, 0, sessions.origin(session)), session);
    }

    /** Removes a session that is in its key's index, and the head too if that was the last. */
    void remove(long session) {
        long key = sessions.key(session);
        long head = heads.find(key, extractor.hashOf(key), 0);
        index.wrap(head);
        if (index.size() == 1) {
            heads.remove(head);
        } else {
            index.remove(index.countBefore(start(session)));
        }
        sessions.remove(session);
    }
}
