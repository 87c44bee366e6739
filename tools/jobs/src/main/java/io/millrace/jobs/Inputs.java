package io.millrace.jobs;

import static io.millrace.jobs.internal.setting.JobSettings.CANCEL;
import static io.millrace.jobs.internal.setting.JobSettings.CORRECT_WITHIN;
import static io.millrace.jobs.internal.setting.JobSettings.ID;
import static io.millrace.jobs.internal.setting.JobSettings.OF_QUOTES;
import static io.millrace.jobs.internal.setting.JobSettings.WHERE;
import static java.util.Objects.requireNonNull;

import io.millrace.connectors.ColumnSelection;
import io.millrace.connectors.RowInput;
import io.millrace.connectors.RowOutput;
import io.millrace.connectors.input.InputCorrections;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import io.millrace.jobs.internal.query.EventRange;
import io.millrace.jobs.internal.query.JobDefinition;
import io.millrace.jobs.internal.query.QueryPlan;
import io.millrace.jobs.internal.query.Scope;
import io.millrace.jobs.internal.query.SourceShape;
import io.millrace.jobs.internal.query.SqlCondition;
import io.millrace.jobs.internal.store.StoredJob;
import io.millrace.jobs.spec.CorrectionSpec;
import io.millrace.jobs.spec.Query;
import io.millrace.jobs.spec.SettingException;
import io.millrace.jobs.spec.SourceSpec;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The inputs of each of a job's sources, before they are open.
 *
 * @param stdinFile the file that {@code -} stands for, or null if that is read as a pipe
 * @param directory where rows are journaled, or null. With one, even the columns which the job does not read matter.
 */
record Inputs(
        JobDefinition job,
        RunContext context,
        Map<String, String> kafkaConfig,
        @Nullable Path stdinFile,
        @Nullable Path directory) {
    private static final String STDIN = "-";

    static Inputs of(JobDefinition job, RunContext context, Map<String, String> kafkaConfig, @Nullable Path directory) {
        // Beside another feed, what a directory stores could not tell whether stdin had been a file or a pipe.
        boolean mayBeFile = job.sources().values().stream()
                .anyMatch(source -> source.inputs().contains(STDIN)
                        && !follows(source)
                        && source.inputs().stream().allMatch(input -> input.equals(STDIN) || isAtRest(input)));
        return new Inputs(
                job, context, kafkaConfig, mayBeFile ? context.streams().inFile() : null, directory);
    }

    /** Refuses an address with a password in it now, so that it is neither stored nor shown. */
    static void requireReadable(Collection<SourceSpec> sources) {
        List<String> all = sources.stream()
                .flatMap(source -> source.inputs().stream())
                .map(Inputs::identityOf)
                .toList();
        if (Collections.frequency(all, STDIN) > 1) {
            throw new SettingException("Stdin can be read only once. Give - once.");
        }
    }

    static String identityOf(String input) {
        if (input.isEmpty()) {
            throw new SettingException(
                    "Invalid value for an input: the path is empty; if it comes from a variable, check that it is set.");
        }
        return RowInput.identityOf(input);
    }

    /** The declared column that holds a source's event time: the one named, or else the only timestamp. */
    static Optional<String> declaredTime(SourceSpec source) {
        Schema declared = source.declared();
        if (declared == null
                || source.timing().ingest()
                || (ReferenceTables.deniesTime(source) && !declared.has(ReadOption.NO_TIME))) {
            return Optional.empty();
        }
        List<String> timestamps = declared.columns().stream()
                .filter(column -> column.type().equals(ColumnType.TIMESTAMP))
                .map(Column::name)
                .toList();
        List<String> named = source.reading()
                .get(ReadOption.TIME)
                .map(time -> List.of(time.split(",", -1)))
                .orElse(timestamps);
        List<String> found = timestamps.stream()
                .filter(name -> named.stream().anyMatch(name::equalsIgnoreCase))
                .toList();
        if (found.size() != 1 && !named.isEmpty()) {
            throw new SettingException(
                    "'{}' must name the one TIMESTAMP column that holds a row's time. {}",
                    ReadOption.TIME,
                    timestamps.isEmpty()
                            ? "Declare one."
                            : "Those declared are " + String.join(", ", timestamps)
                                    + ". For a table with no time, give none.");
        }
        return found.stream().findFirst();
    }

    /** The same, for a run that goes on from one with these shapes. Where that had a pipe on stdin, a file there continues the pipe. */
    Inputs continuing(StoredJob stored) {
        boolean hadPipe = job.sources().entrySet().stream()
                .anyMatch(source -> source.getValue().inputs().contains(STDIN)
                        && stored.shapes().containsKey(source.getKey())
                        && stored.shape(source.getKey()).endless());
        return hadPipe ? new Inputs(job, context, kafkaConfig, null, directory) : this;
    }

    /** The same, with each range as wide as the query needs. The shapes of an earlier run, if there is one, spare a look at the files. */
    Inputs withReach(Optional<StoredJob> earlier) {
        Inputs whole = new Inputs(
                job.withSources((name, source) -> EventRange.ALL.on(source)),
                context,
                kafkaConfig,
                stdinFile,
                directory);
        JobDefinition read = QueryPlan.asRead(
                job,
                () -> !areAtRest()
                        ? Optional.empty()
                        : earlier.map(StoredJob::shapes).or(whole::foresee));
        return new Inputs(read, context, kafkaConfig, stdinFile, directory);
    }

    /** The same, with each reference table read once and with no event time. A job that goes on from another keeps to what that found. */
    Inputs withReferenceTables(Optional<StoredJob> earlier) {
        JobDefinition read = earlier.map(stored -> ReferenceTables.asStored(job, stored, this::peek))
                .orElseGet(() -> ReferenceTables.find(job, this::peek));
        read.sources().forEach((name, source) -> {
            if (follows(job.source(name)) && !follows(source)) {
                context.reportOnce(Diagnostic.of(
                        Diagnostic.Kind.NOTE,
                        name,
                        Message.of("'{}' is a reference table, so it is read once and not followed.", name)));
            }
        });
        return new Inputs(read, context, kafkaConfig, stdinFile, directory);
    }

    /** What a source's files would be like with other settings. It is empty for a feed, and for files that do not suit those. */
    private Optional<SourceShape> peek(String name, SourceSpec source) {
        if (!isAtRest(source) || source.inputs().contains(STDIN)) {
            return Optional.empty();
        }
        Inputs changed = new Inputs(
                job.withSources((other, given) -> other.equals(name) ? source : given),
                context,
                kafkaConfig,
                stdinFile,
                directory);
        try (RowInput input = changed.builder(name)
                .select(changed.columnsOf(name))
                .onDiagnostic(diagnostic -> {})
                .sampleTypes()
                .open()) {
            return Optional.of(
                    new SourceShape(input.schema(), input.timeColumn().orElse(null), false));
        } catch (LayoutException | InputException toldWhenItIsOpened) {
            return Optional.empty();
        }
    }

    private static boolean isAtRest(String input) {
        return RowInput.pathOf(input).filter(Files::isDirectory).isPresent()
                || RowInput.filesOf(input).stream()
                        .anyMatch(path -> Files.isRegularFile(path) || Files.isDirectory(path));
    }

    private boolean isAtRest(SourceSpec source) {
        return !follows(source)
                && source.inputs().stream()
                        .allMatch(input -> input.equals(STDIN) ? stdinFile != null : isAtRest(input));
    }

    static boolean follows(SourceSpec source) {
        return source.reading().get(ReadOption.FOLLOW).orElse(false);
    }

    /** Whether all are still there, and can be read again. */
    boolean areAtRest() {
        return job.sources().values().stream().allMatch(this::isAtRest);
    }

    /** The files and directories that are read. */
    List<Path> paths() {
        return job.sources().values().stream()
                .flatMap(source -> source.inputs().stream())
                .flatMap(input -> input.equals(STDIN)
                        ? context.streams().inPaths().stream()
                        : Stream.concat(filesOf(input), RowOutput.queueOf(input).stream()))
                .toList();
    }

    /** The files and runs that an input stands for. The job's own directory is no part of a folder. */
    private Stream<Path> filesOf(String input) {
        return RowInput.filesOf(input).stream()
                .filter(path -> RowInput.pathOf(input).equals(Optional.of(path)) || !isInDirectory(path));
    }

    private boolean isInDirectory(Path path) {
        return directory != null
                && path.toAbsolutePath()
                        .normalize()
                        .startsWith(directory.toAbsolutePath().normalize());
    }

    /** Refuses an output that this run or the next would take for one of a folder's files. */
    void requireApartFrom(Path output) {
        for (SourceSpec source : job.sources().values()) {
            for (String input : source.inputs()) {
                if (!isInDirectory(output) && RowInput.covers(input, output)) {
                    throw new SettingException(
                            "{} would be read as part of the input {}. Name a file outside it.", output, input);
                }
            }
        }
    }

    /** Refuses an input that is not there, and settings that do not suit the inputs. */
    void check() {
        job.sources().forEach((name, source) -> {
            if (builder(name).isEndless() && source.corrections() != null && source.correctWithin() == null) {
                throw new SettingException(
                        "{}{} on a live input needs {}, which says how long a row can be corrected, and so must be kept. For a finished file, name it in place of a pipe.",
                        Scope.of(job.query(), name).prefix(),
                        ID,
                        CORRECT_WITHIN.to("8h"));
            }
        });
        if (!(job.query() instanceof Query.Sql)) {
            SourceSpec trades = job.source(Query.TRADES);
            trades.inputs().stream()
                    .flatMap(this::filesOf)
                    .forEach(input -> EarlierRuns.requireReadAlike(input, trades));
        }
    }

    private RowInput.Builder builder(String name) {
        SourceSpec source = job.source(name);
        RowInput.Builder builder = RowInput.builder()
                .source(name)
                .inputZone(job.zone())
                .options(source.reading())
                .kafkaConfig(kafkaConfig)
                .settingNames(context.names())
                .onListening(address -> context.note("Listening on {}. The job runs until it is stopped.", address));
        Optional.ofNullable(directory).ifPresent(builder::excluding);
        for (String input : source.inputs()) {
            if (!input.equals(STDIN)) {
                builder.from(input);
            } else if (stdinFile == null) {
                builder.from("stdin", context.streams().in());
            } else {
                builder.from(stdinFile);
            }
        }
        if (source.where() != null) {
            builder.where(new SqlCondition(WHERE, source.where(), name, job.zone()));
        }
        CorrectionSpec corrections = source.corrections();
        if (corrections != null) {
            String cancel = corrections.cancel();
            builder.corrections(new InputCorrections(
                    corrections.id(), cancel == null ? null : new SqlCondition(CANCEL, cancel, name, job.zone())));
        }
        return job.query() instanceof Query.AsOf && name.equals(Query.QUOTES) ? builder.secondary(OF_QUOTES) : builder;
    }

    private ColumnSelection columnsOf(String name) {
        SourceSpec source = job.source(name);
        ColumnSelection columns = source.declared() == null
                ? QueryPlan.of(job)
                        .columnsOf(
                                name,
                                directory != null
                                        || job.sources().values().stream().anyMatch(any -> any.late() != null)
                                        || source.reading()
                                                .get(ReadOption.STRICT)
                                                .orElse(false))
                : ColumnSelection.declared(source.declared()).timeOptional();
        return source.timing().ingest() ? columns.timeOptional() : columns;
    }

    /** What each source will be like, from its declaration or a sample of its files, unless a feed must tell. */
    Optional<Map<String, SourceShape>> foresee() {
        List<String> undeclared = job.sources().keySet().stream()
                .filter(name -> job.source(name).declared() == null)
                .toList();
        if (!undeclared.stream().map(job::source).allMatch(this::isAtRest)) {
            return Optional.empty();
        }
        Map<String, SourceShape> shapes = new HashMap<>();
        try (OpenInputs sampled = open(undeclared, (name, builder) -> builder.sampleTypes())) {
            shapes.putAll(sampled.shapes());
        }
        job.sources().forEach((name, source) -> {
            if (source.declared() != null) {
                shapes.put(
                        name,
                        new SourceShape(
                                source.declared(),
                                declaredTime(source).orElse(null),
                                builder(name).isEndless()));
            }
        });
        return Optional.of(shapes);
    }

    /** Gives each source the columns that it had in an earlier run, and with {@code takesNew} also those that its inputs have gained. */
    static BiFunction<String, RowInput.Builder, RowInput.Builder> typesOf(StoredJob earlier, boolean takesNew) {
        return (source, builder) -> {
            SourceShape was = earlier.shapes().get(source);
            return was == null ? builder : builder.storedTypes(was.schema(), was.gained(), takesNew);
        };
    }

    /** What a source will be like after an upgrade. A feed is not read, so it gains only the columns that are declared or given a type. */
    SourceShape foreseeUpgraded(String name, StoredJob earlier) {
        SourceSpec source = job.source(name);
        SourceShape was = earlier.shapes().get(name);
        boolean endless = builder(name).isEndless();
        if (source.declared() != null) {
            return new SourceShape(source.declared(), declaredTime(source).orElse(null), endless);
        }
        Inputs unfollowed = new Inputs(
                job.withSources((any, given) -> given.with(ReadOption.FOLLOW, null)),
                context,
                kafkaConfig,
                stdinFile,
                directory);
        if (isAtRest(unfollowed.job.source(name))) {
            try (OpenInputs open = unfollowed.open(List.of(name), typesOf(earlier, true))) {
                SourceShape found = requireNonNull(open.shapes().get(name));
                return new SourceShape(found.schema(), found.timeColumn(), endless);
            }
        } else if (was == null) {
            throw needsColumns();
        }
        Map<String, ColumnType> types = new LinkedHashMap<>();
        was.schema().columns().forEach(column -> types.put(column.name(), column.type()));
        source.reading().get(ReadOption.TYPE).orElse(Map.of()).forEach((column, type) -> {
            Optional<String> known = ColumnSelection.find(was.schema(), column).map(Column::name);
            if (known.isPresent() || job.query() instanceof Query.Sql) {
                types.put(known.orElse(column), type);
            }
        });
        Schema.Builder schema = Schema.builder();
        types.forEach(schema::column);
        return new SourceShape(schema.build(), was.timeColumn(), endless);
    }

    static SettingException needsColumns() {
        return new SettingException(
                "A plan is made without reading a live input, so it needs that input's columns. Declare them in a job file, or name a file like the input.");
    }

    /** @param types says where each source's types come from. By default, files are scanned for them. */
    OpenInputs open(BiFunction<String, RowInput.Builder, RowInput.Builder> types) {
        boolean areAtRest = areAtRest();
        context.enter(areAtRest ? JobProgress.Phase.SCANNING : JobProgress.Phase.WAITING);
        context.monitor().waitingFor(Message.text(areAtRest ? "a scan of the input" : "its input to be read"));
        return open(List.copyOf(job.sources().keySet()), types);
    }

    private OpenInputs open(List<String> sources, BiFunction<String, RowInput.Builder, RowInput.Builder> types) {
        OpenInputs.Notes notes = new OpenInputs.Notes(context);
        List<RowInput.Builder> builders = sources.stream()
                .map(name ->
                        types.apply(name, builder(name).select(columnsOf(name)).onDiagnostic(notes)))
                .toList();
        List<RowInput> opened = context.stoppable(() -> RowInput.open(builders));
        Map<String, RowInput> bySource = new LinkedHashMap<>();
        Map<String, SourceShape> shapes = new LinkedHashMap<>();
        for (int i = 0; i < sources.size(); i++) {
            RowInput input = opened.get(i);
            bySource.put(sources.get(i), input);
            shapes.put(
                    sources.get(i),
                    new SourceShape(
                            input.schema(),
                            input.timeColumn().orElse(null),
                            builders.get(i).isEndless(),
                            input.gainedColumns()));
        }
        return new OpenInputs(bySource, shapes, notes);
    }
}
