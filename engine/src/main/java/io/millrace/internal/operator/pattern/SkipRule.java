package io.millrace.internal.operator.pattern;

import io.millrace.internal.plan.Identity;
import java.util.Locale;

/**
 * Where the search goes on after a match, in a pattern whose matches are given in the order of their first rows.
 *
 * @param step the step that the target names, or -1
 */
public record SkipRule(Target target, int step) {
    public enum Target {
        PAST_LAST_ROW,
        NEXT_ROW,
        FIRST_OF_STEP,
        LAST_OF_STEP
    }

    /** Whether the target moves to a row that a step takes as its nth. */
    boolean movesTo(int taker, long nth) {
        return target == Target.PAST_LAST_ROW
                || (taker == step && (target == Target.LAST_OF_STEP || (target == Target.FIRST_OF_STEP && nth == 1)));
    }

    Identity identity() {
        return Identity.of("skip")
                .with("to", target.name().toLowerCase(Locale.ROOT))
                .with("step", step);
    }
}
