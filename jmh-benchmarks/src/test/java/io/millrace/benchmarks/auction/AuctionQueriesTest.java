package io.millrace.benchmarks.auction;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.benchmarks.rig.Feed;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each auction query must end with the same table in Millrace and in Flink SQL, where all run as one job. */
class AuctionQueriesTest {
    private static final long SEED = Long.getLong("millrace.seed", 1);
    private static final long EVENTS = 30_000;
    private static final Map<AuctionQuery, ListedTable> FLINK = new ConcurrentHashMap<>();

    @BeforeAll
    static void runFlink(@TempDir Path directory) throws Exception {
        Feed feed = new Feed(EVENTS / 3, EVENTS, Duration.ZERO, Duration.ZERO);
        new FlinkAuctions(1, false)
                .run(
                        new FlinkAuctions.Run(
                                AuctionQuery.all(),
                                SEED,
                                feed,
                                query -> FLINK.computeIfAbsent(query, ListedTable::new)),
                        directory);
        assertThat(feed.rows()).isEqualTo(EVENTS);
    }

    @ParameterizedTest
    @MethodSource("io.millrace.benchmarks.auction.AuctionQuery#all")
    void endsWithFlinksTable(AuctionQuery query, @TempDir Path directory) {
        ListedTable flink = FLINK.get(query);
        ListedTable millrace = new ListedTable(query);

        assertThat(flink.rows()).as("%s in Flink", query).hasSizeGreaterThan(10);
        new MillraceAuctions(/* textAsBytes= */ true).run(query, SEED, EVENTS, millrace, directory);

        assertThat(millrace.someNotIn(flink))
                .as("%s: rows of Millrace alone, and not %s", query, flink.someNotIn(millrace))
                .isEmpty();
        assertThat(flink.someNotIn(millrace))
                .as("%s: rows of Flink alone", query)
                .isEmpty();
        assertThat(millrace.checksums.checksum())
                .as("%s: checksum", query)
                .isEqualTo(flink.checksums.checksum())
                .isNotZero();
    }

    /** Applies results to a table in the plainest way, and passes them on to the benchmark's checksum. */
    private static final class ListedTable implements ResultTable {
        final ChecksumTable checksums;
        private final AuctionQuery query;
        private final Map<List<Long>, List<Long>> byKey = new HashMap<>();
        private final Map<List<Long>, Long> copies = new HashMap<>();

        ListedTable(AuctionQuery query) {
            this.query = query;
            checksums = new ChecksumTable(query);
        }

        @Override
        public void accept(long[][] columns, boolean[] isRetraction, int count) {
            checksums.accept(columns, isRetraction, count);
            for (int i = 0; i < count; i++) {
                int index = i;
                apply(Stream.of(columns).map(column -> column[index]).toList(), isRetraction[i]);
            }
        }

        private void apply(List<Long> row, boolean isRetraction) {
            if (query.isCounted()) {
                add(row.subList(0, row.size() - 1), row.get(row.size() - 1));
            } else if (query.keyColumns() == 0) {
                add(row, isRetraction ? -1 : 1);
            } else {
                List<Long> key = row.subList(0, query.keyColumns());
                List<Long> replaced = isRetraction ? byKey.remove(key) : byKey.put(key, row);
                if (replaced != null) {
                    add(replaced, -1);
                }
                if (!isRetraction) {
                    add(row, 1);
                }
            }
        }

        private void add(List<Long> row, long count) {
            copies.merge(row, count, (before, more) -> before + more == 0 ? null : before + more);
        }

        /** Each row, with how often the table has it. */
        Set<Map.Entry<List<Long>, Long>> rows() {
            return copies.entrySet();
        }

        List<String> someNotIn(ListedTable other) {
            return rows().stream()
                    .filter(row -> !other.rows().contains(row))
                    .map(Object::toString)
                    .sorted()
                    .limit(3)
                    .toList();
        }
    }
}
