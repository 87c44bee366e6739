package io.millrace.internal.operator.keyed;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.batch.Vector;
import io.millrace.internal.operator.OriginCounter;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Placement;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.KeyHash;
import io.millrace.internal.state.table.SlotTable;
import java.util.Arrays;
import java.util.List;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/**
 * Extracts the keys of the rows that reach a keyed operator, and selects the rows whose keys this worker owns. It gives each row a
 * {@linkplain KeyIds key id} at once, and builds and hashes the key only on demand. It is a cursor: {@link #key}, {@link #hash} and
 * {@link #id} are those of its <em>current</em> row, which {@link #turnTo(int)} sets.
 */
public final class KeyExtractor {
    // What is noted of a key's owner. A sum of such notes counts the known keys above the own ones.
    private static final int OWN = 1;
    private static final int KNOWN = 2 * Batch.MAX_ROWS;

    private final Stage stage;
    private final KeyIds keyIds;
    private final OriginCounter origins;
    private final KeyFormat format;
    private final int[] columns;
    private final int keyBytes;
    private final boolean partitionedAlready;

    /** Room for a key at each position, and after them for that of a stored row. */
    private final long keys;

    private final int storedPosition;
    private final long[] hashes;
    private final int[] ids;

    /** For each position, the number of the batch whose key is there. */
    private final long[] builtFor;

    /** Likewise for its hash. */
    private final long[] hashedFor;

    private final int[] ownRows;
    private final boolean picksRows;
    private final long[] rowOrigins;

    private Batch batch;
    private long batchNumber = 1;
    private long form;
    private int[] rows;
    private int ownCount;

    /** What {@link #ownedBefore} last gave. The next answer is mostly near it. */
    private int ownedSoFar;

    /** Whether the current batch has its rows' origins in its timeline. */
    private boolean bringsOrigins;

    private long firstOrigin;
    private boolean hasRowOrigins;
    private int position;
    private long storedRow;

    public KeyExtractor(OperatorContext context, List<String> columns) {
        this(context, new KeyFormat(context.node().input().layout(), columns));
    }

    public KeyExtractor(OperatorContext context, KeyFormat format) {
        Node node = context.node();
        int capacity = context.capacity();
        stage = context.stage();
        keyIds = context.keyIds();
        origins = context.origins;
        this.format = format;
        this.columns = format.columnsIn(format.layout().schema());
        keyBytes = format.bytes();
        partitionedAlready = !stage.isCollector()
                && node.placement() == Placement.PARTITIONED
                && node.input().placement() == Placement.PARTITIONED;
        keys = stage.buffer((capacity + 1L) * keyBytes);
        storedPosition = capacity;
        hashes = new long[capacity + 1];
        ids = new int[capacity + 1];
        builtFor = new long[capacity + 1];
        hashedFor = new long[capacity + 1];
        ownRows = new int[BitUtil.findNextPositivePowerOfTwo(capacity)];
        picksRows = stage.workers() > 1 && !partitionedAlready;
        rowOrigins = new long[capacity];
        batch = Batch.view(format.layout().schema());
        rows = ownRows;
        bringsOrigins = partitionedAlready;
    }

    /** Moves to a batch that has come to the operator. */
    void take(Batch given) {
        take(given, partitionedAlready);
    }

    /** Moves to a batch of keys, each of which stands for rows that were {@linkplain #skip skipped}, and has the origin of the first. */
    public void takeKeys(Batch given) {
        take(given, true);
    }

    /** Gives origins to this many rows that it is not to take, and returns the first. */
    public long skip(int count) {
        return origins.take(count);
    }

    private void take(Batch given, boolean withOrigins) {
        moveTo(given);
        bringsOrigins = withOrigins;
        int count = given.count();
        if (count == 0) {
            return;
        }
        form = keyIds.assign(given, columns, ids);
        ownedSoFar = 0;
        int[] owned = picksRows ? pickOwnRows() : given.selection();
        if (rows != owned) {
            rows = owned;
        }
        if (!withOrigins) {
            stage.countOwned(ownedBefore(count));
            firstOrigin = origins.take(count);
            keyIds.noteForm(form, firstOrigin);
            hasRowOrigins = false;
        }
    }

    /** Moves to a batch that has the key's columns, without assigning ids. The caller gives each row's id as it moves to that row. */
    public void wrap(Batch given) {
        moveTo(given);
        // Loading them on demand would have the JIT copy the decoder into every use of a key.
        for (int column : columns) {
            given.column(column);
        }
    }

    @SuppressWarnings("ReferenceEquality") // Storing a reference costs a GC write barrier.
    private void moveTo(Batch given) {
        if (batch != given) {
            batch = given;
        }
        batchNumber++;
    }

    private int[] pickOwnRows() {
        char[] owners = keyIds.owners();
        int count = batch.isDense()
                ? pickKnown(batch.count(), ids, owners, ownRows)
                : pickKnown(batch.selection(), batch.count(), ids, owners, ownRows);
        ownCount = count < 0 ? pickByHash(owners) : count;
        return ownRows;
    }

    /** Returns how many rows it has picked, or -1 if the owner of a key is not known. Ownership is unpredictable, so it takes no branch. */
    private static int pickKnown(int[] selection, int selected, int[] keys, char[] owners, int[] picked) {
        int sum = 0;
        for (int i = 0; i < selected; i++) {
            int row = selection[i];
            picked[sum & (picked.length - 1)] = row;
            sum += owners[keys[row]];
        }
        return sum / KNOWN == selected ? sum % KNOWN : -1;
    }

    /** Likewise for the first n positions. */
    private static int pickKnown(int rows, int[] keys, char[] owners, int[] picked) {
        int sum = 0;
        for (int row = 0; row < rows; row++) {
            picked[sum & (picked.length - 1)] = row;
            sum += owners[keys[row]];
        }
        return sum / KNOWN == rows ? sum % KNOWN : -1;
    }

    /** For a batch with keys whose owners are not known. It returns how many rows it has picked. */
    private int pickByHash(char[] owners) {
        int count = 0;
        for (int i = 0; i < batch.count(); i++) {
            int row = batch.selection()[i];
            int owner = owners[ids[row]];
            if (owner == 0) {
                owner = stage.owns(hashAt(row)) ? KNOWN | OWN : KNOWN;
                owners[ids[row]] = (char) (ids[row] == KeyIds.NONE ? 0 : owner);
            }
            ownRows[count] = row;
            count += owner & OWN;
        }
        return count;
    }

    /** The positions of this worker's rows. */
    public int[] rows() {
        return rows;
    }

    /** How many rows are this worker's. */
    public int count() {
        return ownedBefore(batch.count());
    }

    /** How many of the first n selected rows are this worker's. */
    int ownedBefore(int selected) {
        if (!picksRows || selected == 0) {
            return selected;
        }
        if (selected == batch.count()) {
            return ownCount;
        }
        int row = batch.selection()[selected];
        while (ownedSoFar > 0 && ownRows[ownedSoFar - 1] >= row) {
            ownedSoFar--;
        }
        while (ownedSoFar < ownCount && ownRows[ownedSoFar] < row) {
            ownedSoFar++;
        }
        return ownedSoFar;
    }

    /** The index of one of this worker's rows among {@link #rows}. */
    public int indexOf(int row) {
        return Arrays.binarySearch(rows, 0, count(), row);
    }

    /** Each position's key id. */
    public int[] ids() {
        return ids;
    }

    /** The form of the current batch's keys, as {@link KeyIds#assign} returned it. */
    public long form() {
        return form;
    }

    public long originAt(int row) {
        if (bringsOrigins) {
            return batch.timeline().origin(row);
        }
        if (batch.isDense()) {
            return firstOrigin + row;
        }
        if (!hasRowOrigins) {
            findRowOrigins();
        }
        return rowOrigins[row];
    }

    /** Most batches begin no state, and never need these. */
    private void findRowOrigins() {
        int[] selection = batch.selection();
        for (int i = 0; i < batch.count(); i++) {
            rowOrigins[selection[i]] = firstOrigin + i;
        }
        hasRowOrigins = true;
    }

    /** Puts the origins of a range of rising positions in an array, from an index on. */
    void originsAt(int[] positions, int from, int to, long[] into, int index) {
        if (bringsOrigins || !batch.isDense() || !Batch.areAdjacent(positions, from, to)) {
            for (int i = from; i < to; i++) {
                into[index + i - from] = originAt(positions[i]);
            }
            return;
        }
        long origin = firstOrigin + positions[from];
        for (int i = index; i < index + to - from; i++) {
            into[i] = origin++;
        }
    }

    /** Makes the row at a position the current one. */
    public void turnTo(int row) {
        position = row;
    }

    /** Likewise, in a batch that was only {@linkplain #wrap wrapped}. */
    public void turnTo(int row, int id) {
        position = row;
        ids[row] = id;
    }

    /** Makes the only row of a batch the current one, with no id. */
    public void turnToKey(Batch keyRow) {
        wrap(keyRow);
        turnTo(0, KeyIds.NONE);
    }

    /** Makes a key in state the current one, with no id. */
    public void turnToKey(long storedKey) {
        turnTo(storedPosition, KeyIds.NONE);
        Memory.copyWords(storedKey, keys + (long) storedPosition * keyBytes, keyBytes);
        builtFor[storedPosition] = batchNumber;
        hashedFor[storedPosition] = 0;
    }

    /** Makes a row in state the current one. Its key can be asked for while the row stays where it is. */
    public void turnToStored(long row, int id) {
        turnTo(storedPosition, id);
        storedRow = row;
        builtFor[storedPosition] = 0;
        hashedFor[storedPosition] = 0;
    }

    /** The key id of the current row. */
    public int id() {
        return ids[position];
    }

    public boolean hasId() {
        return id() != KeyIds.NONE;
    }

    /** The address of the key of the current row. It differs from row to row, so ask anew for each. */
    public long key() {
        return keyAt(position);
    }

    public long hash() {
        return hashAt(position);
    }

    /** The hash of the key at a position, which is built if it has not been. */
    long hashAt(int row) {
        if (hashedFor[row] != batchNumber) {
            hashes[row] = KeyHash.of(keyAt(row), keyBytes);
            hashedFor[row] = batchNumber;
        }
        return hashes[row];
    }

    private long keyAt(int row) {
        long key = keys + (long) row * keyBytes;
        if (builtFor[row] != batchNumber) {
            if (row == storedPosition) {
                format.read(storedRow, key);
            } else {
                format.read(batch, row, key);
            }
            builtFor[row] = batchNumber;
        }
        return key;
    }

    /**
     * Builds and hashes the keys at the first n positions of an array, and tells a table that they will be looked up. Short loops
     * overlap their cache misses. It takes room for an address at each index.
     */
    public void prefetch(SlotTable table, long namespace, int[] positions, int count, long[] addresses) {
        keysAt(positions, count, addresses);
        for (int i = 0; i < count; i++) {
            hashAt(positions[i]);
        }
        for (int i = 0; i < count; i++) {
            table.prefetch(hashAt(positions[i]), namespace);
        }
    }

    private void keysAt(int[] positions, int count, long[] addresses) {
        for (int i = 0; i < count; i++) {
            addresses[i] = keys + (long) positions[i] * keyBytes;
            builtFor[positions[i]] = batchNumber;
        }
        format.readAll(batch, positions, addresses, count);
    }

    /** Writes the keys at the first n positions of an array, each to the address at its index. */
    public void writeKeys(int[] positions, int count, long[] addresses) {
        format.readAll(batch, positions, addresses, count);
    }

    /** If the key has columns, and the current batch has them all as text ids: their dictionary. */
    public @Nullable TextDictionary textDictionary() {
        return columns.length > 0 && Long.bitCount(form) == columns.length
                ? column(0).dictionary()
                : null;
    }

    public int columnCount() {
        return columns.length;
    }

    /** One of the key's columns in the current batch. */
    public Vector column(int index) {
        return batch.column(columns[index]);
    }

    /** The hash of a key that is in state. */
    public long hashOf(long storedKey) {
        return KeyHash.of(storedKey, keyBytes);
    }

    public int keyBytes() {
        return keyBytes;
    }

    public KeyFormat format() {
        return format;
    }

    /** Text for a message about the current row, such as " for symbol=TCS". */
    public String describe() {
        return format.describe(key());
    }

    /** Prefetches the slots, of the namespace 0, of this worker's rows that have no hint. It takes room for a position and an address for each. */
    public void prefetchUnknown(SlotTable table, SlotHints hints, int[] unknown, long[] addresses) {
        int count = 0;
        for (int i = 0, owned = count(); i < owned; i++) {
            unknown[count] = rows[i];
            count += hints.unchecked(ids[rows[i]]) == SlotTable.NONE ? 1 : 0;
        }
        if (count > 0) {
            prefetch(table, 0, unknown, count, addresses);
        }
    }
}
