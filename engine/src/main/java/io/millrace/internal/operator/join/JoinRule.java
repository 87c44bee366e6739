package io.millrace.internal.operator.join;

import io.millrace.extension.RowFilter;
import io.millrace.internal.time.Nanos;
import org.jspecify.annotations.Nullable;

/** Which right rows go with a left row of their key. */
public sealed interface JoinRule {
    /** Its words in messages and in a job's description. */
    String describe();

    /** Whether a right row of the left row's own time is left out. */
    default boolean isStrict() {
        return this instanceof AsOf asOf && asOf.strict();
    }

    /** The newest right row, which with a tolerance of {@link Long#MAX_VALUE} may be of any age. */
    record AsOf(boolean strict, long toleranceNanos) implements JoinRule {
        @Override
        public String describe() {
            return "as-of join" + (strict ? " strictly before" : "")
                    + (toleranceNanos == Long.MAX_VALUE ? "" : " within " + Nanos.formatSpan(toleranceNanos));
        }
    }

    /** The newest right row, unless a bool column says that it is a deletion. */
    record Table(@Nullable String deletedWhen) implements JoinRule {
        @Override
        public String describe() {
            return "table join" + (deletedWhen == null ? "" : " deleting when " + deletedWhen);
        }
    }

    /** All right rows from {@code lowNanos} to {@code highNanos} after the left row, whose results pass the condition. */
    record Interval(
            long lowNanos,
            long highNanos,
            boolean outer,
            @Nullable RowFilter condition) implements JoinRule {
        @Override
        public String describe() {
            return (outer ? "left outer " : "") + "interval join from " + Nanos.formatSpan(lowNanos) + " to "
                    + Nanos.formatSpan(highNanos);
        }
    }
}
