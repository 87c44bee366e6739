package io.millrace.sql.query;

import io.millrace.row.ColumnType;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a query that SQL cannot express: how its windows treat late rows, how long its state lives, and the types of its
 * quotients and products. It is immutable: each setting returns a changed copy, and throws {@link IllegalArgumentException} for a value out
 * of range. A query refuses a lateness, an early interval or a time to live that it has no use for.
 *
 * <pre>{@code
 * QuerySettings.defaults().allowedLateness(ofSeconds(30)).early(ofSeconds(1));
 * }</pre>
 */
public final class QuerySettings {
    private static final QuerySettings DEFAULTS =
            new QuerySettings(Duration.ZERO, null, null, OptionalInt.empty(), false, false);

    private final Duration allowedLateness;
    private final @Nullable Duration early;
    private final @Nullable Duration stateTtl;
    private final OptionalInt quotientDecimals;
    private final boolean fixedScaleProducts;
    private final boolean epochWeeks;

    private QuerySettings(
            Duration lateness,
            @Nullable Duration early,
            @Nullable Duration ttl,
            OptionalInt decimals,
            boolean fixed,
            boolean epochWeeks) {
        this.allowedLateness = lateness;
        this.early = early;
        this.stateTtl = ttl;
        this.quotientDecimals = decimals;
        this.fixedScaleProducts = fixed;
        this.epochWeeks = epochWeeks;
    }

    /** No lateness, no early results, state that never expires, and quotients that are doubles. */
    public static QuerySettings defaults() {
        return DEFAULTS;
    }

    /** Keeps windows for this long after they have closed, so that a late row updates their result. */
    public QuerySettings allowedLateness(Duration lateness) {
        if (lateness.isNegative()) {
            throw new IllegalArgumentException("Allowed lateness cannot be negative, and this is " + lateness + ".");
        }
        return new QuerySettings(lateness, early, stateTtl, quotientDecimals, fixedScaleProducts, epochWeeks);
    }

    /** How long windows are kept after they have closed. */
    public Duration allowedLateness() {
        return allowedLateness;
    }

    /** Also gives the results of open windows, at this interval of the journal clock. */
    public QuerySettings early(Duration interval) {
        requirePositive("time between early results", interval);
        return new QuerySettings(allowedLateness, interval, stateTtl, quotientDecimals, fixedScaleProducts, epochWeeks);
    }

    /** The time between early results, if they are given. */
    public Optional<Duration> early() {
        return Optional.ofNullable(early);
    }

    /** Lets a key's state expire this long, in event time, after it was last written, where it would otherwise be kept for ever. */
    public QuerySettings stateTtl(Duration ttl) {
        requirePositive("time to live of state", ttl);
        return new QuerySettings(allowedLateness, early, ttl, quotientDecimals, fixedScaleProducts, epochWeeks);
    }

    /** How long the state of a key lives, if it expires. */
    public Optional<Duration> stateTtl() {
        return Optional.ofNullable(stateTtl);
    }

    /** Makes {@code AVG}, and each quotient of exact numbers other than two integers, a decimal rounded half-even to 0 to 38 places. */
    public QuerySettings quotientDecimals(int decimals) {
        if (decimals < 0 || decimals > ColumnType.MAX_DIGITS) {
            throw new IllegalArgumentException(
                    "A quotient can have 0 to " + ColumnType.MAX_DIGITS + " decimals, and not " + decimals + ".");
        }
        return new QuerySettings(
                allowedLateness, early, stateTtl, OptionalInt.of(decimals), fixedScaleProducts, epochWeeks);
    }

    /** The decimals of quotients, unless they are doubles. */
    public OptionalInt quotientDecimals() {
        return quotientDecimals;
    }

    /**
     * Gives each product of decimals the sum of their scales, however few digits that leaves before the point. Otherwise one with 18
     * decimals or more that might not fit is a {@link ColumnType#DECFLOAT}.
     */
    public QuerySettings fixedScaleProducts() {
        return new QuerySettings(allowedLateness, early, stateTtl, quotientDecimals, true, epochWeeks);
    }

    /** Whether products keep a fixed scale. */
    public boolean hasFixedScaleProducts() {
        return fixedScaleProducts;
    }

    /** Makes a window's {@code WEEK} a span of seven days, counted from the epoch. Such weeks start on Thursday, and not on Monday. */
    public QuerySettings epochWeeks() {
        return new QuerySettings(allowedLateness, early, stateTtl, quotientDecimals, fixedScaleProducts, true);
    }

    /** Whether the weeks of windows are counted from the epoch. */
    public boolean hasEpochWeeks() {
        return epochWeeks;
    }

    private static void requirePositive(String what, Duration span) {
        if (span.isNegative() || span.isZero()) {
            throw new IllegalArgumentException("The " + what + " must be more than zero, and this is " + span + ".");
        }
    }
}
