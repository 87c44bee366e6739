package io.millrace.internal.operator.join;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.time.Nanos;

/**
 * Stores the rows of one side of a {@link PairJoin}. It is a cursor, which walks the <em>entries</em> of one key.
 *
 * <pre>
 * | time | place | arrival | twice the number of its partners, plus 1 if its results are those of a paired row | row |
 * </pre>
 */
abstract sealed class HeldRows permits SortedRows, ChainedRows, LoggedRows {
    /** The time of rows that have none, such as those of a global window. They are within any bounds. */
    static final long TIMELESS = Nanos.END - 1;

    static final int PLACE = 8;
    static final int ARRIVAL = 16;
    static final int STATUS = 24;
    static final int ROW = 32;

    /** Over RocksDB, a walk lets the caches settle after this many entries. */
    private static final int STRIDE = 256;

    final OperatorContext context;
    final RowLayout layout;
    final RowCodec codec;
    private final boolean isTiered;
    private int steps;

    // The key and the times of the current walk.
    KeyExtractor extractor;
    long from;
    long to;

    HeldRows(OperatorContext context, KeyExtractor extractor) {
        this.context = context;
        this.extractor = extractor;
        layout = extractor.format().layout();
        codec = new RowCodec(layout);
        isTiered = context.stage().tier() != null;
    }

    static long time(long entry) {
        return Memory.getLong(entry);
    }

    static long place(long entry) {
        return Memory.getLong(entry + PLACE);
    }

    static long row(long entry) {
        return entry + ROW;
    }

    static long partners(long entry) {
        return Memory.getLong(entry + STATUS) >> 1;
    }

    /** Whether its results say that it has a partner. In the middle of a change, it may have just lost its last. */
    static boolean isPaired(long entry) {
        return (Memory.getLong(entry + STATUS) & 1) != 0;
    }

    static void setStatus(long entry, long partners, boolean paired) {
        Memory.putLong(entry + STATUS, partners << 1 | (paired ? 1 : 0));
    }

    static void setHead(long entry, long time, long place, long arrival) {
        Memory.putLong(entry, time);
        Memory.putLong(entry + PLACE, place);
        Memory.putLong(entry + ARRIVAL, arrival);
    }

    /** Adds a row of a batch, which an extractor is on. It may put off reading the batch until {@link #complete}. */
    abstract void add(KeyExtractor key, Batch batch, int row, long time, long place, long arrival, long partners);

    /** Sets the status and the row of a new entry. */
    final void fill(long entry, Batch batch, int row, long partners) {
        setStatus(entry, partners, partners > 0);
        codec.store(batch, row, row(entry));
    }

    /** Called after each batch. */
    void complete() {}

    /** Moves the rows that it caches into its tables. */
    void spill() {}

    /** Begins a walk over the entries from one time to another, of the key that an extractor is on, and returns whether there are any. */
    @SuppressWarnings("ReferenceEquality") // Storing a reference costs a GC write barrier.
    final boolean first(KeyExtractor key, long earliest, long latest) {
        if (extractor != key) {
            extractor = key;
        }
        from = earliest;
        to = latest;
        return begin();
    }

    abstract boolean begin();

    /** Called before the keys of the batch that an extractor is on are added or looked up. */
    void prepare(KeyExtractor rowsKeys) {}

    /** Moves to the walk's next entry, and returns whether there is one. The caller must hold no other slot's address. */
    abstract boolean next();

    /** The entry that the cursor is on, for reading only. */
    abstract long entry();

    /** Likewise, counted as changed. */
    abstract long change();

    /** Frees the rows up to a time, though it may keep some longer. */
    abstract void free(long latest);

    /** Counts a step, and says whether the caches are to settle now. */
    final boolean isTimeToSettle() {
        return isTiered && ++steps % STRIDE == 0;
    }

    /** Shows the rows of the key that an extractor is on. */
    final void show(KeyExtractor key, String part, StateInspector.Findings findings) {
        for (boolean more = first(key, Nanos.BEGINNING, Nanos.END); more; more = next()) {
            findings.add(part, layout, row(entry()));
        }
    }
}
