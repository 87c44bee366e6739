package io.millrace.differential;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Seeded choices. They are the same on every JDK, since {@link Random} specifies its algorithm. */
final class Dice {
    private final Random random;

    Dice(long seed) {
        random = new Random(mix(seed));
    }

    /** Spreads the bits of a number, so that neighbours give unrelated results. */
    static long mix(long value) {
        long mixed = (value + 1) * 0x9E3779B97F4A7C15L;
        mixed = (mixed ^ (mixed >>> 32)) * 0xD6E8FEB86659FD93L;
        return mixed ^ (mixed >>> 32);
    }

    long anyLong() {
        return random.nextLong();
    }

    /** A number from 0 up to, but not including, the bound. */
    long below(long bound) {
        return Math.floorMod(random.nextLong() >> 8, bound);
    }

    /** A number from {@code least} to {@code most}, both included. */
    int between(int least, int most) {
        return least + random.nextInt(most - least + 1);
    }

    /** A number from 1 to {@code most}, where each order of magnitude is about as likely as any other. */
    int magnitude(long most) {
        return (int) StrictMath.pow((double) Math.max(1, most) + 1, random.nextDouble());
    }

    boolean percent(int chance) {
        return random.nextInt(100) < chance;
    }

    int oneOf(int... choices) {
        return choices[random.nextInt(choices.length)];
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    <T> List<T> shuffled(List<T> items) {
        List<T> copy = new ArrayList<>(items);
        Collections.shuffle(copy, random);
        return copy;
    }
}
