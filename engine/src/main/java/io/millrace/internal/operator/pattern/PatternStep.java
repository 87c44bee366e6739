package io.millrace.internal.operator.pattern;

import io.millrace.extension.RowCondition;
import io.millrace.internal.plan.Identity;

/**
 * One step of a pattern, which takes from {@code min} to {@code max} rows, or none if it is optional.
 *
 * @param relaxed whether other rows may come before its first
 * @param gaps whether other rows may come between its own
 */
public record PatternStep(
        String name,
        RowCondition condition,
        boolean relaxed,
        boolean gaps,
        boolean optional,
        long min,
        long max,
        Appetite appetite) {

    /** What a step does with a row that a later step could take too. */
    public enum Appetite {
        /** Both ways are followed, and the one in which it takes the row is preferred. */
        USUAL,
        /** Both ways are followed, and the one in which it leaves the row is preferred. */
        RELUCTANT,
        /** It never leaves the row. */
        GREEDY
    }

    /** A set of steps is one word, with a bit for each. */
    public static final int MAX_STEPS = Long.SIZE;

    public static final long UNBOUNDED = Long.MAX_VALUE;

    public PatternStep repeated(long newMin, long newMax) {
        return new PatternStep(name, condition, relaxed, gaps, optional, newMin, newMax, appetite);
    }

    public PatternStep madeOptional() {
        return new PatternStep(name, condition, relaxed, gaps, true, min, max, appetite);
    }

    public PatternStep withGaps(boolean allowed) {
        return new PatternStep(name, condition, relaxed, allowed, optional, min, max, appetite);
    }

    public PatternStep with(Appetite other) {
        return new PatternStep(name, condition, relaxed, gaps, optional, min, max, other);
    }

    public boolean greedy() {
        return appetite == Appetite.GREEDY;
    }

    boolean reluctant() {
        return appetite == Appetite.RELUCTANT;
    }

    /** Whether it may take more rows in one match than in another. */
    public boolean varies() {
        return optional || min != max;
    }

    Identity identity() {
        Identity repetition = Identity.of("repetition")
                .with("min", min)
                .with("max", max == UNBOUNDED ? null : max)
                .with("gaps", gaps);
        return Identity.of("step")
                .with("name", name)
                .with("relaxed", relaxed)
                .with("repetition", max == 1 ? null : repetition)
                .with("optional", optional)
                .with("greedy", greedy())
                .with("reluctant", reluctant());
    }
}
