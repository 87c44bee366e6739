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
        Preference preference) {
    /** What a step does with a row that a later step could take in its place. */
    public enum Preference {
        /** Both ways are followed, and its own is preferred. */
        EARLIER,
        /** It takes the row, and the other way is not followed. */
        GREEDY,
        /** Both ways are followed, and the other is preferred. */
        RELUCTANT
    }

    /** A set of steps is one word, with a bit for each. */
    public static final int MAX_STEPS = Long.SIZE;

    public static final long UNBOUNDED = Long.MAX_VALUE;

    public PatternStep repeated(long newMin, long newMax) {
        return new PatternStep(name, condition, relaxed, gaps, optional, newMin, newMax, preference);
    }

    public PatternStep madeOptional() {
        return new PatternStep(name, condition, relaxed, gaps, true, min, max, preference);
    }

    public PatternStep withGaps(boolean allowed) {
        return new PatternStep(name, condition, relaxed, allowed, optional, min, max, preference);
    }

    public PatternStep preferring(Preference other) {
        return new PatternStep(name, condition, relaxed, gaps, optional, min, max, other);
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
                .with("greedy", preference == Preference.GREEDY)
                .with("reluctant", preference == Preference.RELUCTANT);
    }
}
