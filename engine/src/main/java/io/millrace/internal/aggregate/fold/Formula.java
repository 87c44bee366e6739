package io.millrace.internal.aggregate.fold;

/** What an aggregate computes. Its {@code toString} is how messages speak of it. */
public interface Formula {
    /**
     * Claims the state that the aggregate needs, and says how its result is read from that.
     *
     * @throws IllegalArgumentException if it does not suit the plan's input
     */
    BoundFormula bind(StatePlan plan);

    /** Whether a filled window has 0 for it. */
    default boolean isZeroWhenEmpty() {
        return false;
    }

    /**
     * The same, of each different value of its columns once.
     *
     * @throws IllegalArgumentException if that has no meaning
     */
    default Formula distinct() {
        throw new IllegalArgumentException("The aggregate " + this + " cannot be made distinct.");
    }
}
