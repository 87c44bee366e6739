package io.millrace.internal.state.table;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.internal.state.LeakCheck;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.MemoryBudget;
import io.millrace.internal.state.memory.NativeBuffer;
import io.millrace.internal.state.memory.SlotHeader;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(LeakCheck.class)
class KeyHashTest {
    private static final int SAMPLES = 100 * KeyHash.GROUPS;

    private final NativeBuffer key = new NativeBuffer(MemoryBudget.unlimited().account("key"), 64);

    @AfterEach
    void free() {
        key.close();
    }

    @ParameterizedTest
    @CsvSource({
        "'', 0, ef1f89f7fac3f601, 956",
        "'', 8, 75e12d6ec8083461, 471",
        "'TCS', 8, f620a27f770a00ea, 984",
        "'TCS', 16, b4ead03685fc729e, 723",
        "'BTC-USD', 24, ec95b25192982c32, 946",
        "'a key that runs to the fifth word', 40, 09547f326f04981c, 37"
    })
    void versionOneNeverChanges(String text, int keyBytes, String hex, int group) {
        long hash = hashOfText(text, keyBytes);
        assertThat(KeyHash.VERSION).isEqualTo(1);
        assertThat(hash).isEqualTo(Long.parseUnsignedLong(hex, 16));
        assertThat(KeyHash.group(hash)).isEqualTo(group);
    }

    @Test
    void symbolsAndSmallIntegersSpreadEvenlyOverGroups() {
        assertEven(i -> KeyHash.group(hashOfText("S" + i, 16)));
        assertEven(i -> KeyHash.group(hashOfText("NSE:EQ:X" + Integer.toString(i, 36), 24)));
        assertEven(i -> KeyHash.group(hashOfWords(i)));
        assertEven(i -> KeyHash.group(hashOfWords((long) i << 44)));
        assertEven(i -> KeyHash.group(hashOfWords(i % 320, i / 320)));
    }

    @Test
    void keysOfOneGroupSpreadEvenlyOverSegmentsAndPlaces() {
        IntToLongFunction tag = i -> SlotIndex.tag(hashOfWords(i) >>> 10, 60_000_000_000L);
        assertEven(i -> tag.applyAsLong(i) >>> SlotHeader.FLAG_BITS);
        assertEven(i -> tag.applyAsLong(i) >>> 22);
    }

    @Test
    void windowsOfOneKeySpreadEvenlyOverSegmentsAndPlaces() {
        IntToLongFunction tag = i -> SlotIndex.tag(hashOfWords(7), i * 60_000_000_000L);
        assertEven(i -> tag.applyAsLong(i) >>> SlotHeader.FLAG_BITS);
        assertEven(i -> tag.applyAsLong(i) >>> 22);
    }

    @Test
    void eachBitOfAKeyFlipsEachBitOfTheHashAboutHalfTheTime() {
        Random random = new Random(5);
        for (int bit = 0; bit < 3 * Long.SIZE; bit++) {
            int[] flips = new int[Long.SIZE];
            for (int trial = 0; trial < 1000; trial++) {
                long[] words = {random.nextInt(1 << 20), 0, 0};
                long before = hashOfWords(words);
                words[bit / Long.SIZE] ^= 1L << (bit % Long.SIZE);
                long changed = before ^ hashOfWords(words);
                Arrays.setAll(flips, i -> flips[i] + (int) ((changed >>> i) & 1));
            }
            assertThat(Arrays.stream(flips)).allMatch(count -> count > 400 && count < 600);
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {0, -1, Long.MIN_VALUE, 0x243F6A8885A308D3L, 0x9E3779B97F4A7C15L, 0xBB67AE8584CAA73BL})
    void noWordWipesOutTheOthers(long word) {
        Set<Long> hashes = new HashSet<>();
        for (int i = 1; i <= 1000; i++) {
            hashes.add(hashOfWords(word, i));
            hashes.add(hashOfWords(i, word));
        }
        assertThat(hashes).hasSize(2000);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 7, 1024})
    void workersOwnEvenSharesOfWholeGroups(int workers) {
        int[] groups = new int[workers];
        for (long group = 0; group < KeyHash.GROUPS; group++) {
            int owner = KeyHash.owner(group << 54, workers);
            assertThat(KeyHash.owner((group << 54) | (-1L >>> 10), workers)).isEqualTo(owner);
            groups[owner]++;
        }
        int least = KeyHash.GROUPS / workers;
        assertThat(Arrays.stream(groups)).allMatch(count -> count == least || count == least + 1);
    }

    /** A chi-squared test of the low ten bits: chance gives 1,023, with a standard deviation of 45. */
    private static void assertEven(IntToLongFunction sample) {
        int[] counts = new int[1024];
        IntStream.range(0, SAMPLES).forEach(i -> counts[(int) (sample.applyAsLong(i) & 1023)]++);
        double expected = SAMPLES / 1024.0;
        double chiSquared = Arrays.stream(counts)
                .mapToDouble(n -> (n - expected) * (n - expected) / expected)
                .sum();
        assertThat(chiSquared).isLessThan(1250);
    }

    private long hashOfText(String text, int keyBytes) {
        Memory.copy(Arrays.copyOf(text.getBytes(US_ASCII), keyBytes), 0, key.address(), keyBytes);
        return KeyHash.of(key.address(), keyBytes);
    }

    private long hashOfWords(long... words) {
        for (int i = 0; i < words.length; i++) {
            Memory.putLong(key.address() + (long) i * Long.BYTES, words[i]);
        }
        return KeyHash.of(key.address(), words.length * Long.BYTES);
    }
}
