package io.millrace.connectors;

import io.millrace.Checkpoint;
import io.millrace.Engine;
import io.millrace.Source;
import io.millrace.connectors.input.BatchSource;
import io.millrace.connectors.input.ByteSource;
import io.millrace.connectors.input.DocumentDecoder;
import io.millrace.connectors.input.InputCondition;
import io.millrace.connectors.input.InputConnector;
import io.millrace.connectors.input.InputCorrections;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.input.ReadProgress;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.input.WiderRowException;
import io.millrace.connectors.internal.chronicle.QueueAddress;
import io.millrace.connectors.internal.chronicle.read.QueueSource;
import io.millrace.connectors.internal.file.FileSource;
import io.millrace.connectors.internal.file.StreamSource;
import io.millrace.connectors.internal.folder.Folder;
import io.millrace.connectors.internal.folder.Listing;
import io.millrace.connectors.internal.follow.FollowedFiles;
import io.millrace.connectors.internal.input.Arguments;
import io.millrace.connectors.internal.input.InputSources;
import io.millrace.connectors.internal.input.SourceInputs;
import io.millrace.connectors.internal.journal.FollowedJournal;
import io.millrace.connectors.internal.journal.JournalSource;
import io.millrace.connectors.internal.kafka.read.TopicSource;
import io.millrace.connectors.internal.layout.ColumnFinder;
import io.millrace.connectors.internal.layout.TypePolicy;
import io.millrace.connectors.internal.pump.PreparedInput;
import io.millrace.connectors.internal.pump.Pump;
import io.millrace.connectors.internal.table.InputPosition;
import io.millrace.connectors.internal.table.ReadSettings;
import io.millrace.connectors.internal.tcp.OpenPorts;
import io.millrace.connectors.internal.tcp.TcpAddress;
import io.millrace.connectors.spelling.DateOrder;
import io.millrace.connectors.spelling.DecimalMark;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.connectors.spelling.ReadOptions;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.diagnostic.SettingNames;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads files, pipes, ports, topics, Chronicle queues and the journals of earlier runs into one source. One thread opens, pumps and closes
 * it, and any may call {@link #stop}. What goes wrong with an input throws a {@link io.millrace.error.MillraceException}.
 *
 * <pre>{@code
 * try (RowInput input = RowInput.builder().from("trades.csv").open()) {
 *     Source trades = pipeline.source("trades", input.schema(), EventTime.of(input.timeColumn().orElseThrow()));
 *     // Build the rest of the pipeline.
 *     try (Engine engine = Engine.builder(pipeline).directory(dir).start()) {
 *         if (input.pump(engine, trades)) {
 *             engine.finish();
 *         }
 *     }
 * }
 * }</pre>
 */
public final class RowInput implements AutoCloseable {
    private final SourceInputs inputs;

    private final ReadSettings settings;
    private final TypePolicy types;
    private final Consumer<Diagnostic> diagnostics;
    private final boolean live;
    private volatile boolean stopped;
    private boolean spent;
    private final Set<Message> toldNotes = new HashSet<>();

    private RowInput(Builder builder, List<InputSource> named, Optional<String> defaultName) {
        settings = new ReadSettings(
                builder.options,
                builder.source,
                builder.where,
                builder.corrections,
                defaultName,
                builder.ownSettings,
                builder.names,
                Optional.empty());
        diagnostics = builder.diagnostics;
        types = builder.types;
        live = named.stream().anyMatch(input -> input.isLive() || builder.follows(input));
        if (live) {
            diagnostics.accept(Diagnostic.of(
                    Diagnostic.Kind.AWAITING_INPUT,
                    builder.source,
                    Message.of(
                            "Waiting for the first row of the source '{}', from {}.",
                            builder.source,
                            named.stream()
                                    .filter(input -> input.isLive() || builder.follows(input))
                                    .map(InputSource::name)
                                    .collect(Collectors.joining(" and ")))));
        }
        inputs = new SourceInputs(
                new Arguments(named, List.copyOf(builder.connectors), List.copyOf(builder.excluded)),
                builder.selection.mapping(),
                builder.selection.needsTime(),
                settings,
                builder.types,
                diagnostics);
    }

    /** Starts with no inputs and no options. */
    public static Builder builder() {
        return new Builder();
    }

    /**
     * Opens the inputs of several sources, in order. It listens on all their ports before it waits for any. Inputs with no column of
     * symbols are taken to be about one instrument, so those of later sources get the name that the first source has for it.
     *
     * @return one for each builder. If any fails, all are closed.
     * @throws LayoutException if a layout is ambiguous or unusable, or does not suit the options
     * @throws InputException if an input cannot be read
     */
    public static List<RowInput> open(List<Builder> builders) {
        OpenPorts ports = new OpenPorts();
        List<RowInput> all = new ArrayList<>();
        try {
            List<List<InputSource>> inputs =
                    builders.stream().map(builder -> builder.connect(ports)).toList();
            for (Builder builder : builders) {
                Optional<String> instrument = all.stream().findFirst().flatMap(first -> first.inputs.instrument());
                all.add(new RowInput(builder, inputs.get(all.size()), instrument));
            }
            all.forEach(RowInput::tellNotes);
            return all;
        } catch (RuntimeException e) {
            all.forEach(RowInput::close);
            ports.closeAfter(e);
            throw e;
        }
    }

    /**
     * The path in an argument of {@link Builder#from(String)}, whether or not anything is there.
     *
     * @return empty for standard input and for an address
     * @throws LayoutException if it is neither of those, nor a path
     */
    public static Optional<Path> pathOf(String input) {
        return InputSources.pathOf(input);
    }

    /**
     * A name for an argument of {@link Builder#from(String)} that is the same from any working directory, and is safe to store and show.
     *
     * @throws LayoutException if it is a malformed address, such as one with a password
     */
    public static String identityOf(String input) {
        if (QueueAddress.isAddress(input)) {
            return QueueSource.parse(input, null).address().absolute();
        }
        return pathOf(input)
                .map(path -> path.toAbsolutePath().normalize().toString())
                .orElseGet(() -> InputSources.added(input, List.of())
                        .map(InputSource::name)
                        .orElseGet(() -> InputSources.parse(input) instanceof TcpAddress port ? port.name() : input));
    }

    /**
     * The files and directories of runs that an argument of {@link Builder#from(String)} stands for now.
     *
     * @return what a folder holds or a pattern matches; any other path as it is; and nothing for standard input or an address
     */
    public static List<Path> filesOf(String input) {
        return pathOf(input).stream()
                .flatMap(path -> Folder.at(path)
                        .map(folder -> folder.list(List.of()).entries().stream().map(Listing.Entry::path))
                        .orElse(Stream.of(path)))
                .toList();
    }

    /** Whether an argument of {@link Builder#from(String)} is a folder or a pattern that would read a file, if that were there. */
    public static boolean covers(String input, Path file) {
        return pathOf(input)
                .flatMap(Folder::at)
                .filter(folder -> folder.covers(file))
                .isPresent();
    }

    /** The last line that a checkpoint's lane had read, if it was fed from a file, a pipe or a port. */
    public static OptionalLong lineAt(Checkpoint.LaneState lane) {
        return lane.position().filter(InputPosition::isOne).stream()
                .mapToLong(stored -> InputPosition.read(stored).line)
                .findFirst();
    }

    /** The columns for the source. Roles are named after themselves, and come in the order of {@link Role}, before any that corrections need. */
    public Schema schema() {
        return inputs.opened().schema();
    }

    /** The columns that the source did not have when its journal began, to be given to {@link Builder#storedTypes(Schema, List, boolean)} next time. */
    public List<String> gainedColumns() {
        return types.keeping(schema()).gained();
    }

    /** The column that holds event time, if one does. */
    public Optional<String> timeColumn() {
        return inputs.opened().timeColumn();
    }

    /**
     * The first input's column that a job would take for a role.
     *
     * @throws LayoutException if several could have the role
     */
    public Optional<String> columnFor(Role role) {
        return ColumnFinder.nameFor(inputs.opened().inputs().get(0).copier().table(), role, settings);
    }

    /** What was chosen or passed over on the user's behalf, as sentences to show. The pump may add to them. */
    public List<String> notes() {
        return allNotes().map(settings::spell).toList();
    }

    private Stream<Message> allNotes() {
        Stream<Message> ofFormats = inputs.opened().inputs().stream().flatMap(input -> input.table().notes().stream());
        Stream<Message> ofRows = inputs.opened().inputs().stream()
                .flatMap(input -> input.copier().notes());
        return Stream.of(inputs.notes().stream(), ofFormats, inputs.opened().notes().stream(), ofRows)
                .flatMap(notes -> notes)
                .distinct();
    }

    private void tellNotes() {
        allNotes()
                .filter(toldNotes::add)
                .forEach(note -> diagnostics.accept(
                        Diagnostic.of(Diagnostic.Kind.NOTE, settings.source(), settings.reword(note))));
    }

    /** Whether any input can be read only once, as it arrives: a pipe, a port, a topic or a queue. */
    public boolean isLive() {
        return live;
    }

    /** How far the pump has come. Any thread may call it. */
    public ReadProgress progress() {
        return inputs.opened().inputs().stream()
                .map(PreparedInput::table)
                .map(table -> new ReadProgress(table.readBytes().get(), table.sizeBytes()))
                .reduce(live ? new ReadProgress(0, OptionalLong.empty()) : ReadProgress.NONE, ReadProgress::plus);
    }

    /**
     * Checks the files against what a run had read of them, with no engine. Live inputs are left alone.
     *
     * @param source the name of the source that these inputs fed
     * @throws InputException if one differs, or has grown since it was read to its end, or if a folder has a new file
     */
    public void requireUnchangedSince(Checkpoint checkpoint, String source) {
        inputs.requireUnchangedSince(checkpoint, source, () -> stopped);
    }

    /**
     * Waits until a pipe brings a row that a finished run had not read, or until all pipes have ended. It needs no engine, and a
     * pump goes on from that row.
     *
     * @param directory the run's
     * @param finished the checkpoint at the run's end
     * @param source the name of the source that these inputs fed
     * @return whether there is such a row
     */
    public boolean bringsNewRows(Path directory, Checkpoint finished, String source) {
        return inputs.opened().inputs().stream().anyMatch(input -> input.bringsNewRecord(directory, finished, source));
    }

    /**
     * Writes the rows to a source that has {@link #schema} and no other lanes, and ends each lane with its input. Call it
     * once. Unreadable rows go to the source's rejects. On a restarted engine, each input goes on where the journal ends. If the
     * engine has a directory and an input is a pipe, the end is {@linkplain Engine#beginProvisionalEnd provisional}.
     *
     * @return true if every input has ended, and false if {@link #stop} came first
     * @throws InputException if an input cannot be read, differs from the journal, or has an unreadable row in a strict run
     * @throws LayoutException if a later row shows that an input is not what it was taken for
     * @throws WiderRowException if the types were {@linkplain Builder#sampleTypes sampled} and a row does not fit them
     */
    public boolean pump(Engine engine, Source source) {
        return pump(engine, Map.of(source, this));
    }

    /**
     * Like {@link #pump(Engine, Source)}, for several sources. Their files are read in turns, always the one furthest
     * behind in time and of equals the first in the map. Stopping one stops all.
     */
    public static boolean pump(Engine engine, Map<Source, RowInput> inputs) {
        Map<Source, List<PreparedInput>> prepared = new LinkedHashMap<>();
        inputs.forEach((source, input) -> prepared.put(source, input.take(engine, source)));
        RowInput[] all = inputs.values().toArray(RowInput[]::new);
        boolean ended = new Pump(engine, () -> isAnyStopped(all)).run(prepared);
        inputs.values().forEach(RowInput::tellNotes);
        return ended;
    }

    private static boolean isAnyStopped(RowInput[] inputs) {
        for (RowInput input : inputs) {
            if (input.stopped) {
                return true;
            }
        }
        return false;
    }

    private List<PreparedInput> take(Engine engine, Source source) {
        if (!source.schema().equals(schema())) {
            throw new IllegalArgumentException("The source '" + source.name() + "' has the columns " + source.schema()
                    + ", but the inputs give " + schema() + ".");
        }
        if (spent) {
            throw new IllegalStateException("The reader has been pumped or closed. Open the inputs again.");
        }
        spent = true;
        List<PreparedInput> taken = inputs.take(engine, source);
        if (timeColumn().isPresent() && source.timeColumn().equals(timeColumn())) {
            taken.forEach(input -> input.copier().requireTime());
        }
        return taken;
    }

    /** Makes the pump journal the rows in hand and return soon, also while a pipe is silent. It does not wait for that. */
    public void stop() {
        stopped = true;
    }

    /** Lets go of the inputs. */
    @Override
    public void close() {
        spent = true;
        inputs.close();
    }

    /** Collects inputs and options. An ordinary file needs no option. A builder of files can be opened many times. */
    public static final class Builder {
        private final List<InputSource> inputs = new ArrayList<>();
        private final List<InputConnector> connectors = new ArrayList<>();
        private final List<Path> excluded = new ArrayList<>();
        private ReadOptions options = ReadOptions.NONE;
        private String source = "";
        private Optional<InputCondition> where = Optional.empty();
        private Optional<InputCorrections> corrections = Optional.empty();
        private Optional<Map<Setting, Setting>> ownSettings = Optional.empty();
        private SettingNames names = SettingNames.METHODS;
        private TypePolicy types = new TypePolicy(false, Optional.empty());
        private Consumer<Diagnostic> diagnostics = Builder::log;
        private Consumer<String> listening = address -> {};
        private ColumnSelection selection = ColumnSelection.all().timeOptional();
        private Map<String, String> kafkaConfig = Map.of();

        private Builder() {}

        private static void log(Diagnostic diagnostic) {
            if (diagnostic.kind() != Diagnostic.Kind.NOTE && diagnostic.kind() != Diagnostic.Kind.AWAITING_INPUT) {
                System.getLogger("io.millrace").log(System.Logger.Level.WARNING, diagnostic.message());
            }
        }

        /**
         * Adds a {@linkplain #from(Path) path}, {@code -} for stdin, {@code tcp://HOST:PORT}, {@code kafka://HOST:PORT/TOPIC}, {@code chronicle://PATH}, or whatever an {@link InputConnector} takes.
         *
         * @throws LayoutException if it is a malformed or unknown address
         * @throws InputException if there is nothing at the path
         */
        public Builder from(String input) {
            return pathOf(input)
                    .filter(this::awaits)
                    .map(this::from)
                    .orElseGet(() -> from(InputSources.find(input, connectors)));
        }

        /** Adds a file, a named pipe, the directory of an earlier run, a folder, or a pattern such as {@code ticks/2024-01-??.csv}. */
        public Builder from(Path path) {
            return from(awaits(path) ? new FileSource(path, false) : InputSources.find(path, connectors));
        }

        private boolean awaits(Path path) {
            return options.get(ReadOption.FOLLOW).orElse(false) && FollowedFiles.isBetweenRotations(path);
        }

        /** Keeps a directory out of the folders and patterns that are read. Give it that of the engine, if it may lie in one of them. */
        public Builder excluding(Path directory) {
            excluded.add(directory);
            return this;
        }

        /** Adds a live stream, which messages call by this name. It is closed with the {@code RowInput}. */
        public Builder from(String name, InputStream bytes) {
            return from(new StreamSource(name, bytes));
        }

        /**
         * Adds a Chronicle queue whose documents a decoder of your own makes into rows.
         *
         * @param address {@code chronicle://PATH}, which is read from its oldest document and then followed; with {@code ?until=end}, only to its present end
         * @param columns those that the decoder fills
         * @throws LayoutException if the address is malformed
         * @throws InputException if there is no queue
         */
        public Builder fromQueue(String address, Schema columns, DocumentDecoder decoder) {
            return from(QueueSource.parse(address, new QueueSource.Decoding(columns, decoder))
                    .found());
        }

        /** Adds a {@link ByteSource} or a {@link BatchSource} of the program's own. */
        public Builder from(InputSource input) {
            inputs.add(input);
            return this;
        }

        /** Offers the paths and addresses that are added after this call to a connector, before those on the class path. */
        public Builder connector(InputConnector connector) {
            connectors.add(connector);
            return this;
        }

        /**
         * Reads only these columns, with these types. Otherwise all are read, and their types are inferred from every row
         * of a file, or the first of a live input. So declare the columns of a live input whose run is to resume.
         */
        public Builder schema(Schema columns) {
            return select(ColumnSelection.declared(columns).timeOptional());
        }

        /** Which columns to read. The default is all of them, with event time if the inputs have it. */
        public Builder select(ColumnSelection columns) {
            selection = columns;
            return this;
        }

        /**
         * Takes types from the first rows of each file, which saves reading it twice. A later row that does not fit makes the pump throw
         * {@link WiderRowException}. Beside a live input, which cannot start over, this has no effect.
         */
        public Builder sampleTypes() {
            types = new TypePolicy(true, Optional.empty());
            return this;
        }

        /** Keeps the columns and types that the source had in the run that is being resumed. A value that does not fit is rejected. */
        public Builder storedTypes(Schema earlier) {
            types = new TypePolicy(false, Optional.of(earlier));
            return this;
        }

        /**
         * Like {@link #storedTypes(Schema)}, for a source that has gained columns in upgrades.
         * An input may lack those, and a file that was read in part before still resumes.
         *
         * @param gained the columns of {@code earlier} that it did not have when its journal began
         * @param takesNew whether it now gains, after the others, those that its inputs have beyond {@code earlier}
         */
        public Builder storedTypes(Schema earlier, List<String> gained, boolean takesNew) {
            types = new TypePolicy(false, Optional.of(earlier), List.copyOf(gained), takesNew, List.of());
            return this;
        }

        /** Widens the types that it infers, so that they also hold the values of the same columns in another schema, such as an earlier day's. */
        public Builder typesHolding(Schema other) {
            types = types.holding(other);
            return this;
        }

        /** The condition that rows must meet. See {@link InputCondition} for when the pipeline must apply it too. */
        public Builder where(InputCondition condition) {
            where = Optional.of(condition);
            return this;
        }

        /** Says that rows may replace or cancel earlier ones. The pipeline must then apply the {@linkplain #where condition} itself. */
        public Builder corrections(InputCorrections given) {
            corrections = Optional.of(given);
            return this;
        }

        /** Adds options, which replace earlier ones of the same kind. The methods below are short for the usual ones. */
        public Builder options(ReadOptions more) {
            options = options.with(more);
            return this;
        }

        private <T> Builder option(ReadOption<T> option, T value) {
            options = options.with(option, value);
            return this;
        }

        /** The inputs have no header, and these are their leading columns. {@code _} skips one. */
        public Builder columns(String... names) {
            return option(ReadOption.COLUMNS, List.of(names));
        }

        /** The column of event time, where the names do not tell. {@code "day,clock"} joins a date and a time of day. */
        public Builder time(String column) {
            return option(ReadOption.TIME, column);
        }

        /** {@code s}, {@code ms}, {@code us} or {@code ns}, or a pattern of {@link java.time.format.DateTimeFormatter}. */
        public Builder timeFormat(String format) {
            return option(ReadOption.TIME_FORMAT, format);
        }

        /** The day of times that have none. */
        public Builder date(LocalDate day) {
            return option(ReadOption.DATE, day);
        }

        /** How to read {@code 01/02/2024}, where no date in the input settles it. */
        public Builder dateOrder(DateOrder order) {
            return option(ReadOption.DATE_ORDER, order);
        }

        /** How to read {@code 1.234} and {@code 1,234}, where no number in the input settles it. */
        public Builder decimal(DecimalMark mark) {
            return option(ReadOption.DECIMAL, mark);
        }

        /** The zone of times that have no offset. The default is UTC. */
        public Builder inputZone(ZoneId zone) {
            return option(ReadOption.INPUT_ZONE, zone);
        }

        /** The symbol of an input that has no column for it. */
        public Builder name(String symbol) {
            return option(ReadOption.NAME, symbol);
        }

        /** The source's name. It chooses among those of an earlier run that has several, and is the subject of diagnostics. */
        public Builder source(String name) {
            source = name;
            return this;
        }

        /** A column's type, in place of what the data shows. A value that does not fit is rejected. */
        public Builder type(String column, ColumnType type) {
            Map<String, ColumnType> given =
                    new HashMap<>(options.get(ReadOption.TYPE).orElse(Map.of()));
            given.put(column, type);
            return option(ReadOption.TYPE, given);
        }

        /** Has the pump throw at the first unreadable row. */
        public Builder strict() {
            return option(ReadOption.STRICT, true);
        }

        /** Properties for Kafka's clients. Millrace neither shows nor stores them. */
        public Builder kafkaConfig(Map<String, String> properties) {
            kafkaConfig = Map.copyOf(properties);
            return this;
        }

        /**
         * Says that these inputs share their options with others, as quotes do with their trades. {@link ReadOption#ROWS} and {@link
         * ReadOption#SEQUENCE} then apply only if they fit.
         *
         * @param own what messages advise in place of each usual setting, where these inputs have one of their own
         */
        public Builder secondary(Map<? extends Setting, ? extends Setting> own) {
            ownSettings = Optional.of(Map.copyOf(own));
            return this;
        }

        /** How settings are spelled in the causes of rejects, which are stored as text, and in {@link RowInput#notes}. */
        public Builder settingNames(SettingNames spelling) {
            names = spelling;
            return this;
        }

        /**
         * Gives warnings to a consumer as they arise, on any thread, and each note once: when the inputs are open, or when the pump
         * returns. It is also told before each wait for the first row of a live input. By default, warnings go to the system logger {@code io.millrace}.
         */
        public Builder onDiagnostic(Consumer<Diagnostic> consumer) {
            diagnostics = consumer;
            return this;
        }

        /** Gives a consumer the address of each port once senders can connect, with the port that the system chose for 0. */
        public Builder onListening(Consumer<String> consumer) {
            listening = consumer;
            return this;
        }

        /** Whether any input so far may never end: a pipe, a port, a followed file, or a topic or a queue without {@code ?until=end}. */
        public boolean isEndless() {
            return inputs.stream().anyMatch(input -> input.isEndless() || follows(input));
        }

        private boolean follows(InputSource input) {
            return options.get(ReadOption.FOLLOW).orElse(false)
                    && (FollowedFiles.suits(input) || input instanceof JournalSource);
        }

        /**
         * Opens the inputs, and finds their columns and types. It waits for the first line of each live input.
         *
         * @throws LayoutException if a layout is ambiguous or unusable, or does not suit the options
         * @throws InputException if an input cannot be read
         */
        public RowInput open() {
            return RowInput.open(List.of(this)).get(0);
        }

        private List<InputSource> connect(OpenPorts ports) {
            Consumer<Message> exposed =
                    message -> diagnostics.accept(Diagnostic.of(Diagnostic.Kind.EXPOSED, source, message));
            return inputs.stream()
                    .map(input ->
                            input instanceof TopicSource topic ? topic.connected(kafkaConfig, diagnostics) : input)
                    .map(input ->
                            follows(input) ? FollowedJournal.of(input, source).orElse(input) : input)
                    .map(input -> input instanceof TcpAddress port ? ports.listen(port, listening, exposed) : input)
                    .toList();
        }
    }
}
