package io.millrace.testkit;

import io.millrace.Engine;
import io.millrace.Pipeline;
import io.millrace.RowWriter;
import io.millrace.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.agrona.IoUtil;

/**
 * A real engine that a test steps. Operators and sinks run on the calling thread, and the clock moves only when told, so
 * when a call returns, all of its results have reached their sinks. It belongs to one thread.
 *
 * <pre>{@code
 * Results volumes = new Results();
 * try (TestRun run = TestRun.start(() -> volumeEachMinute(volumes))) {
 *     run.send("trades", Map.of("time", "2026-01-05T09:30:10Z", "symbol", "TCS", "size", 100));
 *     run.restart();
 *     run.advanceWatermark("trades", Instant.parse("2026-01-05T09:31:00Z"));
 *     assertEquals(100L, volumes.take().get(0).get("volume"));
 * }
 * }</pre>
 */
public final class TestRun implements AutoCloseable {
    private static final long JOURNAL_FILE_BYTES = 4 << 20;
    private static final Instant LATE_CLOCK = Instant.parse("2100-01-01T00:00:00Z");

    private final Supplier<Pipeline> job;
    private final AtomicLong clockNanos;
    private final Path directory;
    private final Map<String, Source> sources = new LinkedHashMap<>();
    private final Map<String, RowWriter> writers = new LinkedHashMap<>();
    private Engine engine;

    private TestRun(Supplier<Pipeline> job, long clockNanos, Path directory) {
        this.job = job;
        this.clockNanos = new AtomicLong(clockNanos);
        this.directory = directory;
        this.engine = startEngine();
    }

    /**
     * Starts a run whose clock stands at 2100-01-01T00:00:00Z, so that no row of a test is {@linkplain
     * io.millrace.EventTime#maxAhead too far ahead} of it.
     */
    public static TestRun start(Supplier<Pipeline> job) {
        return start(job, LATE_CLOCK);
    }

    /**
     * Starts a run, which journals in a temporary directory until it is closed.
     *
     * @param job builds the pipeline, now and again at each {@link #restart}
     * @param clock where the clock stands at first
     */
    public static TestRun start(Supplier<Pipeline> job, Instant clock) {
        long clockNanos = PlainValues.nanos(clock);
        Path directory;
        try {
            directory = Files.createTempDirectory("millrace-test-");
        } catch (IOException e) {
            throw new UncheckedIOException("A test run needs a temporary directory. Check java.io.tmpdir.", e);
        }
        try {
            return new TestRun(job, clockNanos, directory);
        } catch (RuntimeException | Error e) {
            IoUtil.delete(directory.toFile(), /* ignoreFailures= */ true);
            throw e;
        }
    }

    private Engine startEngine() {
        Pipeline pipeline = job.get();
        Engine started = Engine.builder(pipeline)
                .directory(directory)
                .workers(0)
                .clock(clockNanos::get)
                .tickEvery(Duration.ZERO)
                .checkpointEvery(Duration.ZERO)
                .stallWarningAfter(Duration.ZERO)
                .journalFileBytes(JOURNAL_FILE_BYTES)
                .diskReserveBytes(0)
                .start();
        sources.clear();
        writers.clear();
        for (Source source : pipeline.sources()) {
            sources.put(source.name(), source);
            writers.put(source.name(), started.writer(source));
        }
        return started;
    }

    /**
     * Sends one row to the source of this name. Columns that are left out are null.
     *
     * @param values by column name. A timestamp takes an {@code Instant} or ISO-8601 text; an int64 a {@code Long} or
     *     {@code Integer}; a float64 those or a {@code Double}; a decimal those, a {@code BigDecimal} or its text; a bool a
     *     {@code Boolean}; and text a {@code String}.
     * @throws IllegalArgumentException if there is no such source or column, or a value does not suit its column
     */
    public void send(String source, Map<String, ?> values) {
        RowWriter writer = named(writers, source);
        try {
            values.forEach(
                    (name, value) -> PlainValues.set(writer, writer.schema().column(name), value));
            writer.publish();
        } finally {
            writer.discard();
        }
        engine.drain();
    }

    /**
     * Promises that the source's later rows are no older than this, which closes the windows that end by then.
     *
     * @throws IllegalArgumentException if there is no such source
     */
    public void advanceWatermark(String source, Instant time) {
        named(writers, source).advanceWatermark(PlainValues.nanos(time));
        engine.drain();
    }

    /**
     * Moves the clock on, and fires whatever waits for it, such as processing timers and windows in ingest time.
     *
     * @throws IllegalArgumentException if the span is negative
     */
    public void advanceClock(Duration by) {
        if (by.isNegative()) {
            throw new IllegalArgumentException("The clock cannot go back, and was told to move by " + by + ".");
        }
        clockNanos.set(Math.addExact(clockNanos.get(), by.toNanos()));
        engine.tick();
        engine.drain();
    }

    /** Ends the input of one source, so that it holds the others' watermark back no more. */
    public void end(String source) {
        engine.lane(named(sources, source)).end();
        engine.drain();
    }

    /** Ends all input, which closes every window and fires every timer. No step can follow. */
    public void finish() {
        engine.finish();
    }

    /**
     * Takes a checkpoint, stops, builds the pipeline anew and goes on from that checkpoint. What the engine keeps survives;
     * what a function keeps in its own fields is lost, as it would be in a new process.
     *
     * @throws IllegalStateException after {@link #finish}
     */
    public void restart() {
        if (engine.isFinished()) {
            throw new IllegalStateException("The run has finished. Restart it before the call to finish.");
        }
        engine.close();
        engine = startEngine();
    }

    /** The engine, for its counts and the state of a key. Each {@link #restart} replaces it. */
    public Engine engine() {
        return engine;
    }

    /** Stops the engine with its windows still open, and deletes the temporary directory. */
    @Override
    public void close() {
        try {
            engine.close();
        } finally {
            IoUtil.delete(directory.toFile(), /* ignoreFailures= */ false);
        }
    }

    private static <T> T named(Map<String, T> bySource, String source) {
        T found = bySource.get(source);
        if (found == null) {
            throw new IllegalArgumentException(
                    "There is no source '" + source + "'. The sources are " + bySource.keySet() + ".");
        }
        return found;
    }
}
