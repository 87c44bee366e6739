package io.millrace.cli;

import io.millrace.connectors.RowOutput;
import io.millrace.connectors.internal.sink.OutputNames;
import io.millrace.connectors.spelling.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Where a command's results, late rows and unreadable rows go, by sink. Nothing is opened until an engine starts. */
final class Outputs {
    static final Path STDOUT = Path.of("-");

    private static final Path NOWHERE = Path.of("/dev/null");

    /** @param replayOption what has {@code replay} write this output, when the file follows */
    private record Place(Path path, String replayOption) {}

    private final Shell shell;
    private final Map<String, Place> places = new LinkedHashMap<>();
    private final Map<String, RowOutput> topics = new LinkedHashMap<>();
    private final Map<String, Format> askedFormats = new LinkedHashMap<>();
    private final Set<Path> closedByReaders = ConcurrentHashMap.newKeySet();

    Outputs(Shell shell) {
        this.shell = shell;
    }

    /** The one output of a command that lists something. */
    static Outputs ofList(Shell shell, @Nullable Path out, @Nullable Format format) {
        Outputs outputs = new Outputs(shell);
        outputs.add(Job.RESULTS, out == null ? STDOUT : out, "--out");
        outputs.ask(
                Job.RESULTS,
                format != null || out == null
                        ? format
                        : OutputNames.formatOf(out.toString()).orElse(null));
        return outputs;
    }

    void add(String sink, Path path, String replayOption) {
        places.put(sink, new Place(path, replayOption));
    }

    void add(String sink, RowOutput topic) {
        topics.put(sink, topic);
    }

    void ask(String sink, @Nullable Format format) {
        if (format != null) {
            askedFormats.put(sink, format);
        }
    }

    /** Refuses outputs that cannot be written, or that would destroy one another or one of these paths. */
    void check(List<Path> untouchable) throws IOException {
        List<Path> named = places.values().stream().map(Place::path).toList();
        List<Path> files = named.stream().filter(path -> !path.equals(STDOUT)).toList();
        if (named.size() - files.size() > 1) {
            throw CommandException.usage("Two outputs would both go to stdout. Give each a file of its own.");
        }
        try {
            RowOutput.checkFiles(
                    files, named.contains(STDOUT) ? shell.redirections().out() : List.of(), untouchable);
        } catch (IllegalArgumentException e) {
            throw CommandException.usage(e);
        }
    }

    boolean has(String sink) {
        return places.containsKey(sink) || topics.containsKey(sink);
    }

    /** A sink's output, as CSV unless it is a topic or its name says otherwise. */
    Optional<RowOutput> of(String sink) {
        return Optional.ofNullable(places.get(sink))
                .map(place -> (place.path.equals(STDOUT)
                                ? RowOutput.stream("stdout", shell.stdout())
                                : RowOutput.file(place.path))
                        .whenPipeCloses(() -> writesMoreWithout(place.path)))
                .or(() -> Optional.ofNullable(topics.get(sink)))
                .map(output -> output.diagnostics(shell::show));
    }

    boolean isSignalled() {
        return shell.signals().isSignalled();
    }

    private boolean writesMoreWithout(Path closed) {
        closedByReaders.add(closed);
        return !topics.isEmpty()
                || places.values().stream()
                        .map(Place::path)
                        .anyMatch(path -> !path.equals(NOWHERE) && !closedByReaders.contains(path));
    }

    /** The same in the format asked for, else in the job's own, with a table in place of CSV on a terminal. */
    Optional<RowOutput> of(String sink, Format ofJob) {
        Place place = places.get(sink);
        boolean onTerminal = place != null && place.path.equals(STDOUT) && shell.outIsTerminal();
        Format format = askedFormats.getOrDefault(sink, ofJob == Format.CSV && onTerminal ? Format.TABLE : ofJob);
        return of(sink).map(output -> output.format(format));
    }

    /** Whether what these sinks have written can be taken back. */
    boolean canStartOver(Collection<String> sinks) {
        return sinks.stream().noneMatch(topics::containsKey)
                && sinks.stream().map(places::get).allMatch(place -> place == null || isFile(place.path));
    }

    /** Whether no reader can hold up a write. */
    boolean areAllFiles() {
        return places.values().stream().map(Place::path).allMatch(Outputs::isFile);
    }

    /** The options with which a replay writes one of the files. */
    String optionOf(Path file) {
        return places.values().stream()
                .filter(place -> place.path.equals(file))
                .map(Place::replayOption)
                .findFirst()
                .orElse("--out");
    }

    private static boolean isFile(Path path) {
        return !path.equals(STDOUT) && (Files.isRegularFile(path) || !Files.exists(path));
    }
}
