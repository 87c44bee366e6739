package io.millrace.internal.operator.collection;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.Arrays;
import java.util.Comparator;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TimeSorterTest {
    private static final int MOST = 3000;

    @Test
    void aRangeIsSortedStablyHoweverItsTimesAreSpread() {
        SplittableRandom random = new SplittableRandom(1);
        TimeSorter sorter = new TimeSorter();
        sorter.growTo(MOST);
        for (int trial = 0; trial < 4000; trial++) {
            long[] given = times(random, 1 + random.nextInt(random.nextInt(10) == 0 ? MOST : 60));
            int from = random.nextInt(Math.min(3, given.length));
            int to = given.length - random.nextInt(2);
            int[] expected = IntStream.range(0, given.length).toArray();
            int[] sorted = IntStream.range(from, to)
                    .boxed()
                    .sorted(Comparator.comparingLong(i -> given[i]))
                    .mapToInt(Integer::intValue)
                    .toArray();
            System.arraycopy(sorted, 0, expected, from, sorted.length);

            long[] times = given.clone();
            int[] items = IntStream.range(0, given.length).toArray();
            sorter.sort(times, items, from, to);

            assertArrayEquals(expected, items);
            assertArrayEquals(Arrays.stream(expected).mapToLong(i -> given[i]).toArray(), times);
        }
    }

    /** Clusters of any width, any distance apart, so that some have ties, some crowd a bucket, and some span all of time. */
    private static long[] times(SplittableRandom random, int count) {
        int apart = random.nextInt(Long.SIZE);
        long[] centres =
                random.longs(1 + random.nextInt(5)).map(draw -> draw >> apart).toArray();
        int width = random.nextInt(Long.SIZE);
        boolean mixesWidths = random.nextInt(4) == 0;
        return random.longs(count)
                .map(draw -> centres[random.nextInt(centres.length)]
                        + (draw >> (mixesWidths ? random.nextInt(Long.SIZE) : width)))
                .toArray();
    }
}
