package io.millrace.benchmarks.bars;

import io.millrace.benchmarks.rig.Readings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;

/** Runs Millrace and DuckDB in turns on the same rows, and fails if their bars differ. */
record DuckDbRace(Commands commands) {
    void run(long rows) throws IOException, InterruptedException {
        Path csv = commands.generate(rows);
        Path parquet = commands.toParquet(csv);
        race("CSV", csv, csv);
        race("Parquet", parquet, parquet);
        race("Journal, against Parquet", commands.toJournal(csv), parquet);
    }

    private void race(String name, Path ourInput, Path theirInput) throws IOException, InterruptedException {
        Path ours = commands.scratch().path().resolve("millrace.csv");
        Path theirs = commands.scratch().path().resolve("duckdb.csv");
        Readings millrace = new Readings();
        Readings duckDb = new Readings();
        Readings query = new Readings();
        // Not timed: these bring the programs' own files into the page cache.
        commands.bars(ourInput, ours, "--every", "1m");
        commands.duckDb(theirInput, theirs);
        for (int round = 0; round < Bars.ROUNDS; round++) {
            millrace.add(commands.bars(ourInput, ours, "--every", "1m").seconds());
            duckDb.add(commands.duckDb(theirInput, theirs).seconds());
            query.add(commands.duckDbQuerySeconds());
        }
        System.out.printf(
                Locale.ROOT,
                "%s: the same %,d bars.%n  Millrace %s s; DuckDB %s s, of which its query %s s%n  Millrace / DuckDB: %.2f%n",
                name,
                SameBars.count(ours, theirs),
                millrace.spell(2),
                duckDb.spell(2),
                query.spell(2),
                millrace.median() / duckDb.median());
    }
}
