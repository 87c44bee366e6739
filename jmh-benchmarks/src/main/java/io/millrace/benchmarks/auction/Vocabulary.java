package io.millrace.benchmarks.auction;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The values that a text column can have, as UTF-8 from end to end. */
final class Vocabulary {
    final byte[] utf8;
    private final int[] starts;

    /** @param word gives the ASCII word of each index */
    Vocabulary(int size, IntFunction<String> word) {
        StringBuilder all = new StringBuilder();
        starts = new int[size + 1];
        for (int i = 0; i < size; i++) {
            starts[i + 1] = all.append(word.apply(i)).length();
        }
        utf8 = all.toString().getBytes(UTF_8);
    }

    static Vocabulary of(String... words) {
        return new Vocabulary(words.length, index -> words[index]);
    }

    int size() {
        return starts.length - 1;
    }

    int start(long index) {
        return starts[(int) index];
    }

    int end(long index) {
        return starts[(int) index + 1];
    }

    String word(int index) {
        return new String(utf8, start(index), end(index) - start(index), UTF_8);
    }

    int longest() {
        return IntStream.range(0, size()).map(i -> end(i) - start(i)).max().orElseThrow();
    }
}
