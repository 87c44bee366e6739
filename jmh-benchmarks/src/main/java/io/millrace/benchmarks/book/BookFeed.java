package io.millrace.benchmarks.book;

import java.util.SplittableRandom;

/**
 * Seeded messages for 16 books, as arrays. It first fills each side to about a number of levels. Half of the later messages fall on the best ten levels, and the
 * others anywhere. A book by order has two or three orders at a level.
 */
final class BookFeed {
    static final int SYMBOLS = 16;
    static final int DEPTH = 5;

    // Indexes into the spellings.
    static final int ADD = 0;
    static final int MODIFY = 1;
    static final int CANCEL = 2;
    static final int BID = 0;

    private static final long MID_PRICE = 5_000_0000;
    private static final long TICK = 100;
    private static final int PLACES_IN_A_LEVEL = 4;

    final boolean byOrder;
    final int count;
    final long[] times;
    final int[] symbols;
    final int[] actions;
    final int[] sides;
    final long[] prices;
    final long[] sizes;
    final long[] ids;

    private final SplittableRandom random = new SplittableRandom(1);

    // A place is a level, or the room for one order at a level. It is empty while its size is 0.
    private final long[] placeSizes;
    private final long[] placeIds;

    BookFeed(boolean byOrder, int levels, int count) {
        this.byOrder = byOrder;
        this.count = count;
        times = new long[count];
        symbols = new int[count];
        actions = new int[count];
        sides = new int[count];
        prices = new long[count];
        sizes = new long[count];
        ids = new long[count];
        // A feed by level keeps four of five prices filled.
        int range = byOrder ? levels : levels * 5 / 4;
        int perLevel = byOrder ? PLACES_IN_A_LEVEL : 1;
        int ladders = 2 * SYMBOLS;
        placeSizes = new long[ladders * range * perLevel];
        placeIds = new long[placeSizes.length];
        for (int i = 0; i < count; i++) {
            int distance = random.nextInt(random.nextBoolean() ? 10 : range);
            int place = i < placeSizes.length
                    ? i
                    : (distance * perLevel + random.nextInt(perLevel)) * ladders + random.nextInt(ladders);
            times[i] = i * 1000L;
            symbols[i] = place % SYMBOLS;
            sides[i] = place / SYMBOLS % 2;
            prices[i] = MID_PRICE + (sides[i] == BID ? -TICK : TICK) * (1 + place / ladders / perLevel);
            if (byOrder) {
                changeOrder(i, place);
            } else {
                sizes[i] = placeSizes[place] = placeSizes[place] > 0 && random.nextInt(4) == 0 ? 0 : anySize();
            }
        }
    }

    /** An order that is there is cancelled three times in five, and otherwise halved or given a new size. */
    private void changeOrder(int i, int place) {
        long size = placeSizes[place];
        int choice = random.nextInt(5);
        if (size == 0) {
            placeIds[place] = i;
        }
        if (size == 0 || choice == 0) {
            actions[i] = size == 0 ? ADD : MODIFY;
            sizes[i] = placeSizes[place] = anySize();
        } else {
            actions[i] = CANCEL;
            sizes[i] = choice == 1 ? (size + 1) / 2 : size;
            placeSizes[place] -= sizes[i];
        }
        ids[i] = placeIds[place];
    }

    private long anySize() {
        return 1L + random.nextInt(1000);
    }
}
