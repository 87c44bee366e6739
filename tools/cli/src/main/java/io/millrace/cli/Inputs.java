package io.millrace.cli;

import io.millrace.connectors.internal.input.Input;
import io.millrace.connectors.internal.input.InputReader;
import io.millrace.connectors.internal.input.ReadSettings;
import io.millrace.connectors.internal.input.Selection;
import io.millrace.connectors.internal.input.Widths;
import io.millrace.connectors.internal.kafka.KafkaTopic;
import io.millrace.row.Schema;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The INPUT arguments of each of a job's sources, and how they are to be read.
 *
 * @param stdinFile the file that {@code -} stands for, or null if that is read as a pipe
 */
record Inputs(
        Job job,
        List<OfSource> sources,
        KafkaOptions kafka,
        Shell shell,
        @Nullable Path stdinFile) {
    private static final String STDIN = "-";

    /** The columns that a job file gives a source, and the one that holds its time. */
    record Declared(Schema schema, @Nullable String timeColumn) {}

    /** The inputs of one source. Each opening builds its own settings. */
    record OfSource(
            String name,
            List<String> arguments,
            Supplier<ReadSettings.Builder> settings,
            @Nullable Declared declared) {
        OfSource(String name, List<String> arguments, Supplier<ReadSettings.Builder> settings) {
            this(name, arguments, settings, null);
        }

        /** Names that are the same from any working directory. */
        List<String> identities() {
            return arguments.stream().map(Inputs::identityOf).toList();
        }
    }

    Inputs {
        if (Collections.frequency(arguments(sources), STDIN) > 1) {
            throw CommandException.usage("Stdin can be read only once. Give - once.");
        }
        // Now, so that an address with a password in it is neither stored nor shown as a difference between jobs.
        arguments(sources).stream().filter(KafkaTopic::isAddress).forEach(Input::parse);
    }

    Inputs(Job job, List<OfSource> sources, KafkaOptions kafka, Shell shell) {
        this(
                job,
                sources,
                kafka,
                shell,
                sources.stream().anyMatch(Inputs::hasStdinAndNoOtherFeed)
                        ? shell.stdinFile().orElse(null)
                        : null);
    }

    /** The same, for a run that goes on from one with these shapes. Where that had a pipe on stdin, a file there continues the pipe. */
    Inputs continuing(Map<String, Shape> shapes) {
        boolean hadPipe = sources.stream()
                .filter(source -> source.arguments().contains(STDIN))
                .map(source -> shapes.get(source.name()))
                .anyMatch(shape -> shape != null && shape.endless());
        return hadPipe ? new Inputs(job, sources, kafka, shell, null) : this;
    }

    /** Beside another feed, what a directory stores could not tell whether stdin had been a file or a pipe. */
    private static boolean hasStdinAndNoOtherFeed(OfSource source) {
        return source.arguments().contains(STDIN)
                && source.arguments().stream()
                        .allMatch(argument ->
                                argument.equals(STDIN) || (!isAddress(argument) && isAtRest(path(argument))));
    }

    private static boolean isAtRest(Path path) {
        return Files.isRegularFile(path) || Files.isDirectory(path);
    }

    private static List<String> arguments(List<OfSource> sources) {
        return sources.stream().flatMap(source -> source.arguments().stream()).toList();
    }

    private static String identityOf(String argument) {
        if (argument.contains("://") && !KafkaTopic.isAddress(argument)) {
            return Input.parse(argument).name();
        }
        return argument.equals(STDIN) || KafkaTopic.isAddress(argument)
                ? argument
                : path(argument).toAbsolutePath().normalize().toString();
    }

    private static boolean isAddress(String argument) {
        return Ports.isOne(argument) || KafkaTopic.isAddress(argument);
    }

    /** The files and directories that are read. */
    List<Path> paths() {
        return arguments(sources).stream()
                .filter(argument -> !isAddress(argument))
                .flatMap(argument ->
                        argument.equals(STDIN) ? shell.redirections().in().stream() : Stream.of(path(argument)))
                .toList();
    }

    /** Whether all are still there, and can be read again. */
    boolean areAtRest() {
        return (stdinFile != null || !arguments(sources).contains(STDIN))
                && arguments(sources).stream().noneMatch(Inputs::isAddress)
                && paths().stream().allMatch(Inputs::isAtRest);
    }

    /** Refuses an input that is not there. */
    void resolve() {
        sources.forEach(source -> resolve(source.arguments()));
    }

    private List<Input> resolve(List<String> arguments) {
        return arguments.stream()
                .map(argument -> argument.equals(STDIN) ? stdin() : Input.parse(argument))
                .map(input -> input instanceof Input.Kafka topic ? connected(topic) : input)
                .toList();
    }

    private Input connected(Input.Kafka input) {
        KafkaTopic topic = input.topic().properties(kafka.properties()).reportingTo(shell::show);
        return new Input.Kafka(topic, input.untilEnd());
    }

    private Input stdin() {
        return stdinFile == null ? new Input.Stream("stdin", shell.in()) : new Input.File(stdinFile);
    }

    private boolean isEndless(OfSource source) {
        return resolve(source.arguments()).stream()
                .anyMatch(input -> input instanceof Input.Kafka topic ? !topic.untilEnd() : input.isLive());
    }

    private Selection selection(OfSource source) {
        Intake intake = job.intake(source.name());
        Selection selection = source.declared() == null
                ? Objects.requireNonNull(job.query().sources().get(source.name()))
                : Selection.declared(source.declared().schema()).timeOptional();
        return intake.timing().ingest() ? selection.timeOptional() : selection;
    }

    /** What each source will be like, from its declaration or a sample of its files, unless a live input must tell. */
    Optional<Map<String, Shape>> foresee() {
        Inputs undeclared = new Inputs(
                job,
                sources.stream().filter(source -> source.declared() == null).toList(),
                kafka,
                shell,
                stdinFile);
        if (!undeclared.areAtRest()) {
            return Optional.empty();
        }
        Map<String, Shape> shapes = new HashMap<>();
        try (Readers readers = undeclared.open(source -> Widths.sampled())) {
            shapes.putAll(readers.shapes());
        }
        for (OfSource source : sources) {
            Declared declared = source.declared();
            if (declared != null) {
                shapes.put(source.name(), new Shape(declared.schema(), declared.timeColumn(), isEndless(source)));
            }
        }
        return Optional.of(shapes);
    }

    /** Files with no symbol column are about one instrument, so those of later sources take the first's name. */
    Readers open(Function<String, Widths> widths) {
        Map<String, InputReader> readers = new LinkedHashMap<>();
        Ports ports = new Ports(shell.messages());
        try {
            Map<String, List<Input>> inputs = new LinkedHashMap<>();
            sources.forEach(source -> inputs.put(source.name(), ports.listen(resolve(source.arguments()))));
            for (OfSource source : sources) {
                ReadSettings.Builder settings = source.settings().get().source(source.name());
                readers.values().stream()
                        .findFirst()
                        .flatMap(InputReader::instrument)
                        .ifPresent(settings::defaultName);
                readers.put(
                        source.name(),
                        InputReader.open(
                                Objects.requireNonNull(inputs.get(source.name())),
                                selection(source),
                                settings.build(),
                                widths.apply(source.name())));
            }
            return new Readers(
                    readers,
                    sources.stream().filter(this::isEndless).map(OfSource::name).collect(Collectors.toSet()));
        } catch (RuntimeException e) {
            readers.values().forEach(InputReader::close);
            ports.closeAfter(e);
            throw e;
        }
    }

    private static Path path(String argument) {
        return PathNames.of("an input", argument);
    }
}
