package io.millrace.internal.operator.join;

import io.millrace.extension.RowFilter;
import io.millrace.internal.plan.Identity;
import org.jspecify.annotations.Nullable;

/** The rule by which a join matches a left row with right rows of the same key. */
public sealed interface JoinRule {
    Identity identity();

    /** Whether a right row of the left row's own time is left out. */
    default boolean isStrict() {
        return this instanceof AsOf asOf && asOf.strict();
    }

    /** The newest right row, which with a tolerance of {@link Long#MAX_VALUE} may be of any age. */
    record AsOf(boolean strict, long toleranceNanos) implements JoinRule {
        @Override
        public Identity identity() {
            return Identity.of("as_of").with("strict", strict).withSpan("tolerance", toleranceNanos, Long.MAX_VALUE);
        }
    }

    /** The newest right row, unless a bool column says that it is a deletion. */
    record Table(@Nullable String deletedWhen) implements JoinRule {
        @Override
        public Identity identity() {
            return Identity.of("table").with("deleted_when", deletedWhen);
        }
    }

    /** All right rows from {@code lowNanos} to {@code highNanos} after the left row, whose results pass the condition. */
    record Interval(
            long lowNanos,
            long highNanos,
            boolean outer,
            @Nullable RowFilter condition) implements JoinRule {
        @Override
        public Identity identity() {
            return Identity.of("interval")
                    .withSpan("low", lowNanos)
                    .withSpan("high", highNanos)
                    .with("outer", outer);
        }
    }
}
