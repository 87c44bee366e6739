package io.millrace.jobs;

import static java.util.Objects.requireNonNull;

import io.millrace.Checkpoint;
import io.millrace.Engine;
import io.millrace.Source;
import io.millrace.connectors.RowInput;
import io.millrace.connectors.input.ReadProgress;
import io.millrace.jobs.internal.query.SourceShape;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** The open inputs of each of a job's sources. Any thread may call {@link #progress} and {@link #stop}. */
record OpenInputs(Map<String, RowInput> bySource, Map<String, SourceShape> shapes) implements AutoCloseable {
    boolean isLive() {
        return bySource.values().stream().anyMatch(RowInput::isLive);
    }

    /** Returns whether every input has ended. */
    boolean pump(Engine engine, Map<String, Source> sources) {
        Map<Source, RowInput> inputs = new LinkedHashMap<>();
        bySource.forEach((name, input) -> inputs.put(requireNonNull(sources.get(name)), input));
        return RowInput.pump(engine, inputs);
    }

    void requireUnchangedSince(Checkpoint checkpoint) {
        bySource.forEach((name, input) -> input.requireUnchangedSince(checkpoint, name));
    }

    /** Waits until a pipe brings a row that a finished run had not read, or all have ended, and says which. */
    boolean bringNewRows(Path directory, Checkpoint finished) {
        return bySource.entrySet().stream()
                .anyMatch(source -> source.getValue().bringsNewRows(directory, finished, source.getKey()));
    }

    JobProgress progress(Engine engine) {
        ReadProgress read =
                bySource.values().stream().map(RowInput::progress).reduce(ReadProgress.NONE, ReadProgress::plus);
        return new JobProgress(
                JobProgress.Phase.READING,
                engine.stats().rows(),
                read.readBytes(),
                read.totalBytes().orElse(0));
    }

    void stop() {
        bySource.values().forEach(RowInput::stop);
    }

    @Override
    public void close() {
        bySource.values().forEach(RowInput::close);
    }
}
