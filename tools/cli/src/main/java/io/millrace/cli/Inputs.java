package io.millrace.cli;

import io.millrace.connectors.ColumnSelection;
import io.millrace.connectors.RowInput;
import io.millrace.connectors.internal.kafka.KafkaTopic;
import io.millrace.diagnostic.Diagnostic;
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
import java.util.function.BiConsumer;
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
            Supplier<RowInput.Builder> settings,
            @Nullable Declared declared) {
        OfSource(String name, List<String> arguments, Supplier<RowInput.Builder> settings) {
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
        arguments(sources).stream().filter(KafkaTopic::isAddress).forEach(RowInput::identityOf);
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
        return argument.equals(STDIN) || argument.contains("://")
                ? RowInput.identityOf(argument)
                : path(argument).toAbsolutePath().normalize().toString();
    }

    private static boolean isAddress(String argument) {
        return argument.contains("://");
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
        sources.forEach(source -> resolve(source, RowInput.builder()));
    }

    private RowInput.Builder resolve(OfSource source, RowInput.Builder builder) {
        for (String argument : source.arguments()) {
            if (!argument.equals(STDIN)) {
                builder.from(argument);
            } else if (stdinFile == null) {
                builder.from("stdin", shell.in());
            } else {
                builder.from(stdinFile);
            }
            if (KafkaTopic.isAddress(argument)) {
                builder.kafkaConfig(kafka.properties());
            }
        }
        return builder;
    }

    private boolean isEndless(OfSource source) {
        return resolve(source, RowInput.builder()).isEndless();
    }

    private ColumnSelection selection(OfSource source) {
        Intake intake = job.intake(source.name());
        ColumnSelection selection = source.declared() == null
                ? Objects.requireNonNull(job.query().sources().get(source.name()))
                : ColumnSelection.declared(source.declared().schema()).timeOptional();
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
        try (Readers readers = undeclared.open((source, input) -> input.sampleTypes())) {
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
    Readers open(BiConsumer<String, RowInput.Builder> widths) {
        List<RowInput.Builder> builders = sources.stream()
                .map(source -> {
                    RowInput.Builder builder = resolve(source, source.settings().get())
                            .source(source.name())
                            .select(selection(source))
                            .onListening(address -> shell.messages().say("Listening on " + address + ". Ctrl-C stops."))
                            .onDiagnostic(told -> {
                                if (told.kind() != Diagnostic.Kind.NOTE) {
                                    shell.messages().warn(told.message().spell(Flags.NAMES));
                                }
                            });
                    widths.accept(source.name(), builder);
                    return builder;
                })
                .toList();
        Map<String, RowInput> readers = new LinkedHashMap<>();
        RowInput.open(builders)
                .forEach(reader -> readers.put(sources.get(readers.size()).name(), reader));
        return new Readers(
                readers,
                sources.stream().filter(this::isEndless).map(OfSource::name).collect(Collectors.toSet()));
    }

    private static Path path(String argument) {
        return PathNames.of("an input", argument);
    }
}
