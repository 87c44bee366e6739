package io.millrace.benchmarks.replay;

import io.millrace.benchmarks.rig.Ballast;
import io.millrace.benchmarks.rig.Readings;
import io.millrace.benchmarks.rig.Scratch;
import io.millrace.benchmarks.rig.Trades;
import io.millrace.benchmarks.rig.TrialException;
import io.millrace.benchmarks.rig.TrialJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Runs a live job and two replays of its journal in each round, and prints their rates. Progress goes to stderr. */
public final class Replay {
    private static final long LAP_ROWS = Trades.rowsIn(LiveTrial.WINDOW);
    private static final long DEFAULT_ROWS = 200 * LAP_ROWS;
    private static final long MIN_ROWS = 4 * LAP_ROWS;

    /** More than a journal takes for a row. */
    private static final long ROW_BYTES = 48;

    private static final int ROUNDS = 7;
    private static final double MILLION = 1e6;
    private static final String USAGE = "Usage: jmh-benchmarks/replay [ROWS]\nROWS is at least " + MIN_ROWS
            + "; the default is " + DEFAULT_ROWS + ". There are fewer if their journal might not fit.";
    private static final int EXIT_FAILURE = 1;
    private static final int EXIT_USAGE = 2;

    private final TrialJvm jvm = TrialJvm.with(TrialJvm.MILLRACE_FLAGS);
    private final Readings live = new Readings();
    private final Readings oneWorker = new Readings();
    private final Readings twoWorkers = new Readings();
    private final Path parent;
    private final boolean onTmpfs;
    private final long rows;

    private Replay(Optional<Path> tmpfs, long wantedRows) throws IOException {
        parent = tmpfs.orElse(Scratch.disk());
        onTmpfs = tmpfs.isPresent();
        long roomRows = Files.getFileStore(parent).getUsableSpace() / 2 / ROW_BYTES;
        rows = Math.max(MIN_ROWS, Math.min(wantedRows, roomRows) / LAP_ROWS * LAP_ROWS);
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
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
        try {
            Replay replay = new Replay(Scratch.tmpfs(), rows);
            for (int round = 1; round <= ROUNDS; round++) {
                replay.runRound(round);
            }
            replay.print();
        } catch (TrialException e) {
            System.err.println(e.getMessage());
            System.exit(EXIT_FAILURE);
        }
    }

    private void runRound(int round) throws IOException, InterruptedException {
        try (Scratch run = new Scratch(parent)) {
            if (onTmpfs) {
                Ballast.fillAndDelete(run.path(), rows * ROW_BYTES);
            }
            Outcome written = Outcome.parse(jvm.run("The live run", LiveTrial.class, List.of(run.path(), rows), run));
            note(round, "live", written, live);
            note(round, "replay on one worker", replay(run, 1, written), oneWorker);
            note(round, "replay on two workers", replay(run, 2, written), twoWorkers);
        }
    }

    private Outcome replay(Scratch run, int workers, Outcome written) throws IOException, InterruptedException {
        String title = "The replay with workers(" + workers + ")";
        Outcome replayed = Outcome.parse(jvm.run(title, ReplayTrial.class, List.of(run.path(), workers), run));
        if (replayed.checksum() != written.checksum()) {
            throw new TrialException(title + " gave other bars than the run that wrote the journal.");
        }
        return replayed;
    }

    private static void note(int round, String title, Outcome outcome, Readings readings) {
        double millions = outcome.rowsPerSecond() / MILLION;
        readings.add(millions);
        System.err.printf(
                Locale.ROOT, "Round %d of %d: %s: %.2f million rows a second%n", round, ROUNDS, title, millions);
    }

    private void print() {
        System.out.printf(
                Locale.ROOT,
                "%,d rows of tumbling, journaled on %s, on %d CPUs and Java %s. All checksums are equal.%n"
                        + "Millions of rows a second, net of start-up: the median of %d rounds, with the least and the most.%n%n",
                rows,
                onTmpfs ? "tmpfs" : "disk",
                Runtime.getRuntime().availableProcessors(),
                Runtime.version(),
                ROUNDS);
        System.out.printf(Locale.ROOT, "%-32s %s%n", "Live, on one worker", live.spell(2));
        System.out.printf(Locale.ROOT, "%-32s %s%n", "Replay on one worker", oneWorker.spell(2));
        System.out.printf(Locale.ROOT, "%-32s %s%n", "Replay on two workers", twoWorkers.spell(2));
        System.out.printf(
                Locale.ROOT, "%-32s %.2f%n", "Replay on one worker / live", oneWorker.median() / live.median());
        System.out.printf(
                Locale.ROOT,
                "%-32s %.2f%n",
                "Replay on two workers / on one",
                twoWorkers.median() / oneWorker.median());
    }
}
