package io.millrace;

import io.millrace.internal.operator.pattern.SkipRule;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where the search goes on after a match, as in SQL's {@code AFTER MATCH SKIP}. The attempts that began before that row are dropped.
 * If a step that is named took no row, or only the match's first, the search goes on at the match's second row.
 *
 * @see RowPattern#afterMatch
 */
public final class AfterMatch {
    final SkipRule.Target target;
    final @Nullable String step;

    private AfterMatch(SkipRule.Target target, @Nullable String step) {
        this.target = target;
        this.step = step;
    }

    /** At the row after the match's last, so that no two matches share a row. */
    public static AfterMatch skipPastLastRow() {
        return new AfterMatch(SkipRule.Target.PAST_LAST_ROW, null);
    }

    /** At the row after the match's first, so that every attempt may give a match. */
    public static AfterMatch skipToNextRow() {
        return new AfterMatch(SkipRule.Target.NEXT_ROW, null);
    }

    /** At the first row that a step took. */
    public static AfterMatch skipToFirst(String step) {
        return new AfterMatch(SkipRule.Target.FIRST_OF_STEP, Objects.requireNonNull(step, "step"));
    }

    /** At the last row that a step took. */
    public static AfterMatch skipToLast(String step) {
        return new AfterMatch(SkipRule.Target.LAST_OF_STEP, Objects.requireNonNull(step, "step"));
    }
}
