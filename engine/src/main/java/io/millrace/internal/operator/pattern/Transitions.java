package io.millrace.internal.operator.pattern;

import java.util.List;
import java.util.function.Predicate;

/** The state machine of a pattern: which steps a partial match may take next. Sets of steps are words, with a bit for each. Immutable. */
final class Transitions {
    private final PatternStep[] steps;
    /** For each step: itself, and those that are reached by leaving optional ones out. */
    private final long[] reachedFrom;

    private final long relaxed;
    private final long greedy;
    private final long reluctant;

    /** The last step that no match can leave out. */
    private final int lastRequired;

    Transitions(List<PatternStep> pattern) {
        steps = pattern.toArray(PatternStep[]::new);
        reachedFrom = new long[steps.length + 1];

        for (int i = steps.length - 1; i >= 0; i--) {
            reachedFrom[i] = (1L << i) | (steps[i].optional() ? reachedFrom[i + 1] : 0);
        }
        relaxed = stepsThat(PatternStep::relaxed);
        greedy = stepsThat(PatternStep::greedy);
        reluctant = stepsThat(PatternStep::reluctant);
        lastRequired = Long.SIZE - 1 - Long.numberOfLeadingZeros(stepsThat(step -> !step.optional()));
    }

    private long stepsThat(Predicate<PatternStep> test) {
        long found = 0;
        for (int i = 0; i < steps.length; i++) {
            found |= test.test(steps[i]) ? 1L << i : 0;
        }
        return found;
    }

    /** Whether a step is greedy and can take no more rows. */
    boolean isFull(int step, long rows) {
        return isGreedy(step) && rows == steps[step].max();
    }

    boolean isGreedy(int step) {
        return (greedy & (1L << step)) != 0;
    }

    /** Which of some steps is preferred for a row. A reluctant step comes after all that follow it, and any other before them. */
    int preferred(long candidates) {
        long willing = candidates & ~reluctant;
        return willing != 0
                ? Long.numberOfTrailingZeros(willing)
                : Long.SIZE - 1 - Long.numberOfLeadingZeros(candidates);
    }

    /** The steps that may take a match's first row. */
    long atStart() {
        return reachedFrom[0];
    }

    /** The steps that may take the next row, once a step has taken this many. There are none after a complete match. */
    long after(int step, long rows) {
        if (step == lastRequired && rows == steps[step].min()) {
            return 0;
        }
        return (rows < steps[step].max() ? 1L << step : 0) | (rows >= steps[step].min() ? reachedFrom[step + 1] : 0);
    }

    /** The steps that go on waiting when a row is passed over, in a partial match whose last row this step took. */
    long patientAfter(int step) {
        return steps[step].gaps() ? relaxed | (1L << step) : relaxed & ~(1L << step);
    }
}
