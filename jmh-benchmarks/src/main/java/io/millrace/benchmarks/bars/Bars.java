package io.millrace.benchmarks.bars;

import io.millrace.benchmarks.rig.Readings;
import io.millrace.benchmarks.rig.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Runs whole processes in turns, prints their times, and fails if Millrace's bars are not DuckDB's. */
public final class Bars {
    private static final long DEFAULT_ROWS = 20_000_000;
    private static final long MIN_ROWS = 1_000_000;

    /** So few that their time is that of starting. */
    private static final long TINY_ROWS = 100;

    private static final int ROUNDS = 3;
    private static final String USAGE = "Usage: jmh-benchmarks/bars [ROWS]\nROWS is at least " + MIN_ROWS
            + "; the default is " + DEFAULT_ROWS + ".";
    private static final int EXIT_FAILURE = 1;
    private static final int EXIT_USAGE = 2;

    private final Commands commands;
    private final Path ours;
    private final Path theirs;

    private Bars(Scratch scratch) {
        commands = new Commands(Path.of(System.getProperty("millrace.launcher", "./millrace")), scratch);
        ours = scratch.path().resolve("millrace.csv");
        theirs = scratch.path().resolve("duckdb.csv");
    }

    public static void main(String[] arguments) throws InterruptedException {
        if (List.of(arguments).contains("--help")) {
            System.out.println(USAGE);
            return;
        }
        long rows = arguments.length == 0
                ? DEFAULT_ROWS
                : arguments[0].matches("\\d{1,11}") ? Long.parseLong(arguments[0]) : 0;
        if (arguments.length > 1 || rows < MIN_ROWS) {
            System.err.println(USAGE);
            System.exit(EXIT_USAGE);
        }
        try (Scratch scratch = new Scratch(Scratch.disk())) {
            new Bars(scratch).run(rows);
        } catch (IOException e) {
            System.err.println(e.getMessage());
            System.exit(EXIT_FAILURE);
        }
    }

    private void run(long rows) throws IOException, InterruptedException {
        Path tiny = commands.generate(TINY_ROWS);
        Path tenth = commands.generate(rows / 10);
        Path whole = commands.generate(rows);
        // Not timed: it brings DuckDB's files into the page cache, where generating has put Millrace's.
        commands.duckDb(tiny, theirs);
        System.out.printf(
                Locale.ROOT,
                "%,d rows, %,d MB, %d processors, Java %s.%n",
                rows,
                Files.size(whole) / 1_000_000,
                Runtime.getRuntime().availableProcessors(),
                Runtime.version());
        System.out.printf(
                Locale.ROOT, "Each figure is the median of %d rounds, with the least and the most.%n%n", ROUNDS);
        race(whole);
        scale(tiny, tenth, whole);
    }

    private void race(Path trades) throws IOException, InterruptedException {
        Readings millrace = new Readings();
        Readings duckDb = new Readings();
        Readings query = new Readings();
        for (int round = 0; round < ROUNDS; round++) {
            millrace.add(commands.bars(trades, ours).seconds());
            duckDb.add(commands.duckDb(trades, theirs).seconds());
            query.add(commands.duckDbQuerySeconds());
        }
        System.out.printf(Locale.ROOT, "Both give the same %,d bars.%n", SameBars.count(ours, theirs));
        System.out.printf(Locale.ROOT, "%-32s %s s%n", "Millrace, whole process", millrace.spell(2));
        System.out.printf(Locale.ROOT, "%-32s %s s%n", "DuckDB, whole process", duckDb.spell(2));
        System.out.printf(Locale.ROOT, "%-32s %s s%n", "DuckDB, its query alone", query.spell(2));
        System.out.printf(
                Locale.ROOT,
                "Millrace / DuckDB: %.2f; against its query alone: %.2f%n%n",
                millrace.median() / duckDb.median(),
                millrace.median() / query.median());
    }

    private void scale(Path tiny, Path tenth, Path whole) throws IOException, InterruptedException {
        Size start = new Size(tiny);
        Size small = new Size(tenth);
        Size large = new Size(whole);
        List<Size> sizes = List.of(start, small, large);
        for (int round = 0; round < ROUNDS; round++) {
            for (Size size : sizes) {
                Cost cost = commands.streamedBars(size.trades(), ours);
                size.seconds().add(cost.seconds());
                size.peakMib().add(cost.peakMib());
            }
        }
        System.out.printf(
                Locale.ROOT, "With --out-of-order, it gives the same %,d bars.%n", SameBars.count(ours, theirs));
        for (Size size : sizes) {
            System.out.printf(
                    Locale.ROOT,
                    "%-32s %s s, at most %s MiB resident%n",
                    size.trades().getFileName(),
                    size.seconds().spell(2),
                    size.peakMib().spell(0));
        }
        double startSeconds = start.seconds().median();
        System.out.printf(
                Locale.ROOT,
                "Time at ten times the rows / ten: %.2f; net of starting: %.2f. Memory at ten times the rows: %.2f%n",
                large.seconds().median() / small.seconds().median() / 10,
                (large.seconds().median() - startSeconds) / (small.seconds().median() - startSeconds) / 10,
                large.peakMib().median() / small.peakMib().median());
    }

    private record Size(Path trades, Readings seconds, Readings peakMib) {
        Size(Path trades) {
            this(trades, new Readings(), new Readings());
        }
    }
}
