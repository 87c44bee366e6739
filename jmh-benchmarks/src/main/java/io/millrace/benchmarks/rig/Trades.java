package io.millrace.benchmarks.rig;

import java.time.Duration;

/**
 * An endless, seeded series of trades. Any row follows from its number alone, so threads share no state:
 *
 * <pre>
 * long draw = trades.draw(row);
 * use(Trades.timeNanos(row, draw), trades.key(draw), Trades.price(draw), Trades.size(draw));
 * </pre>
 *
 * No two rows have the same time, so open and close do not depend on how parallel sources interleave.
 *
 * @param keys how many symbols trade
 * @param skewed whether some trade far more often than others; see {@link #withSkewedKeys}
 */
public record Trades(long seed, int keys, boolean skewed) {
    /** 2026-01-05T00:00:00Z. */
    public static final long START_NANOS = 1_767_571_200_000_000_000L;

    /** Event time moves by this much a row: 10,000 rows a second. */
    public static final long STEP_NANOS = 100_000;

    /** A row's time is ahead of its place in the series by fewer steps than this. */
    public static final int DISORDER_ROWS = 500;

    public static final Duration OUT_OF_ORDER = Duration.ofNanos(DISORDER_ROWS * STEP_NANOS);

    /** The decimals of price and size. */
    public static final int SCALE = 4;

    private static final long DEFAULT_SEED = 1;
    private static final long GOLDEN_RATIO = 0x9E37_79B9_7F4A_7C15L;
    private static final long LOWEST_PRICE = 100_0000;
    private static final long PRICE_TICK = 25;
    static final long SIZE_LOT = 100;

    public Trades {
        if (keys < 1) {
            throw new IllegalArgumentException("Trades need at least one key, not " + keys + ".");
        }
        if (skewed && Integer.bitCount(keys + 1) != 1) {
            throw new IllegalArgumentException(
                    "The number of skewed keys must be one less than a power of two, such as 1023, not " + keys + ".");
        }
    }

    /** Keys that all trade equally often. {@link Symbols} spells them. */
    public static Trades withKeys(int keys) {
        return new Trades(DEFAULT_SEED, keys, false);
    }

    /**
     * Keys that follow Zipf's law in steps: key 0, keys 1 and 2, keys 3 to 6 and so on form groups, and each group trades
     * equally often. Of 1,023 keys, the busiest has a tenth of the rows. {@link MixedSymbols} spells them.
     */
    public static Trades withSkewedKeys(int keys) {
        return new Trades(DEFAULT_SEED, keys, true);
    }

    /** How many rows span this much event time. */
    public static long rowsIn(Duration span) {
        return span.toNanos() / STEP_NANOS;
    }

    /** A row's random bits: from the top, 32 for the key, 10 for the price, 10 for the size and 12 for the time. */
    public long draw(long row) {
        return Bits.mix(seed + row * GOLDEN_RATIO);
    }

    /** From 0 to {@code keys - 1}. */
    public int key(long draw) {
        return skewed ? skewedKey(draw) : (int) (((draw >>> 32) * keys) >>> 32);
    }

    /** The whole part of a random number picks the group, and its 32 bits of fraction pick the key in the group. */
    private int skewedKey(long draw) {
        long number = (draw >>> 32) * Integer.bitCount(keys);
        int group = (int) (number >>> 32);
        return (1 << group) - 1 + (int) ((number & 0xFFFF_FFFFL) >>> (32 - group));
    }

    /** Unscaled. */
    public static long price(long draw) {
        return LOWEST_PRICE + ((draw >>> 22) & 0x3FF) * PRICE_TICK;
    }

    /** Unscaled, and never 0. */
    public static long size(long draw) {
        return (((draw >>> 12) & 0x3FF) + 1) * SIZE_LOT;
    }

    /** Neither this row nor any after it has an earlier time. */
    public static long earliestNanos(long row) {
        return START_NANOS + row * STEP_NANOS;
    }

    public static long timeNanos(long row, long draw) {
        long stepsAhead = ((draw & 0xFFF) * DISORDER_ROWS) >>> 12;
        // Rows that land on one step are ahead by different amounts, so the last term tells them apart.
        return earliestNanos(row + stepsAhead) + stepsAhead;
    }
}
