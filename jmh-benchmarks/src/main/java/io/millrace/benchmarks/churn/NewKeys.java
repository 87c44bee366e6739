package io.millrace.benchmarks.churn;

import io.millrace.Checkpoint;
import io.millrace.Checkpoints;
import io.millrace.Engine;
import io.millrace.Pipeline;
import io.millrace.Source;
import io.millrace.Window;
import io.millrace.Windows;
import io.millrace.benchmarks.millrace.MillraceBars;
import io.millrace.benchmarks.millrace.MillraceJob;
import io.millrace.benchmarks.millrace.TradeWriter;
import io.millrace.benchmarks.rig.Feed;
import io.millrace.benchmarks.rig.Trades;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A journaled engine with a source for each kind of window, with and without lateness. Every row has a new key. */
final class NewKeys implements AutoCloseable {
    private static final Duration SIZE = Duration.ofSeconds(1);
    private static final int SLIDES = 4;
    private static final List<Branch> BRANCHES = Stream.of(Duration.ZERO, SIZE.dividedBy(2))
            .flatMap(lateness -> Stream.of(
                    new Branch("tumbling", Windows.tumbling(SIZE), lateness, 1),
                    new Branch("sliding", Windows.sliding(SIZE, SIZE.dividedBy(SLIDES)), lateness, SLIDES),
                    new Branch("session", Windows.session(SIZE), lateness, 1)))
            .toList();

    private final Path directory;
    private final Engine engine;
    private final List<TradeWriter> writers;
    private int rowsEach;

    private record Branch(String kind, Window window, Duration lateness, int resultsPerRow) {
        String name() {
            return lateness.isZero() ? kind : kind + "-lateness";
        }

        Source addTo(Pipeline pipeline) {
            Source source = TradeWriter.source(pipeline, name());
            MillraceBars.bars(source.keyBy("symbol")
                            .window(window)
                            .allowedLateness(lateness)
                            .named(name()))
                    .to(name(), bar -> {});
            return source;
        }
    }

    NewKeys(Path directory) {
        this.directory = directory;
        Pipeline pipeline = Pipeline.create();
        List<Source> sources =
                BRANCHES.stream().map(branch -> branch.addTo(pipeline)).toList();
        engine = Engine.builder(pipeline)
                .directory(directory)
                .checkpointEvery(Duration.ofSeconds(1))
                .retainBytes(MillraceJob.RETENTION_BYTES)
                .start();
        writers = sources.stream()
                .map(source -> new TradeWriter(Trades.withKeys(1), engine.writer(source)))
                .toList();
    }

    long rows() {
        return (long) rowsEach * writers.size();
    }

    /** Gives the sources a block each, in turn, until there have been so many rows, and waits until they are through. */
    void runUntil(long rows) {
        for (; rows() < rows; rowsEach += Feed.BLOCK_ROWS) {
            for (TradeWriter writer : writers) {
                for (int row = rowsEach; row < rowsEach + Feed.BLOCK_ROWS; row++) {
                    writer.append(row, row);
                }
            }
        }
        writers.forEach(TradeWriter::flush);
        engine.drain();
    }

    /** Ends the input, and returns how many slots of state the last checkpoint holds. */
    long finish() {
        engine.finish();
        return Checkpoints.list(directory).stream()
                .filter(Checkpoint::finished)
                .findFirst()
                .orElseThrow()
                .parts()
                .stream()
                .mapToLong(Checkpoint.Part::slots)
                .sum();
    }

    /** After {@link #finish}, a message for each window that did not give all of its results. */
    List<String> wrongCounts() {
        List<String> faults = new ArrayList<>();
        for (Branch branch : BRANCHES) {
            long expected = (long) rowsEach * branch.resultsPerRow();
            long results = engine.stats().results(branch.name());
            if (results != expected) {
                faults.add("Window " + branch.name() + " gave " + results + " results, not " + expected + ".");
            }
        }
        return faults;
    }

    @Override
    public void close() {
        engine.close();
    }
}
