package io.millrace.internal.entry;

/** An entry that has not been sequenced yet, and can write itself where it is to go. */
public interface Draft {
    /** Returns the bytes that it will take, given the ids that the journal has so far. */
    int measure(SymbolTable symbols);

    /** Writes what was last measured. */
    void copyTo(long address, SymbolTable symbols);
}
