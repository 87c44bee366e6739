package io.millrace.benchmarks.bars;

import io.millrace.benchmarks.rig.Readings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;

/** Times one hour out of the middle of a month, beside the whole month. */
record HourOfMonth(Commands commands) {
    private static final long MONTH_SECONDS = Duration.ofDays(30).toSeconds();

    /** Generated rows begin on 6 January. */
    private static final Object[] HOUR = {"--every", "1m", "--since", "2025-01-15T10:00", "--until", "2025-01-15T11:00"
    };

    void run(long rows) throws IOException, InterruptedException {
        Path month = commands.generate(rows, "--rate", Math.max(1, Math.round((double) rows / MONTH_SECONDS)));
        Path tiny = commands.generate(Bars.TINY_ROWS);
        Path expected = commands.scratch().path().resolve("expected.csv");
        commands.bars(month, expected, HOUR);
        compare("Parquet", commands.toParquet(tiny), commands.toParquet(month), expected);
        compare("Journal", commands.toJournal(tiny), commands.toJournal(month), expected);
    }

    private void compare(String name, Path tiny, Path month, Path expected) throws IOException, InterruptedException {
        Path bars = commands.scratch().path().resolve("hour.csv");
        Readings start = new Readings();
        Readings hour = new Readings();
        Readings whole = new Readings();
        for (int round = 0; round < Bars.ROUNDS; round++) {
            start.add(commands.bars(tiny, null, "--every", "1m").seconds());
            hour.add(commands.bars(month, bars, HOUR).seconds());
            whole.add(commands.bars(month, null, "--every", "1m").seconds());
        }
        if (Files.readAllLines(bars).size() < 2 || Files.mismatch(bars, expected) >= 0) {
            throw new IOException("The hour's bars from " + month + " are none, or are not those of the CSV file.");
        }
        System.out.printf(
                Locale.ROOT,
                "%s%n  starting %s s; an hour %s s; the month %s s%n  Hour / month, net of starting: %.3f%n",
                name,
                start.spell(2),
                hour.spell(2),
                whole.spell(2),
                (hour.median() - start.median()) / (whole.median() - start.median()));
    }
}
