package io.millrace.cli;

import static java.util.Objects.requireNonNull;

import io.millrace.Checkpoint;
import io.millrace.Engine;
import io.millrace.Source;
import io.millrace.connectors.RowInput;
import io.millrace.connectors.input.ReadProgress;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/** The open inputs of each of a job's sources. Any thread may call {@link #progress} and {@link #stop}. */
record Readers(Map<String, RowInput> bySource, Set<String> endless) implements AutoCloseable {
    Map<String, Shape> shapes() {
        Map<String, Shape> shapes = new LinkedHashMap<>();
        bySource.forEach((source, reader) -> shapes.put(
                source, new Shape(reader.schema(), reader.timeColumn().orElse(null), endless.contains(source))));
        return shapes;
    }

    List<String> notes() {
        return bySource.values().stream()
                .flatMap(reader -> reader.notes().stream())
                .toList();
    }

    boolean isLive() {
        return bySource.values().stream().anyMatch(RowInput::isLive);
    }

    /** Returns whether every input has ended. */
    boolean pump(Engine engine, Map<String, Source> sources) {
        Map<Source, RowInput> readers = new LinkedHashMap<>();
        bySource.forEach((source, reader) -> readers.put(requireNonNull(sources.get(source)), reader));
        return RowInput.pump(engine, readers);
    }

    void requireUnchangedSince(Checkpoint checkpoint) {
        bySource.forEach((source, reader) -> reader.requireUnchangedSince(checkpoint, source));
    }

    /** Waits until a pipe brings a record that a finished run had not read, or all have ended, and says which. */
    boolean bringNewRecords(Path runDirectory, Checkpoint finished) {
        return bySource.entrySet().stream()
                .anyMatch(source -> source.getValue().bringsNewRows(runDirectory, finished, source.getKey()));
    }

    ReadProgress progress() {
        List<ReadProgress> each =
                bySource.values().stream().map(RowInput::progress).toList();
        boolean sized = each.stream().allMatch(one -> one.totalBytes().isPresent());
        return new ReadProgress(
                each.stream().mapToLong(ReadProgress::readBytes).sum(),
                sized
                        ? OptionalLong.of(each.stream()
                                .mapToLong(one -> one.totalBytes().orElseThrow())
                                .sum())
                        : OptionalLong.empty());
    }

    void stop() {
        bySource.values().forEach(RowInput::stop);
    }

    @Override
    public void close() {
        bySource.values().forEach(RowInput::close);
    }
}
