package io.millrace.internal.entry;

import org.jspecify.annotations.Nullable;

/** A journal entry that has not been sequenced yet, and can write itself into a slot of the ring. */
public interface PendingEntry {
    /** Returns the bytes that it will take, given the ids that the journal has so far. */
    int measure(SymbolTable symbols);

    /** Its rows' event times by position, if it has rows with such a column. */
    default long @Nullable [] eventTimes() {
        return null;
    }

    /** Writes what was last measured. */
    void copyTo(long address, SymbolTable symbols);
}
