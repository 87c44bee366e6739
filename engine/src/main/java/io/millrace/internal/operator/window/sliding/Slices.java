package io.millrace.internal.operator.window.sliding;

/**
 * A flyweight over the slices of one key of a sliding window, in the order of their starts. Each has two states: that of its own
 * rows, and its <em>suffix</em>, which {@link SliceStacks} keeps.
 */
sealed interface Slices permits SliceRing, SliceSlots {
    int size();

    long start(int place);

    /** How many slices start before a time. It is quickest where that is none or one. */
    int countBefore(long time);

    /** The same, and quickest where that is nearly all. */
    default int countBeforeRecent(long time) {
        return countBefore(time);
    }

    /** For reading only. */
    long state(int place);

    /** For reading only. */
    long suffix(int place);

    /** Marks a slice as changed, so that both its states may be written. */
    void change(int place);

    /** Adds a slice that has seen no row. */
    void insert(int place, long start);

    void removeOldest();
}
