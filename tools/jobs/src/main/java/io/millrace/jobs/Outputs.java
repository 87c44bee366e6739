package io.millrace.jobs;

import static io.millrace.connectors.output.OutputSettings.KAFKA_CONFIG;
import static io.millrace.connectors.output.OutputSettings.LATE;
import static io.millrace.connectors.output.OutputSettings.OUT;
import static io.millrace.connectors.output.OutputSettings.REJECTS;
import static io.millrace.jobs.internal.setting.JobSettings.FORMAT;
import static java.util.Objects.requireNonNull;

import io.millrace.connectors.RowOutput;
import io.millrace.connectors.output.Publishing;
import io.millrace.connectors.spelling.Format;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.error.MillraceException;
import io.millrace.jobs.internal.query.Scope;
import io.millrace.jobs.internal.setting.Values;
import io.millrace.jobs.spec.Execution;
import io.millrace.jobs.spec.OutputSpec;
import io.millrace.jobs.spec.SettingException;
import io.millrace.jobs.spec.Storage;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a run's results, late rows and unreadable rows go, by sink. Nothing is opened until an engine starts. */
final class Outputs {
    private static final String NOWHERE = "/dev/null";

    private final RunContext context;
    private final Execution execution;
    private final @Nullable Storage storage;
    private final Map<String, String> kafkaConfig;
    private final Map<String, Place> places = new LinkedHashMap<>();
    private final Set<String> closedByReaders = ConcurrentHashMap.newKeySet();
    private boolean expectsEnd = true;
    private @Nullable HeldStream heldStdout;

    /** @param replaySettings those with which a replay writes this output */
    private record Place(OutputSpec spec, Message replaySettings) {
        boolean isStdout() {
            return spec.to().equals(OutputSpec.STDOUT);
        }

        boolean isTopic() {
            return RowOutput.isTopic(spec.to());
        }

        /** The folder of its queue, if it is one. */
        Optional<Path> queue() {
            return RowOutput.queueOf(spec.to());
        }

        boolean isAddress() {
            return isTopic() || queue().isPresent();
        }

        boolean isFile() {
            return !isStdout()
                    && !isAddress()
                    && (Files.isRegularFile(Path.of(spec.to()))
                            || Files.isDirectory(Path.of(spec.to()))
                            || !Files.exists(Path.of(spec.to())));
        }
    }

    /** With storage, a topic gets each result exactly once. */
    Outputs(RunContext context, Execution execution, @Nullable Storage storage) {
        this.context = context;
        this.execution = execution;
        this.storage = storage;
        kafkaConfig = execution.kafkaConfig() == null ? Map.of() : properties(execution.kafkaConfig());
    }

    private Outputs(Outputs all, Set<String> sinks) {
        context = all.context;
        execution = all.execution;
        storage = all.storage;
        kafkaConfig = all.kafkaConfig;
        places.putAll(all.places);
        places.keySet().retainAll(sinks);
    }

    /** Those of some sinks alone. */
    Outputs only(Set<String> sinks) {
        return new Outputs(this, sinks);
    }

    /** The path of each output that is a file or a folder, by its sink. */
    Map<String, Path> files() {
        Map<String, Path> paths = new LinkedHashMap<>();
        places.forEach((sink, place) -> (place.isFile() ? Optional.of(Path.of(place.spec.to())) : place.queue())
                .ifPresent(path -> paths.put(sink, path)));
        return paths;
    }

    /** The file is read once, so that it may be a pipe from a store of secrets. */
    private static Map<String, String> properties(Path file) {
        Properties found = new Properties();
        try (Reader text = Files.newBufferedReader(file)) {
            found.load(text);
        } catch (IOException | IllegalArgumentException e) {
            // The cause could quote a secret.
            throw new MillraceException(Message.of(
                    "Cannot read the file of {} ({}). Give the path of a readable file of Java properties in UTF-8.",
                    KAFKA_CONFIG,
                    Files.exists(file) ? "it is unreadable or malformed" : "there is no such file"));
        }
        return found.stringPropertyNames().stream().collect(Collectors.toMap(name -> name, found::getProperty));
    }

    Map<String, String> kafkaConfig() {
        return kafkaConfig;
    }

    void addResults(String sink, Scope scope, OutputSpec output) {
        // A replay would go by the file's name.
        Format asked = output.format();
        boolean isBelied = asked != null && RowOutput.formatOf(output.to()).orElse(asked) != asked;
        Message format = isBelied ? Message.of("{} ", FORMAT.to(Values.spell(requireNonNull(asked)))) : Message.EMPTY;
        add(sink, output, chosen(ReplaySpec.QUERY, scope).then("{}{}", format, OUT.to(output.to())));
    }

    /** Adds the files, if any, for a scope's late and unreadable rows. */
    void addAside(Scope scope, @Nullable Path late, @Nullable Path rejects) {
        BiConsumer<Setting, Path> aside = (kind, file) -> add(
                scope.sink(kind.key()),
                OutputSpec.to(file.toString()),
                Message.of("{}{}", chosen(ReplaySpec.SOURCE, scope), kind.to(file)));
        Optional.ofNullable(late).ifPresent(file -> aside.accept(LATE, file));
        Optional.ofNullable(rejects).ifPresent(file -> aside.accept(REJECTS, file));
    }

    private static Message chosen(Setting choice, Scope scope) {
        return scope.equals(Scope.JOB) ? Message.EMPTY : Message.of("{} ", choice.to(scope.name()));
    }

    private void add(String sink, OutputSpec output, Message replaySettings) {
        Place place = new Place(output, replaySettings);
        places.put(sink, place);
        if (place.isAddress()) {
            of(sink);
        }
    }

    /** Refuses outputs that cannot be written, or that would destroy one another or one of these paths. */
    void check(List<Path> untouchable) throws IOException {
        long onStdout = places.values().stream().filter(Place::isStdout).count();
        if (onStdout > 1) {
            throw new SettingException("Two outputs would both go to stdout. Give each a file of its own.");
        }
        try {
            RowOutput.checkFiles(
                    places.values().stream()
                            .filter(place -> !place.isStdout() && !place.isAddress())
                            .map(place -> Path.of(place.spec.to()))
                            .toList(),
                    Stream.concat(onStdout == 1 ? context.streams().outPaths().stream() : Stream.empty(), queueFiles())
                            .toList(),
                    untouchable);
        } catch (IllegalArgumentException e) {
            throw new SettingException("{}", e);
        }
    }

    /** A file in each queue's folder, which stands for the queue where paths are compared. */
    private Stream<Path> queueFiles() {
        return places.values().stream()
                .flatMap(place -> place.queue().stream())
                .map(folder -> folder.resolve("metadata.cq4t"));
    }

    Set<String> sinks() {
        return places.keySet();
    }

    boolean isFile(String sink) {
        return has(sink) && requireNonNull(places.get(sink)).isFile();
    }

    /** Whether a sink writes a queue that is to hold all its results, and not just those from now on. */
    boolean isWholeQueue(String sink) {
        Place place = places.get(sink);
        return place != null && place.queue().isPresent() && !place.spec.to().matches(".*[?&]append\\b.*");
    }

    /** The place that keeps a sink's results, under a name that is the same from any working directory. A stream keeps none. */
    Optional<String> destinationOf(String sink) {
        return Optional.ofNullable(places.get(sink))
                .filter(place -> place.isFile() || place.isAddress())
                .map(place -> place.isTopic()
                        ? place.spec.to()
                        : place.queue()
                                .orElseGet(() -> Path.of(place.spec.to()))
                                .toAbsolutePath()
                                .normalize()
                                .toString());
    }

    boolean has(String sink) {
        return places.containsKey(sink);
    }

    /** A sink's output, as CSV unless it is a topic or its name says otherwise. */
    Optional<RowOutput> of(String sink) {
        try {
            return Optional.ofNullable(places.get(sink))
                    .map(place -> open(place).diagnostics(context::report));
        } catch (IllegalArgumentException e) {
            throw new SettingException("{}", e);
        }
    }

    /** The same in the format asked for, else in the job's own, with a table in place of CSV on a terminal. */
    Optional<RowOutput> of(String sink, Format ofJob) {
        return of(sink).map(output -> {
            Place place = requireNonNull(places.get(sink));
            if (place.queue().isPresent()) {
                return output;
            }
            boolean isShown = unnamed(place, ofJob) == Format.CSV
                    && place.isStdout()
                    && context.streams().outIsTerminal();
            Format format = place.spec.askedFormat().orElse(isShown ? Format.TABLE : unnamed(place, ofJob));
            if (format == Format.PARQUET
                    && place.isStdout()
                    && context.streams().outIsTerminal()) {
                throw new SettingException(
                        "Parquet is not for a terminal. Name a file, as in {}.", OUT.to("results.parquet"));
            }
            return output.format(format);
        });
    }

    /** The format of a place that says none. A replay of a job that wrote Parquet gives text on stdout. */
    private static Format unnamed(Place place, Format ofJob) {
        return ofJob == Format.PARQUET && place.isStdout() ? Format.CSV : ofJob;
    }

    /** Says that the run will not see its input end, as in a replay of part of a journal. */
    void expectNoEnd() {
        expectsEnd = false;
    }

    /** When Parquet appears. A batch that is stopped or fails must leave no file that looks complete. */
    Publishing publishing(boolean live) {
        return live ? Publishing.IN_PARTS : expectsEnd ? Publishing.AT_END : Publishing.AT_STOP;
    }

    private RowOutput open(Place place) {
        String to = place.spec.to();
        if (place.queue().isPresent()) {
            return RowOutput.queue(to);
        }
        if (!place.isTopic()) {
            return (place.isStdout()
                            ? RowOutput.stream(
                                    "stdout",
                                    heldStdout != null
                                            ? heldStdout
                                            : context.streams().out())
                            : RowOutput.file(Path.of(to)))
                    .whenPipeCloses(() -> writesMoreWithout(to));
        }
        RowOutput topic = storage == null
                ? RowOutput.topic(to, kafkaConfig)
                : storage.sync()
                        ? RowOutput.topicExactlyOnceInSyncMode(to, kafkaConfig, storage.dir())
                        : RowOutput.topicExactlyOnce(to, kafkaConfig, storage.dir());
        return execution.kafkaAppend() ? topic.appending() : topic;
    }

    private boolean writesMoreWithout(String closed) {
        closedByReaders.add(closed);
        return places.values().stream()
                .map(place -> place.spec.to())
                .anyMatch(to -> !to.equals(NOWHERE) && !closedByReaders.contains(to));
    }

    /** Whether what these sinks have written can be taken back. */
    boolean canStartOver(Stream<String> sinks, boolean holdsStdout) {
        return sinks.map(places::get)
                .allMatch(place -> place == null || place.isFile() || (place.isStdout() && holdsStdout));
    }

    /** Holds back what later runs write to stdout, until the stream that it returns is closed. */
    HeldStream holdStdout() throws IOException {
        heldStdout = new HeldStream(context.streams().out());
        return heldStdout;
    }

    /** Whether a reader can hold up a write. */
    boolean haveReader() {
        return places.values().stream().anyMatch(place -> !place.isFile() && !place.isAddress());
    }

    /** The settings with which a replay writes one of the files. */
    Message replaySettings(Path file) {
        return places.values().stream()
                .filter(place -> !place.isTopic()
                        && place.queue()
                                .orElseGet(() -> Path.of(place.spec.to()))
                                .equals(file))
                .map(Place::replaySettings)
                .findFirst()
                .orElseGet(() -> OUT.to(file));
    }
}
