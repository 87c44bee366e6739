package io.millrace.cli;

import static java.util.Objects.requireNonNull;

import io.millrace.Checkpoint;
import io.millrace.Engine;
import io.millrace.Source;
import io.millrace.connectors.internal.input.InputReader;
import io.millrace.connectors.internal.input.Progress;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/** The open inputs of each of a job's sources. Any thread may call {@link #progress} and {@link #stop}. */
record Readers(Map<String, InputReader> bySource, Set<String> endless) implements AutoCloseable {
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
        return bySource.values().stream().anyMatch(InputReader::isLive);
    }

    /** Returns whether every input has ended. */
    boolean pump(Engine engine, Map<String, Source> sources) {
        Map<Source, InputReader> readers = new LinkedHashMap<>();
        bySource.forEach((source, reader) -> readers.put(requireNonNull(sources.get(source)), reader));
        return InputReader.pump(engine, readers);
    }

    void requireUnchangedSince(Checkpoint checkpoint) {
        bySource.forEach((source, reader) -> reader.requireUnchangedSince(checkpoint, source));
    }

    /** Waits until a pipe brings a record that a finished run had not read, or all have ended, and says which. */
    boolean bringNewRecords(Path runDirectory, Checkpoint finished) {
        return bySource.entrySet().stream()
                .anyMatch(source -> source.getValue().bringsNewRecords(runDirectory, finished, source.getKey()));
    }

    Progress progress() {
        List<Progress> each =
                bySource.values().stream().map(InputReader::progress).toList();
        boolean sized = each.stream().allMatch(one -> one.totalBytes().isPresent());
        return new Progress(
                each.stream().mapToLong(Progress::readBytes).sum(),
                sized
                        ? OptionalLong.of(each.stream()
                                .mapToLong(one -> one.totalBytes().orElseThrow())
                                .sum())
                        : OptionalLong.empty());
    }

    void stop() {
        bySource.values().forEach(InputReader::stop);
    }

    @Override
    public void close() {
        bySource.values().forEach(InputReader::close);
    }
}
