package io.millrace.benchmarks.book;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BookBenchmarkTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theContendersGiveTheSameResults(boolean byOrder) {
        BookFeed feed = new BookFeed(byOrder, 100, 30_000);
        long expected = TreeMapBook.run(feed).checksum();

        assertThat(MillraceBook.run(feed).checksum()).isEqualTo(expected).isNotZero();
        if (!byOrder) {
            assertThat(SortedMapBook.run(feed).checksum()).isEqualTo(expected);
        }
    }
}
