package io.millrace.internal.operator.join;

import io.millrace.extension.RowFilter;
import io.millrace.internal.plan.Identity;
import io.millrace.internal.time.Nanos;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rule by which a join matches a left row with right rows of the same key. */
public sealed interface JoinRule {
    Identity identity();

    /** Whether a right row of the left row's own time is left out. */
    default boolean isStrict() {
        return this instanceof AsOf asOf && asOf.strict();
    }

    /** The bool column that makes a right row a deletion, if there is one. */
    default @Nullable String deletedWhen() {
        return null;
    }

    /** What goes after the names of the right's columns, for each set of them in a result. */
    default List<String> suffixes() {
        return List.of("");
    }

    /** Where an as-of join looks, from the time that it seeks. */
    enum Direction {
        BACKWARD,
        FORWARD,
        NEAREST
    }

    /**
     * For each offset, the closest right row to the left row's time plus that offset.
     *
     * @param toleranceNanos how far away it may be, which with {@link Long#MAX_VALUE} is any distance
     * @param namesOffsets whether each set of right columns is named after its offset
     */
    record AsOf(Direction direction, boolean strict, long toleranceNanos, List<Long> offsetsNanos, boolean namesOffsets)
            implements JoinRule {
        public static final AsOf DEFAULT = new AsOf(Direction.BACKWARD, false, Long.MAX_VALUE, List.of(0L), false);

        public AsOf looking(Direction where, boolean strictly) {
            return new AsOf(where, strictly, toleranceNanos, offsetsNanos, namesOffsets);
        }

        public AsOf within(long nanos) {
            return new AsOf(direction, strict, nanos, offsetsNanos, namesOffsets);
        }

        public AsOf at(List<Long> nanos, boolean named) {
            return new AsOf(direction, strict, toleranceNanos, nanos, named);
        }

        boolean hasOffsets() {
            return !offsetsNanos.equals(DEFAULT.offsetsNanos);
        }

        @Override
        public List<String> suffixes() {
            return offsetsNanos.stream()
                    .map(nanos -> namesOffsets ? (nanos < 0 ? "_minus_" : "_") + Nanos.formatSpan(Math.abs(nanos)) : "")
                    .toList();
        }

        @Override
        public Identity identity() {
            String kind = switch (direction) {
                case BACKWARD -> "as_of";
                case FORWARD -> "as_of_forward";
                case NEAREST -> "as_of_nearest";
            };
            return Identity.of(kind)
                    .with("strict", strict)
                    .withSpan("tolerance", toleranceNanos, Long.MAX_VALUE)
                    .with(
                            "offsets",
                            hasOffsets()
                                    ? offsetsNanos.stream()
                                            .map(Duration::ofNanos)
                                            .toList()
                                    : null);
        }
    }

    /** The last right row to have arrived, unless a bool column says that it is a deletion. */
    record Latest(@Nullable String deletedWhen) implements JoinRule {
        @Override
        public Identity identity() {
            return Identity.of("latest").with("deleted_when", deletedWhen);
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
