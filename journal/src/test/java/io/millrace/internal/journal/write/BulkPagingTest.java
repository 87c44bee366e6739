package io.millrace.internal.journal.write;

import static io.millrace.internal.journal.write.BulkPaging.STRETCH_BYTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BulkPagingTest {
    private static final int BATCH_BYTES = 8192;
    private static final long QUICKLY = 1000;

    /** The stretches that were enlarged, by their number in the first mapping. */
    private final List<Long> enlarged = new ArrayList<>();

    private boolean kernelAgrees = true;
    private long mapping = 0x7000_1000L;
    private long position;
    private long clockNanos;
    private long roomBytes = 1 << 30;

    /** Likewise those that were left. */
    private final List<Long> left = new ArrayList<>();

    /** Where the mapping begins in the file. */
    private long mappedFrom;

    private final BulkPaging paging = new BulkPaging(new BulkPaging.Pager() {
        @Override
        public boolean enlarge(long address) {
            enlarged.add(stretchAt(address));
            return kernelAgrees;
        }

        @Override
        public void leave(long address) {
            left.add(stretchAt(address));
        }
    });

    private static long stretchAt(long address) {
        assertThat((address - 0x7000_1000L) % STRETCH_BYTES).isZero();
        return (address - 0x7000_1000L) / STRETCH_BYTES;
    }

    /** Fills whole stretches, and returns what was said of the last entry. */
    private boolean fill(int stretches, int entryBytes, long nanosPerEntry) {
        boolean seenTo = false;
        for (long end = position + (long) stretches * STRETCH_BYTES; position < end; position += entryBytes) {
            clockNanos += nanosPerEntry;
            paging.whileMapped(mapping + position, position, position - mappedFrom);
            seenTo = paging.note(mapping + position, position, clockNanos, roomBytes);
        }
        return seenTo;
    }

    @Test
    void aWriterThatGetsNoHelpEnlargesEachStretchButTheFirstAsItEntersIt() {
        assertThat(fill(1, BATCH_BYTES, QUICKLY)).isFalse();
        assertThat(fill(3, BATCH_BYTES, QUICKLY)).isTrue();
        assertThat(enlarged).containsExactly(1L, 2L, 3L);
    }

    @Test
    void aHelperTakesTheNextStretchOnceAndSparesTheWriterIt() {
        assertThat(paging.help()).isFalse();
        fill(2, BATCH_BYTES, QUICKLY);
        assertThat(paging.help()).isTrue();
        assertThat(paging.help()).isFalse();
        assertThat(enlarged).containsExactly(1L, 2L);
        fill(2, BATCH_BYTES, QUICKLY);
        assertThat(enlarged).containsExactly(1L, 2L, 3L);
    }

    @Test
    void eachFilledStretchIsLeftOnceIfItLiesInTheWritersMapping() {
        fill(4, BATCH_BYTES, QUICKLY);
        assertThat(left).containsExactly(1L, 2L);
        mappedFrom = position;
        mapping += 100L * STRETCH_BYTES;
        fill(3, BATCH_BYTES, QUICKLY);
        assertThat(left).containsExactly(1L, 2L, 104L, 105L);
    }

    @Test
    void helpInAnEarlierMappingDoesNotCount() {
        fill(2, BATCH_BYTES, QUICKLY);
        paging.help();
        mapping += 100L * STRETCH_BYTES;
        fill(1, BATCH_BYTES, QUICKLY);
        assertThat(enlarged).containsExactly(1L, 2L, 102L);
    }

    @Test
    void singleRowsAndSlowBatchesAndAFullDiskKeepSmallPages() {
        assertThat(fill(3, 128, 1)).isFalse();
        assertThat(fill(3, BATCH_BYTES, 1_000_000)).isFalse();
        roomBytes = 2L * STRETCH_BYTES - 1;
        assertThat(fill(3, BATCH_BYTES, QUICKLY)).isFalse();
        assertThat(paging.help()).isFalse();
        assertThat(enlarged).isEmpty();
    }

    @Test
    void aWriterThatSlowsDownTakesItsOfferBack() {
        fill(1, BATCH_BYTES, QUICKLY);
        assertThat(fill(2, BATCH_BYTES, 1_000_000)).isFalse();
        assertThat(paging.help()).isFalse();
        assertThat(enlarged).containsExactly(1L);
    }

    @Test
    void refusalsThatDoNotComeInARowStopNothing() {
        fill(1, BATCH_BYTES, QUICKLY);
        for (int stretch = 0; stretch < 40; stretch++) {
            kernelAgrees = stretch % BulkPaging.MOST_REFUSALS == 0;
            assertThat(fill(1, BATCH_BYTES, QUICKLY)).isTrue();
        }
        assertThat(enlarged).hasSize(40);
    }

    @Test
    void afterManyRefusalsItRestsAndThenAsksAgain() {
        kernelAgrees = false;
        int stretches = 1 + BulkPaging.MOST_REFUSALS + BulkPaging.RESTING_STRETCHES;
        assertThat(fill(stretches, BATCH_BYTES, QUICKLY)).isFalse();
        assertThat(enlarged).hasSize(BulkPaging.MOST_REFUSALS);
        assertThat(fill(1, BATCH_BYTES, QUICKLY)).isTrue();
        assertThat(enlarged).hasSize(BulkPaging.MOST_REFUSALS + 1).endsWith((long) stretches);
    }
}
