package io.millrace.internal.operator.pattern;

import io.millrace.extension.RowCondition;

/**
 * One step of a pattern, which takes from {@code min} to {@code max} rows, or none if it is optional.
 *
 * @param relaxed whether other rows may come before its first
 * @param gaps whether other rows may come between its own
 */
public record PatternStep(
        String name, RowCondition condition, boolean relaxed, boolean gaps, boolean optional, long min, long max) {
    /** A set of steps is one word, with a bit for each. */
    public static final int MAX_STEPS = Long.SIZE;

    public static final long UNBOUNDED = Long.MAX_VALUE;

    public PatternStep repeated(long newMin, long newMax) {
        return new PatternStep(name, condition, relaxed, gaps, optional, newMin, newMax);
    }

    public PatternStep madeOptional() {
        return new PatternStep(name, condition, relaxed, gaps, true, min, max);
    }

    public PatternStep withGaps(boolean allowed) {
        return new PatternStep(name, condition, relaxed, allowed, optional, min, max);
    }

    String describe() {
        String repetition = max == 1
                ? ""
                : " " + min + " to " + (max == UNBOUNDED ? "any" : max) + " times" + (gaps ? " with gaps" : "");
        return (relaxed ? "followed by '" : "next '") + name + "'" + repetition + (optional ? " or not at all" : "");
    }
}
