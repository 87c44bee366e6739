package io.millrace.internal.operator.sorted;

import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import java.util.List;

/**
 * The nodes of the {@link SortedTree}s of all keys. Each is a slot named by its number, so a checkpoint saves only those that have changed, and over RocksDB
 * only those in use are in memory. Its entries lie in a blob that grows with them. A <em>link</em> names a node, and its reference spares most lookups.
 *
 * <pre>
 * node: | entries (blob) | count |
 * link: | number | reference |
 * </pre>
 */
final class TreeNodes {
    static final int LINK_BYTES = 16;

    private static final int REFERENCE = 8;
    private static final int COUNT = 8;
    private static final int NODE_BYTES = 16;

    private final SlotTable owners;
    private final SlotTable table;
    private final Blobs blobs;
    private final KeyExtractor extractor;
    private long owner;
    private long origin;

    TreeNodes(OperatorContext context, KeyExtractor extractor, String role, SlotTable owners) {
        this.owners = owners;
        this.extractor = extractor;
        table = context.table(role, extractor, NODE_BYTES, List.of(0));
        blobs = table.blobs();
    }

    /** Moves to the nodes that have the key and the origin of a slot of the owners' table. */
    void turnTo(long ownerSlot) {
        owner = ownerSlot;
        origin = owners.origin(ownerSlot);
    }

    /** The node that a link names, for reading only. */
    long follow(long link) {
        long node = table.follow(Memory.getInt(link + REFERENCE), origin, Memory.getLong(link));
        return node != SlotTable.NONE ? node : lookUp(link);
    }

    /** Mends the link without counting that as a change, since a stale reference is harmless. */
    private long lookUp(long link) {
        long key = owners.key(owner);
        long node = table.peek(key, extractor.hashOf(key), Memory.getLong(link));
        Memory.putInt(link + REFERENCE, table.reference(node));
        // The link is in a node, or else in the owner.
        table.referenceMended();
        owners.referenceMended();
        return node;
    }

    /** Makes an empty node, and writes a link to it. */
    long create(long number, long link) {
        long key = owners.key(owner);
        long node = table.create(key, extractor.hashOf(key), number, origin);
        Memory.putLong(link, number);
        Memory.putInt(link + REFERENCE, table.reference(node));
        return node;
    }

    void remove(long node) {
        table.remove(node);
    }

    void change(long node) {
        table.change(node);
    }

    int count(long node) {
        return Memory.getInt(node + COUNT);
    }

    /** The address of a node's entries, until it is next opened. */
    long entries(long node) {
        return blobs.address(node);
    }

    /** Makes room at an index for some entries of a width, in a node that may have up to {@code capacity}, and returns their address. */
    long open(long node, int index, int added, int width, int capacity) {
        int count = count(node);
        table.change(node);
        if ((count + added) * width > blobs.length(node)) {
            blobs.resize(node, Math.min(capacity, 2 * count + added) * width);
        }
        long gap = entries(node) + (long) index * width;
        if (index < count) {
            Memory.copy(gap, gap + (long) added * width, (long) (count - index) * width);
        }
        Memory.putInt(node + COUNT, count + added);
        return gap;
    }

    /** Removes some entries of a width, from an index on. */
    void close(long node, int index, int removed, int width) {
        int count = count(node) - removed;
        table.change(node);
        if (index < count) {
            long gap = entries(node) + (long) index * width;
            Memory.copy(gap + (long) removed * width, gap, (long) (count - index) * width);
        }
        Memory.putInt(node + COUNT, count);
    }
}
