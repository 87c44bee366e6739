package io.millrace.benchmarks.bars;

import io.millrace.benchmarks.rig.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Times whole runs of the {@code bars} command over history. Each part prints its figures. */
public final class Bars {
    /** So few that their time is that of starting. */
    static final long TINY_ROWS = 100;

    static final int ROUNDS = 5;

    private static final long DEFAULT_ROWS = 20_000_000;
    private static final long MIN_ROWS = 1_000_000;
    private static final List<String> PARTS = List.of("duckdb", "growth", "range");
    private static final String USAGE = "Usage: jmh-benchmarks/bars [ROWS] [duckdb] [growth] [range]\nROWS is at least "
            + MIN_ROWS + "; the default is " + DEFAULT_ROWS + ", and all three parts.";
    private static final int EXIT_FAILURE = 1;
    private static final int EXIT_USAGE = 2;

    private Bars() {}

    public static void main(String[] arguments) throws InterruptedException {
        if (List.of(arguments).contains("--help")) {
            System.out.println(USAGE);
            return;
        }
        boolean hasRows = arguments.length > 0 && arguments[0].matches("\\d{1,11}");
        long rows = hasRows ? Long.parseLong(arguments[0]) : DEFAULT_ROWS;
        List<String> asked = Stream.of(arguments).skip(hasRows ? 1 : 0).toList();
        if (rows < MIN_ROWS || !PARTS.containsAll(asked)) {
            System.err.println(USAGE);
            System.exit(EXIT_USAGE);
        }
        System.out.printf(
                Locale.ROOT,
                "%,d rows, %d processors, Java %s. Each figure is the median of %d rounds, with the least and the most.%n",
                rows,
                Runtime.getRuntime().availableProcessors(),
                Runtime.version(),
                ROUNDS);
        for (String part : asked.isEmpty() ? PARTS : asked) {
            System.out.println();
            try (Scratch scratch = new Scratch(Scratch.disk())) {
                Commands commands =
                        new Commands(Path.of(System.getProperty("millrace.launcher", "./millrace")), scratch);
                switch (part) {
                    case "duckdb" -> new DuckDbRace(commands).run(rows);
                    case "growth" -> new Growth(commands).run(rows);
                    default -> new HourOfMonth(commands).run(rows);
                }
            } catch (IOException e) {
                System.err.println(e.getMessage());
                System.exit(EXIT_FAILURE);
            }
        }
    }
}
