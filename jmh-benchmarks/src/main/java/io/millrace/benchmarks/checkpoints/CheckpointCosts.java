package io.millrace.benchmarks.checkpoints;

import io.millrace.Checkpoint;
import io.millrace.benchmarks.millrace.TradeWriter;
import io.millrace.benchmarks.rig.Scratch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;

/** Builds a state of a given size on disk, changes 1% of its keys several times, and then restores it several times. */
public final class CheckpointCosts {
    private static final int DEFAULT_MIB = 1024;
    private static final int MAX_MIB = 65_536;
    private static final String USAGE =
            "Usage: jmh-benchmarks/checkpoints [--pauses] [MIB]\nMIB is the size of a full snapshot, from 1 to "
                    + MAX_MIB + "; the default is " + DEFAULT_MIB
                    + ".\n--pauses measures the gaps in results during full checkpoints, while rows keep coming.";
    private static final int EXIT_USAGE = 2;

    private static final int CHANGES = 9;
    private static final int RESTORES = 5;
    private static final int PAUSE_ROUNDS = 3;
    private static final int WARM_UP_KEYS = 200_000;
    private static final int READ_BUFFER_BYTES = 256 << 10;

    private CheckpointCosts() {}

    public static void main(String[] given) throws IOException {
        boolean pauses = given.length > 0 && given[0].equals("--pauses");
        String[] arguments = Arrays.copyOfRange(given, pauses ? 1 : 0, given.length);
        if (List.of(arguments).contains("--help")) {
            System.out.println(USAGE);
            return;
        }
        int mib = arguments.length == 0
                ? DEFAULT_MIB
                : arguments[0].matches("\\d{1,5}") ? Integer.parseInt(arguments[0]) : 0;
        if (arguments.length > 1 || mib < 1 || mib > MAX_MIB) {
            System.err.println(USAGE);
            System.exit(EXIT_USAGE);
        }
        // The warm-up also tells how many keys make the size that was asked for.
        Costs warmUp = measure(WARM_UP_KEYS, Scratch.disk());
        double bytesPerKey = (double) warmUp.full().writtenBytes() / WARM_UP_KEYS;
        int keys = (int) Math.ceil(((long) mib << 20) / bytesPerKey);
        if (pauses) {
            printPauses(keys);
            return;
        }
        Costs costs = measure(keys, Scratch.disk());
        System.out.printf(
                Locale.ROOT,
                "%,d keys on one worker, on %d CPUs and Java %s. %d changes of 1%% of the keys; %d restores from the page"
                        + " cache.%n%n%s",
                costs.keys(),
                Runtime.getRuntime().availableProcessors(),
                Runtime.version(),
                CHANGES,
                RESTORES,
                costs.table());
    }

    private static void printPauses(int keys) throws IOException {
        System.out.println(CheckpointPauses.Round.HEADINGS);
        for (int workers : new int[] {1, 0}) {
            new CheckpointPauses().measure(WARM_UP_KEYS, workers, PAUSE_ROUNDS, Scratch.disk());
            new CheckpointPauses()
                    .measure(keys, workers, PAUSE_ROUNDS, Scratch.disk())
                    .forEach(round -> System.out.println(round.line(workers)));
        }
    }

    static Costs measure(int keys, Path parent) throws IOException {
        try (Scratch scratch = new Scratch(parent)) {
            Checkpoint full;
            List<Checkpoint> incremental = new ArrayList<>();
            try (OpenBars bars = new OpenBars(scratch.path(), keys)) {
                TradeWriter writer = bars.writer();
                bars.fill(writer);
                full = bars.checkpoint();
                SplittableRandom random = new SplittableRandom(1);
                for (int i = 0; i < CHANGES; i++) {
                    bars.change(writer, random);
                    incremental.add(bars.checkpoint());
                }
            }
            List<Duration> restores = new ArrayList<>();
            List<Duration> reads = new ArrayList<>();
            for (int i = 1; i <= RESTORES; i++) {
                reads.add(readSnapshots(scratch.path().resolve("checkpoints")));
                long startNanos = System.nanoTime();
                try (OpenBars bars = new OpenBars(scratch.path(), keys)) {
                    restores.add(Duration.ofNanos(System.nanoTime() - startNanos));
                    if (i == RESTORES) {
                        bars.finishAndCheck();
                    }
                }
            }
            return new Costs(keys, full, incremental, restores, reads);
        }
    }

    /** Reads every snapshot into one small buffer, and does nothing with it. */
    private static Duration readSnapshots(Path checkpoints) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocateDirect(READ_BUFFER_BYTES);
        long startNanos = System.nanoTime();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(checkpoints, "*.snapshot")) {
            for (Path file : files) {
                try (FileChannel channel = FileChannel.open(file)) {
                    while (channel.read(buffer) >= 0) {
                        buffer.clear();
                    }
                }
            }
        }
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }
}
