package io.millrace.benchmarks.auction;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * A query of {@code queries.sql}. There each follows a line such as {@code -- name: ttl key=2}, with these options.
 *
 * @param needsTtl {@code ttl}: Millrace needs a time to live for its state
 * @param batchesUpdates {@code early}: Millrace gives changed groups at an interval, as Flink's mini-batches do
 * @param keyColumns {@code key=N}: a result replaces the one with the same first N columns. With 0, results are only
 *     added and retracted
 * @param isCounted {@code counted}: the last column counts all bids in windows of processing time. Those differ from
 *     run to run, so a result stands for that many rows of its other columns
 * @param isTimed unless {@code untimed}, which marks another spelling of a kind of query that is timed already
 */
record AuctionQuery(
        String name,
        String sql,
        boolean needsTtl,
        boolean batchesUpdates,
        int keyColumns,
        boolean isCounted,
        boolean isTimed) {
    /** The longest that either engine holds an update back. */
    static final Duration UPDATE_INTERVAL = Duration.ofSeconds(1);

    private static final String KEY = "key=";

    static List<AuctionQuery> all() {
        try (InputStream in = requireNonNull(AuctionQuery.class.getResourceAsStream("queries.sql"))) {
            return Stream.of(new String(in.readAllBytes(), UTF_8).split("\\R\\R", -1))
                    .map(AuctionQuery::parse)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static AuctionQuery parse(String entry) {
        String[] parts = entry.split("\\R", 2);
        List<String> words = List.of(parts[0].split(":? ", -1));
        int keyColumns = words.stream()
                .filter(word -> word.startsWith(KEY))
                .mapToInt(word -> Integer.parseInt(word.substring(KEY.length())))
                .sum();
        return new AuctionQuery(
                words.get(1),
                parts[1],
                words.contains("ttl"),
                words.contains("early"),
                keyColumns,
                words.contains("counted"),
                !words.contains("untimed"));
    }

    @Override
    public String toString() {
        return name;
    }

    static AuctionQuery named(String name) {
        return all().stream()
                .filter(query -> query.name.equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "There is no query or option '" + name + "'. The queries are " + all() + "."));
    }
}
