package io.millrace.internal.operator.collection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.millrace.internal.state.memory.Arena;
import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.MemoryBudget;
import io.millrace.internal.state.memory.NativeBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TimeIndexTest {
    private final Arena arena = new Arena(MemoryBudget.unlimited().account("test"));
    private final Blobs blobs = new Blobs(arena);
    private final NativeBuffer word = new NativeBuffer(MemoryBudget.unlimited().account("handle"), Long.BYTES);
    private final long handle = word.address();
    private final TimeIndex index = new TimeIndex(blobs);

    @BeforeEach
    void wrap() {
        index.wrap(handle);
    }

    @AfterEach
    void free() {
        arena.close();
        word.close();
    }

    private byte[] stored() {
        byte[] bytes = new byte[blobs.length(handle)];
        Memory.copy(blobs.address(handle), bytes, 0, bytes.length);
        return bytes;
    }

    private static int countBefore(List<long[]> model, long time) {
        return ~Collections.binarySearch(model, new long[] {time}, (entry, sought) -> entry[0] < sought[0] ? -1 : 1);
    }

    /** It grows to three levels and shrinks to nothing, several times, with many equal times in some rounds. */
    @Test
    void itHoldsWhatASortedListWould() {
        SplittableRandom random = new SplittableRandom(1);
        List<long[]> model = new ArrayList<>();
        for (int round = 0; round < 8; round++) {
            int span = round % 2 == 0 ? 1_000_000 : 300;
            for (int target : new int[] {round < 4 ? 12_000 : 900, 0}) {
                boolean grows = target > 0;
                while (model.size() != target) {
                    boolean atAnEnd = random.nextInt(4) < round % 4;
                    if (model.isEmpty() || random.nextInt(4) > 0 == grows) {
                        long time =
                                atAnEnd && !model.isEmpty() ? model.get(model.size() - 1)[0] + 1 : random.nextInt(span);
                        int place = countBefore(model, time + random.nextInt(2));
                        model.add(place, new long[] {time, random.nextLong()});
                        index.insert(place, time, model.get(place)[1]);
                    } else {
                        int place = atAnEnd ? 0 : random.nextInt(model.size());
                        model.remove(place);
                        index.remove(place);
                    }
                    if (model.size() > 2) {
                        changeAndCompareOne(model, random);
                    }
                }
                assertEquals(model.size(), index.size());
                for (int i = 0; i < model.size(); i++) {
                    assertArrayEquals(model.get(i), new long[] {index.time(i), index.tag(i)});
                }
            }
        }
    }

    private void changeAndCompareOne(List<long[]> model, SplittableRandom random) {
        int place = 1 + random.nextInt(model.size() - 2);
        long time = random.nextLong(model.get(place - 1)[0], model.get(place + 1)[0] + 1);
        model.get(place)[0] = time;
        index.set(place, time, model.get(place)[1]);
        if (random.nextBoolean()) {
            index.wrap(handle);
        }
        int other = random.nextInt(model.size());
        long sought = model.get(other)[0] + random.nextInt(-1, 2);
        assertEquals(countBefore(model, sought), index.countBefore(sought));
        assertArrayEquals(model.get(other), new long[] {index.time(other), index.tag(other)});
    }

    @Test
    void aChangeInTheMiddleRewritesFewBytesHoweverManyTimesThereAre() {
        SplittableRandom random = new SplittableRandom(2);
        int count = 50_000;
        for (int i = 0; i < count; i++) {
            long time = random.nextLong();
            index.insert(index.countBefore(time), time, time);
        }
        assertThat(blobs.length(handle)).isLessThan(2 * count * TimeIndex.ENTRY_BYTES);
        for (int trial = 0; trial < 20; trial++) {
            byte[] before = stored();
            long time = random.nextLong() / 2;
            if (trial % 2 == 0) {
                index.insert(index.countBefore(time), time, time);
            } else {
                index.remove(index.countBefore(time));
            }
            byte[] after = stored();
            assertThat(IntStream.range(0, before.length)
                            .filter(i -> before[i] != after[i])
                            .count())
                    .isLessThan(4096);
        }
    }

    @Test
    void aTreeCanBeCopiedToAnotherAddressAsASnapshotDoes() {
        for (int i = 0; i < 2000; i++) {
            long time = i * 7919L % 2000;
            index.insert(index.countBefore(time), time, -time);
        }
        byte[] bytes = stored();
        Memory.zero(blobs.address(handle), bytes.length);
        // The old block is left to the arena, so that the new one is elsewhere.
        Memory.putLong(handle, 0);
        Memory.copy(bytes, 0, blobs.resize(handle, bytes.length), bytes.length);
        index.wrap(handle);
        for (int i = 0; i < 2000; i++) {
            assertEquals(-i, index.tag(index.countBefore(i)));
        }
    }
}
