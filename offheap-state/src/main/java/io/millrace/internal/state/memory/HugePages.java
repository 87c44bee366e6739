package io.millrace.internal.state.memory;

/** Asks the operating system for huge pages, which spare a large table most of its TLB misses. */
@FunctionalInterface
public interface HugePages {
    /** The size of one. */
    int BYTES = 2 << 20;

    /** Asks for nothing. */
    HugePages NONE = (address, bytes) -> {};

    /** Asks for them in an aligned range that is about to be filled. The system is free to refuse. */
    void askFor(long address, long bytes);
}
