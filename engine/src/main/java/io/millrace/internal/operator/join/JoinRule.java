package io.millrace.internal.operator.join;

import io.millrace.extension.RowFilter;
import io.millrace.internal.plan.Identity;
import io.millrace.internal.time.Nanos;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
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

    /** When a join of {@link Pairs} gives its results. */
    enum Timing {
        /** A row with no partner waits until none can come. */
        INTERVAL,
        /** Left rows wait until the right input has ended. */
        LOOKUP,
        /** Nothing waits, and what turns out wrong is retracted. */
        ALL
    }

    /** What a join of {@link Pairs} gives. */
    enum Gives {
        INNER,
        LEFT_OUTER,
        RIGHT_OUTER,
        FULL_OUTER,
        /** Each left row that has a partner, once. */
        SEMI,
        /** Each left row once, with whether it has a partner. */
        EXISTS;

        boolean pairs() {
            return this != SEMI && this != EXISTS;
        }

        boolean leftAlone() {
            return this == LEFT_OUTER || this == FULL_OUTER || this == EXISTS;
        }

        boolean rightAlone() {
            return this == RIGHT_OUTER || this == FULL_OUTER;
        }
    }

    /**
     * All right rows from {@code lowNanos} to {@code highNanos} after the left row, whose results pass the condition.
     *
     * @param flag the column that {@link Gives#EXISTS} adds
     */
    record Pairs(
            Timing timing,
            long lowNanos,
            long highNanos,
            Gives gives,
            @Nullable String flag,
            @Nullable RowFilter condition)
            implements JoinRule {
        /** Those of an inner join with no bounds. */
        public static Pairs of(Timing timing) {
            return new Pairs(timing, -Long.MAX_VALUE, Long.MAX_VALUE, Gives.INNER, null, null);
        }

        public Pairs within(long low, long high) {
            return new Pairs(timing, low, high, gives, flag, condition);
        }

        public Pairs giving(Gives what, @Nullable String column) {
            return new Pairs(timing, lowNanos, highNanos, what, column, condition);
        }

        public Pairs where(RowFilter test) {
            return new Pairs(timing, lowNanos, highNanos, gives, flag, test);
        }

        boolean isBounded() {
            return timing == Timing.INTERVAL || lowNanos != -Long.MAX_VALUE || highNanos != Long.MAX_VALUE;
        }

        @Override
        public Identity identity() {
            return Identity.of(timing.name().toLowerCase(Locale.ROOT))
                    .with("low", isBounded() ? Duration.ofNanos(lowNanos) : null)
                    .with("high", isBounded() ? Duration.ofNanos(highNanos) : null)
                    .with("outer", gives == Gives.LEFT_OUTER)
                    .with("right_outer", gives == Gives.RIGHT_OUTER)
                    .with("full_outer", gives == Gives.FULL_OUTER)
                    .with("semi", gives == Gives.SEMI)
                    .with("exists", flag);
        }
    }
}
