package io.millrace.differential;

import java.time.Duration;
import java.time.Instant;

/**
 * What all sources of a scenario have in common. Spans of time are chosen in steps, so that they suit the input.
 *
 * @param rows about how many rows all sources give together
 * @param keys how many different symbols and accounts there are
 * @param stepNanos the mean time between two rows
 * @param grainNanos what event times are multiples of; a coarse grain makes many of them equal
 * @param roundRows the most rows that are sent before the clock moves
 */
record InputShape(int rows, int keys, boolean skewed, long startNanos, long stepNanos, long grainNanos, int roundRows) {
    /** Ten minutes before the clocks of New York go forward. */
    private static final long BEFORE_CLOCK_CHANGE =
            Instant.parse("2026-03-08T06:50:00Z").getEpochSecond() * 1_000_000_000;

    static InputShape random(Dice dice) {
        int size = dice.between(0, 99);
        int rows = size < 12
                ? dice.magnitude(40)
                : size < 72
                        ? dice.between(100, 1000)
                        : size < 93 ? dice.between(2000, 6000) : dice.between(12_000, 40_000);
        boolean large = rows >= 2000;
        int keys = large && dice.percent(45) ? dice.between(1500, 6000) : dice.magnitude(large ? 300 : 40);
        long step = dice.oneOf(1, 1000, 1_000_000, 7_000_000, 50_000_000, 1_000_000_000);
        long start = dice.percent(15) ? -step * (rows / 2) : BEFORE_CLOCK_CHANGE;
        long grain = dice.percent(25) ? 1 : step * dice.oneOf(1, 1, 4, 16);
        int round = large && dice.percent(70) ? rows / 2 : dice.oneOf(4, 20, 60, 200);
        return new InputShape(rows, keys, dice.percent(40), start, step, grain, round);
    }

    Duration steps(long count) {
        return Duration.ofNanos(count * stepNanos);
    }

    int nextKey(Dice dice) {
        return skewed ? dice.magnitude(keys) - 1 : dice.between(0, keys - 1);
    }
}
