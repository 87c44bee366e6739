package io.millrace.differential;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.StateBackend;
import java.io.BufferedOutputStream;
import java.io.PrintStream;
import java.util.Locale;

/** Prints the digests of a range of seeds, or one seed's job and transcript. {@code engine/differential} runs it. */
public final class DifferentialMain {
    private static final String USAGE = """
            Usage: DifferentialMain digests FIRST[-LAST] [OPTION...]   a line for each seed: seed, lines, digest
                   DifferentialMain show SEED [OPTION...]              the job, and all that its sinks were given
            Options: --workers N, --batch-rows N (both vary by seed unless given), --backend memory|rocksdb""";

    private DifferentialMain() {}

    public static void main(String[] args) {
        if (args.length < 2 || args.length % 2 != 0 || !args[1].matches("\\d+(-\\d+)?")) {
            throw new IllegalArgumentException(USAGE);
        }
        long first = Long.parseLong(args[1].replaceAll("-.*", ""));
        long last = Long.parseLong(args[1].replaceAll(".*-", ""));
        PrintStream out = new PrintStream(new BufferedOutputStream(System.out), false, UTF_8);
        for (long seed = first; seed <= last; seed++) {
            RunSettings settings = settings(seed, args);
            switch (args[0]) {
                case "digests" -> out.println(seed + " " + digest(seed, settings));
                case "show" -> show(seed, settings, out);
                default -> throw new IllegalArgumentException(USAGE);
            }
            out.flush();
        }
    }

    private static RunSettings settings(long seed, String[] args) {
        RunSettings usual = RunSettings.forSeed(seed);
        int workers = usual.workers();
        int batchRows = usual.batchRows();
        StateBackend backend = usual.backend();
        for (int i = 2; i < args.length; i += 2) {
            switch (args[i]) {
                case "--workers" -> workers = Integer.parseInt(args[i + 1]);
                case "--batch-rows" -> batchRows = Integer.parseInt(args[i + 1]);
                case "--backend" -> backend = StateBackend.valueOf(args[i + 1].toUpperCase(Locale.ROOT));
                default -> throw new IllegalArgumentException(USAGE);
            }
        }
        return new RunSettings(workers, batchRows, backend);
    }

    private static String digest(long seed, RunSettings settings) {
        try {
            return new Scenario(seed).run(settings).digest();
        } catch (RuntimeException e) {
            return "FAILED " + e.toString().replace('\n', ' ');
        }
    }

    private static void show(long seed, RunSettings settings, PrintStream out) {
        Scenario scenario = new Scenario(seed);
        out.println("# seed " + seed + ", " + settings);
        scenario.description().forEach(line -> out.println("# " + line));
        out.flush();
        try {
            scenario.run(settings);
        } finally {
            scenario.transcript().lines().forEach(out::println);
            out.flush();
        }
    }
}
