package io.millrace.benchmarks.bars;

import io.millrace.benchmarks.rig.Readings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** Shows how time and memory grow with ten times the rows, with no option that says how they are ordered. */
record Growth(Commands commands) {
    void run(long rows) throws IOException, InterruptedException {
        Object[] busy = {"--symbols", 5000, "--rate", 5000};
        compare(
                "Sorted, 5,000 symbols, 1 s bars",
                commands.generate(rows / 10, busy),
                commands.generate(rows, busy),
                "--every",
                "1s");
        Path few = shuffled(commands.generate(rows / 100, "--symbols", 1, "--rate", 1));
        Path many = shuffled(commands.generate(rows / 10, "--symbols", 1, "--rate", 1));
        compare("Shuffled, one symbol, sliding", few, many, "--every", "10s", "--slide", "1s");
        compare("Shuffled, one symbol, sessions", few, many, "--gap", "500ms");
    }

    private static Path shuffled(Path trades) throws IOException {
        List<String> lines = new ArrayList<>(Files.readAllLines(trades));
        Collections.shuffle(lines.subList(1, lines.size()), new Random(1));
        return Files.write(trades, lines);
    }

    private void compare(String name, Path tenth, Path whole, Object... options)
            throws IOException, InterruptedException {
        Size start = new Size(commands.generate(Bars.TINY_ROWS));
        Size small = new Size(tenth);
        Size large = new Size(whole);
        for (int round = 0; round < Bars.ROUNDS; round++) {
            for (Size size : List.of(start, small, large)) {
                Cost cost = commands.bars(size.trades(), null, options);
                size.seconds().add(cost.seconds());
                size.peakMib().add(cost.peakMib());
            }
        }
        double startSeconds = start.seconds().median();
        System.out.printf(
                Locale.ROOT,
                "%s%n  a tenth: %s%n  all:     %s%n  Time / ten: %.2f; net of starting: %.2f. Memory: %.2f%n",
                name,
                small,
                large,
                large.seconds().median() / small.seconds().median() / 10,
                (large.seconds().median() - startSeconds) / (small.seconds().median() - startSeconds) / 10,
                large.peakMib().median() / small.peakMib().median());
    }

    private record Size(Path trades, Readings seconds, Readings peakMib) {
        Size(Path trades) {
            this(trades, new Readings(), new Readings());
        }

        @Override
        public String toString() {
            return seconds.spell(2) + " s, at most " + peakMib.spell(0) + " MiB resident";
        }
    }
}
