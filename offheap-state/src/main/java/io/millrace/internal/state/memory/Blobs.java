package io.millrace.internal.state.memory;

/**
 * Stores byte ranges that can grow, for state whose width is not fixed. A <em>handle</em> is the address of one word, usually inside
 * a slot's value, that names a blob; a word of zero is an empty blob. One thread uses an instance.
 */
public interface Blobs {
    /** The address of a blob's bytes, valid until it is next resized. */
    long address(long handle);

    /** The length that a blob was last given. */
    int length(long handle);

    /**
     * Sets a blob's length, keeping its bytes and zeroing new ones, and returns its address. Growth takes amortised
     * constant time a byte, and a length of 0 frees the blob.
     */
    long resize(long handle, int bytes);
}
