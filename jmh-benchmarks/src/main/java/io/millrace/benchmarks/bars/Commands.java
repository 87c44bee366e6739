package io.millrace.benchmarks.bars;

import io.millrace.benchmarks.rig.Scratch;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The processes of the comparison. Each method runs one to its end. */
record Commands(Path launcher, Scratch scratch) {
    /** @param options those of the command beside the count of rows */
    Path generate(long rows, Object... options) throws IOException, InterruptedException {
        Path trades = Files.createTempFile(scratch.path(), rows + "-rows-", ".csv");
        millrace(trades, List.of("generate", "--rows", rows), options);
        return written(trades);
    }

    /** The rows of a generated file as Parquet, which DuckDB writes with its own defaults. */
    Path toParquet(Path trades) throws IOException {
        Path parquet = Path.of(trades + ".parquet");
        try {
            DuckDbBars.convert(trades.toString(), parquet.toString());
        } catch (SQLException e) {
            throw new IOException(e);
        }
        return written(parquet);
    }

    /** The directory of a run that has journaled the rows of a file. */
    Path toJournal(Path trades) throws IOException, InterruptedException {
        Path directory = Path.of(trades + ".run");
        bars(trades, null, "--every", "1d", "--dir", directory);
        return directory;
    }

    /** Forces a file to disk, or the system would do so while others are timed. */
    private static Path written(Path path) throws IOException {
        try (FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE)) {
            file.force(false);
        }
        return path;
    }

    /**
     * The input is a batch, in which any row may be the earliest, as it is for DuckDB.
     *
     * @param bars null to discard them
     */
    Cost bars(Path trades, @Nullable Path bars, Object... options) throws IOException, InterruptedException {
        return millrace(bars, List.of("bars", trades), options);
    }

    private Cost millrace(@Nullable Path out, List<Object> words, Object... options)
            throws IOException, InterruptedException {
        return run(
                out,
                Stream.of(List.of(launcher), words, List.of(options))
                        .flatMap(List::stream)
                        .toArray());
    }

    Cost duckDb(Path trades, Path bars) throws IOException, InterruptedException {
        Files.deleteIfExists(bars);
        return run(
                duckDbReport(),
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "-XX:+UseSerialGC",
                "--enable-native-access=ALL-UNNAMED",
                "-Djava.io.tmpdir=" + scratch.path(),
                "-cp",
                duckDbClassPath(),
                DuckDbBars.class.getName(),
                trades,
                bars);
    }

    /** How much of the last run of {@link #duckDb} was its query's. */
    double duckDbQuerySeconds() throws IOException {
        return Double.parseDouble(Files.readString(duckDbReport()));
    }

    private Path duckDbReport() {
        return scratch.path().resolve("query-seconds");
    }

    /** Without the other peers' jars, all of which JDBC would search for drivers. */
    private static String duckDbClassPath() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> !entry.endsWith(".jar") || entry.contains("duckdb_jdbc"))
                .collect(Collectors.joining(File.pathSeparator));
    }

    private Cost run(@Nullable Path out, Object... words) throws IOException, InterruptedException {
        List<String> command = Stream.of(words).map(Object::toString).toList();
        Path log = scratch.path().resolve("log");
        if (out != null) {
            Files.deleteIfExists(out);
        }
        long startNanos = System.nanoTime();
        Process process = new ProcessBuilder(command)
                .redirectOutput(
                        out == null ? ProcessBuilder.Redirect.DISCARD : ProcessBuilder.Redirect.to(out.toFile()))
                .redirectError(log.toFile())
                .start();
        scratch.usedBy(process);
        Cost cost = Cost.of(process, startNanos);
        if (process.exitValue() != 0) {
            throw new IOException(String.join(" ", command) + " failed with exit code " + process.exitValue()
                    + ". It wrote:\n" + Files.readString(log));
        }
        return cost;
    }
}
