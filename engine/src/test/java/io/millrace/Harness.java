package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.internal.checkpoint.Manifest;
import io.millrace.internal.checkpoint.ManifestFormat;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.runtime.Restarts;
import io.millrace.internal.runtime.StateSettings;
import io.millrace.internal.runtime.WatchedDisk;
import io.millrace.row.Schema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Runs a job over a script of input in many ways, which must all give the same output: on several numbers of workers,
 * with several batch sizes, with the smallest ring and queues, and from its journal with a snapshot and a restore after every row;
 * and on RocksDB, with a cache of a few slots and a restore part of the way.
 */
final class Harness {
    /** Builds a pipeline. It is called anew for each run. */
    interface Job {
        void build(Builder job);
    }

    /** What a job builds with. */
    static final class Builder {
        final Pipeline pipeline = Pipeline.create();
        private final Map<String, Source> sources = new HashMap<>();
        private final Map<String, List<String>> outputs;

        private Builder(Map<String, List<String>> outputs) {
            this.outputs = outputs;
        }

        Source source(String name, long boundMillis) {
            return add(Ticks.source(pipeline, name, boundMillis));
        }

        Source source(String name, Schema schema, EventTime time) {
            return add(pipeline.source(name, schema, time));
        }

        private Source add(Source source) {
            sources.put(source.name(), source);
            return source;
        }

        void collect(String sink, Flow flow) {
            List<String> lines = outputs.computeIfAbsent(sink, name -> new ArrayList<>());
            flow.to(sink, row -> lines.add(Ticks.format(row)));
        }
    }

    /** The lines of each sink, and for each line the step of the script that caused it: from 1, or 0 for the end. */
    record Result(Map<String, List<String>> lines, Map<String, List<Integer>> causes, Stats stats) {
        List<String> of(String sink) {
            return lines.get(sink);
        }

        /** Each line after its cause, as in {@code 3: 0,10,a,3}. */
        List<String> timed(String sink) {
            return IntStream.range(0, of(sink).size())
                    .mapToObj(i -> (causes.get(sink).get(i) == 0
                                    ? "end"
                                    : causes.get(sink).get(i).toString()) + ": " + of(sink).get(i))
                    .toList();
        }
    }

    /** One thing that happens, to no lane or to one that is named {@code source} or {@code source/lane}. */
    private record Step(String lane, Consumer<RowWriter> row, Consumer<Session> action) {}

    private record Way(int workers, int batchRows, boolean cramped) {}

    private static final List<Way> WAYS =
            List.of(new Way(0, 3, false), new Way(1, 256, false), new Way(2, 1, true), new Way(3, 7, false));

    /** A longer script is restored after every few rows. */
    private static final int MOST_RESTARTS = 300;

    private static final int MOST_CACHED_SLOTS = 5;

    private final Job job;
    private final List<Step> steps = new ArrayList<>();
    private boolean bounded;

    private Harness(Job job) {
        this.job = job;
    }

    static Harness of(Job job) {
        return new Harness(job);
    }

    /** Makes the lanes bounded. */
    Harness bounded() {
        bounded = true;
        return this;
    }

    /** Adds rows such as {@code 1,a,1 25,a,4}. */
    Harness rows(String lane, String rows) {
        for (String row : rows.split(" ", -1)) {
            String[] parts = row.split(",", -1);
            row(lane, Long.parseLong(parts[0]), parts[1], Long.parseLong(parts[2]));
        }
        return this;
    }

    Harness row(String lane, long millis, String key, long value) {
        return row(lane, writer -> Ticks.fill(writer, millis, key, value));
    }

    Harness row(String lane, Consumer<RowWriter> fill) {
        steps.add(new Step(lane, fill, null));
        return this;
    }

    Harness end(String lane) {
        steps.add(new Step(lane, null, session -> session.lanes.get(lane).end()));
        return this;
    }

    /** Has a lane's writer advance its watermark. */
    Harness watermark(String lane, long millis) {
        steps.add(new Step(lane, null, session -> session.writers.get(lane).advanceWatermark(millis * Ticks.MILLI)));
        return this;
    }

    /** Sends what has been appended, and then sets the journal clock, which begins at 0. It journals nothing. */
    Harness clock(long millis) {
        steps.add(new Step(null, null, session -> session.clockNanos = millis * Ticks.MILLI));
        return this;
    }

    /** Like {@link #clock}, and then ticks, all as one step. There are no other ticks. */
    Harness tick(long millis) {
        steps.add(new Step(null, null, session -> {
            session.clockNanos = millis * Ticks.MILLI;
            session.engine.tick();
        }));
        return this;
    }

    /** Runs the script in every way, checks that they agree, and returns what they gave. */
    Result run() {
        try (Scratch scratch = new Scratch()) {
            Path journal = scratch.path.resolve("recorded");
            Result reference = run(new Way(0, 1, false), journal);
            for (Way way : WAYS) {
                Result other = run(way, null);
                assertThat(other.lines()).as(way.toString()).isEqualTo(reference.lines());
                assertThat(other.stats())
                        .as(way.toString())
                        .hasToString(reference.stats().toString());
            }
            checkRestoring(
                    reference,
                    journal,
                    scratch.path.resolve("restored"),
                    1 + steps.size() / MOST_RESTARTS,
                    new StateSettings(false, 0));
            checkRestoring(
                    reference,
                    journal,
                    scratch.path.resolve("rocksdb"),
                    entriesBetweenRestoresOnRocksDb(journal),
                    new StateSettings(true, 1 + steps.size() % MOST_CACHED_SLOTS));
            return reference;
        }
    }

    /** Opening RocksDB is slow, so it is restored once, two thirds of the way through. */
    private static int entriesBetweenRestoresOnRocksDb(Path journal) {
        return (int) (1 + lastCheckpoint(journal).sequence() * 2 / 3);
    }

    private static Manifest lastCheckpoint(Path journal) {
        RunDirectory recorded = new RunDirectory(journal);
        return ManifestFormat.read(recorded.manifest(recorded.checkpointIds().get(0)));
    }

    private void checkRestoring(
            Result reference, Path journal, Path checkpoints, int entriesBetween, StateSettings state) {
        Map<String, List<String>> lines = new TreeMap<>();
        Builder builder = new Builder(lines);
        job.build(builder);
        Manifest last = Restarts.run(builder.pipeline.plan(), journal, checkpoints, entriesBetween, state);
        assertThat(lines)
                .as("restored every %d entries, with %s", entriesBetween, state)
                .isEqualTo(reference.lines());

        assertThat(last.counts()).isEqualTo(lastCheckpoint(journal).counts());
        assertThat(last.slots())
                .as("state once the input has ended")
                .allSatisfy((part, slots) -> assertThat(slots).isZero());
    }

    private Result run(Way way, Path journal) {
        Map<String, List<String>> lines = new TreeMap<>();
        Map<String, List<Integer>> causes = new TreeMap<>();
        try (Session session = new Session(way, lines, journal)) {
            for (int i = 0; i < steps.size(); i++) {
                session.apply(steps.get(i));
                if (way.workers() == 0) {
                    blame(i + 1, lines, causes);
                }
            }
            session.engine.finish();
            blame(0, lines, causes);
            return new Result(lines, causes, session.engine.stats());
        }
    }

    private static void blame(int step, Map<String, List<String>> lines, Map<String, List<Integer>> causes) {
        lines.forEach((sink, written) -> {
            List<Integer> known = causes.computeIfAbsent(sink, name -> new ArrayList<>());
            known.addAll(Collections.nCopies(written.size() - known.size(), step));
        });
    }

    /** One engine, with a writer on each lane of the script. */
    private final class Session implements AutoCloseable {
        private final Engine engine;
        private final Map<String, Lane> lanes = new HashMap<>();
        private final Map<String, RowWriter> writers = new HashMap<>();
        private RowWriter last;
        private long clockNanos;

        Session(Way way, Map<String, List<String>> lines, Path journal) {
            Builder builder = new Builder(lines);
            job.build(builder);
            EngineBuilder settings = Engine.builder(builder.pipeline)
                    .directory(journal)
                    .disk(WatchedDisk.UNFORCED)
                    .diskReserveBytes(0)
                    .checkpointEvery(Duration.ZERO)
                    .workers(way.workers())
                    .cpus()
                    .batchRows(way.batchRows())
                    .ringEntries(way.cramped() ? 2 : 16)
                    .queueBatches(way.cramped() ? 1 : 8)
                    .clock(() -> clockNanos)
                    .tickEvery(Duration.ZERO)
                    .warnings(message -> {});
            // Half of all scripts give one worker a collector thread.
            engine = (way.workers() == 1 && steps.size() % 2 == 1 ? settings.collectorThread() : settings).start();
            steps.stream().map(Step::lane).filter(Objects::nonNull).distinct().forEach(name -> open(builder, name));
        }

        private void open(Builder builder, String name) {
            Source source = builder.sources.get(name.replaceAll("/.*", ""));
            Lane lane = bounded ? engine.boundedLane(source, name) : engine.lane(source, name);
            lanes.put(name, lane);
            writers.put(name, lane.writer());
        }

        void apply(Step step) {
            RowWriter writer = writers.get(step.lane());
            if (last != null && (!last.equals(writer) || step.row() == null)) {
                last.flush();
            }
            last = writer;
            if (step.row() == null) {
                step.action().accept(this);
            } else {
                step.row().accept(writer);
                writer.append();
            }
        }

        @Override
        public void close() {
            engine.close();
        }
    }

    /** A temporary directory, in memory where the system has a place for that. */
    private static final class Scratch implements AutoCloseable {
        final Path path;

        Scratch() {
            try {
                Path memory = Path.of("/dev/shm");
                path = Files.isWritable(memory)
                        ? Files.createTempDirectory(memory, "millrace")
                        : Files.createTempDirectory("millrace");
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void close() {
            org.agrona.IoUtil.delete(path.toFile(), false);
        }
    }
}
