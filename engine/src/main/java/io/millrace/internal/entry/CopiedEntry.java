package io.millrace.internal.entry;

/** A journaled entry that is sent again as part of another sequence, in which sources and lanes have other numbers. One thread uses it. */
public final class CopiedEntry implements PendingEntry {
    private Entry entry = new Entry();
    private int source;
    private int lane;
    private boolean hasRows;
    private boolean idsAreNew;

    /** Has the next copy that can do so tell readers to forget all ids, as at the start of another journal. */
    public void forgetIds() {
        idsAreNew = true;
    }

    /** Copies an entry. Unless {@code withRows}, it keeps only the definitions and rejects of packed rows. */
    public CopiedEntry of(Entry original, int newSource, int newLane, boolean withRows) {
        entry = original;
        source = newSource;
        lane = newLane;
        hasRows = withRows || !original.isPacked();
        return this;
    }

    @Override
    public int measure(SymbolTable symbols) {
        return entry.bytes();
    }

    @Override
    public void copyTo(long address, SymbolTable symbols) {
        int flags = entry.flags();
        if (idsAreNew && entry.isPacked()) {
            flags |= Entry.NEW_IDS_FLAG;
            idsAreNew = false;
        }
        entry.copyTo(address);
        Entry.putHeader(
                address, entry.type(), flags, source, lane, hasRows ? entry.rowCount() : 0, entry.rejectBytes());
    }
}
