package io.millrace.internal.operator.over;

import io.millrace.internal.plan.Identity;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a sorted partition that a function covers. Each bound is a distance from the current row, negative before it, or null for
 * the partition's edge.
 *
 * @param byValue whether distances are between values of the order's column, and not counts of rows
 */
public record OverFrame(
        boolean byValue,
        @Nullable BigDecimal from,
        @Nullable BigDecimal to) {
    /** Whether it needs to subtract values, and not only to compare them. */
    boolean measuresValues() {
        return byValue && ((from != null && from.signum() != 0) || (to != null && to.signum() != 0));
    }

    Identity identity() {
        return Identity.of("over_frame")
                .with("by_value", byValue)
                .with("from", from == null ? null : from.toPlainString())
                .with("to", to == null ? null : to.toPlainString());
    }
}
