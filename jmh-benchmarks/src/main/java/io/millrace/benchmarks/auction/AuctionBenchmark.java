package io.millrace.benchmarks.auction;

import io.millrace.benchmarks.rig.Feed;
import io.millrace.benchmarks.rig.Readings;
import io.millrace.benchmarks.rig.Scratch;
import io.millrace.benchmarks.rig.TrialException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Times each auction query in Flink SQL and in Millrace, in turns, and fails unless they end with the same tables. */
public final class AuctionBenchmark {
    private static final long SEED = 1;
    private static final long LAP_EVENTS = 10 * Feed.BLOCK_ROWS;
    private static final String LINE = "%-17s %-24s %-24s %-20s %s%n";

    private static final FlinkAuctions USUAL = new FlinkAuctions(2, true);

    /** Flink's own classes are compiled during this query, which is not timed. */
    private static final String FIRST_QUERY = "running-totals";

    private AuctionBenchmark() {}

    /** One query's millions of events a second, and their ratios, over the rounds. */
    private record Score(
            AuctionQuery query, FlinkAuctions settings, Readings flink, Readings millrace, Readings ratios) {}

    public static void main(String[] arguments) throws Exception {
        AuctionOptions options;
        try {
            options = AuctionOptions.parse(arguments);
        } catch (IllegalArgumentException e) {
            boolean wantsHelp = List.of(arguments).contains("--help");
            System.err.println(wantsHelp ? AuctionOptions.USAGE : e.getMessage() + "\n" + AuctionOptions.USAGE);
            System.exit(wantsHelp ? 0 : 2);
            return;
        }
        runFlink(USUAL, AuctionQuery.named(FIRST_QUERY), feed(options.span().multipliedBy(2)));
        List<Score> scores = new ArrayList<>();
        for (AuctionQuery query : options.queries()) {
            Score score =
                    new Score(query, fastestSettings(query, options), new Readings(), new Readings(), new Readings());
            for (int round = 1; round <= options.rounds(); round++) {
                measure(score, options, round);
            }
            scores.add(score);
        }
        report(scores, options);
        // Flink may still be stopping its last cluster.
        System.exit(0);
    }

    private static Feed feed(Duration span) {
        return new Feed(LAP_EVENTS, Long.MAX_VALUE, span, span);
    }

    /** One of Flink's runs, and the checksum of its final table. */
    private record Run(FlinkAuctions settings, Feed feed, long checksum) {
        double millionsPerSecond() {
            return feed.timing().rowsPerSecond() / 1e6;
        }
    }

    /** Tries Flink at both parallelisms, and the faster one without mini-batches. Millrace is warmed up too. */
    private static FlinkAuctions fastestSettings(AuctionQuery query, AuctionOptions options) throws Exception {
        Run best = faster(
                runFlink(USUAL, query, feed(options.span())),
                runFlink(new FlinkAuctions(1, true), query, feed(options.span())));
        best = faster(
                best, runFlink(new FlinkAuctions(best.settings().parallelism(), false), query, feed(options.span())));
        runMillrace(query, options, best);
        return best.settings();
    }

    private static Run faster(Run one, Run other) {
        return one.millionsPerSecond() >= other.millionsPerSecond() ? one : other;
    }

    /** Flink runs for a set time, and Millrace then reads the same events. */
    private static void measure(Score score, AuctionOptions options, int round) throws Exception {
        AuctionQuery query = score.query();
        Run run = runFlink(score.settings(), query, feed(options.span()));
        long events = run.feed().rows();
        double millrace = events * 1e3 / runMillrace(query, options, run);
        double flink = run.millionsPerSecond();
        score.flink().add(flink);
        score.millrace().add(millrace);
        score.ratios().add(millrace / flink);
        System.err.printf(
                Locale.ROOT, "Round %d, %s, %,d events: %.2f and %.2f%n", round, query, events, flink, millrace);
    }

    private static Run runFlink(FlinkAuctions settings, AuctionQuery query, Feed feed) throws Exception {
        Collection<ChecksumTable> tables = new ConcurrentLinkedQueue<>();
        FlinkAuctions.Run run = new FlinkAuctions.Run(List.of(query), SEED, feed, same -> {
            ChecksumTable table = new ChecksumTable(query);
            tables.add(table);
            return table;
        });
        // The cluster goes on deleting its files after its job has ended, so the directory is left until the JVM exits.
        settings.run(run, new Scratch(Scratch.disk()).path());
        return new Run(
                settings,
                feed,
                tables.stream().mapToLong(ChecksumTable::checksum).sum());
    }

    /** Returns the nanoseconds that it took. */
    private static long runMillrace(AuctionQuery query, AuctionOptions options, Run flink) throws IOException {
        long events = flink.feed().rows();
        ChecksumTable table = new ChecksumTable(query);
        try (Scratch directory = new Scratch(Scratch.tmpfs().orElse(Scratch.disk()))) {
            long nanos = options.millrace().run(query, SEED, events, table, directory.path());
            if (table.checksum() != flink.checksum()) {
                throw new TrialException("After " + events + " events, " + query
                        + " has another table in Millrace than in Flink. AuctionQueriesTest shows rows that differ.");
            }
            return nanos;
        }
    }

    private static void report(List<Score> scores, AuctionOptions options) throws IOException {
        System.out.printf(
                Locale.ROOT,
                "Millions of events a second on %d processors and Java %s: the median of %s, with the least and the most.%n"
                        + " Millrace takes text %s, and journals to %s.%n%n",
                Runtime.getRuntime().availableProcessors(),
                Runtime.version(),
                options.isQuick() ? "one round" : "three rounds",
                options.millrace().textAsBytes() ? "as bytes" : "by handle",
                Scratch.tmpfs().isPresent() ? "tmpfs" : "disk");
        System.out.printf(LINE, "Query", "Flink SQL", "Millrace", "Ratio", "Flink's fastest settings");
        double logarithms = 0;
        for (Score score : scores) {
            System.out.printf(
                    LINE,
                    score.query(),
                    score.flink().spell(2),
                    score.millrace().spell(2),
                    score.ratios().spell(1),
                    "parallelism " + score.settings().parallelism()
                            + (score.settings().miniBatch() ? ", mini-batches" : ""));
            logarithms += Math.log(score.ratios().median());
        }
        System.out.printf(
                Locale.ROOT,
                "%nThe geometric mean of the ratios is %.2f. All checksums are equal.%n",
                Math.exp(logarithms / scores.size()));
    }
}
