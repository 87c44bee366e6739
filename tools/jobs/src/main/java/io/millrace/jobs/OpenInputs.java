package io.millrace.jobs;

import static java.util.Objects.requireNonNull;

import io.millrace.Checkpoint;
import io.millrace.Engine;
import io.millrace.Source;
import io.millrace.connectors.RowInput;
import io.millrace.connectors.input.ReadProgress;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.jobs.internal.query.SourceShape;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The open inputs of each of a job's sources. Any thread may call {@link #progress} and {@link #stop}. */
record OpenInputs(Map<String, RowInput> bySource, Map<String, SourceShape> shapes, Notes notes)
        implements AutoCloseable {
    /** Holds the inputs' notes back until a run begins, since one that is refused or has nothing to do should say only that. */
    static final class Notes implements Consumer<Diagnostic> {
        private final RunContext context;
        private @Nullable List<Diagnostic> held = new ArrayList<>();

        Notes(RunContext context) {
            this.context = context;
        }

        @Override
        public synchronized void accept(Diagnostic diagnostic) {
            if (held != null && diagnostic.kind() == Diagnostic.Kind.NOTE) {
                held.add(diagnostic);
            } else {
                context.reportOnce(diagnostic);
            }
        }

        synchronized void release() {
            requireNonNull(held).forEach(context::reportOnce);
            held = null;
        }
    }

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

    private ReadProgress read() {
        return bySource.values().stream().map(RowInput::progress).reduce(ReadProgress.NONE, ReadProgress::plus);
    }

    /** The size of the inputs if all are files of text, and otherwise 0. */
    long textBytes() {
        return read().totalBytes().orElse(0);
    }

    JobProgress progress(Engine engine) {
        ReadProgress read = read();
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
