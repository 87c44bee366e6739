package io.millrace.connectors;

import io.millrace.connectors.internal.chronicle.QueueAddress;
import io.millrace.connectors.internal.chronicle.write.QueueOptions;
import io.millrace.connectors.internal.chronicle.write.QueueSink;
import io.millrace.connectors.internal.file.FileOutput;
import io.millrace.connectors.internal.kafka.KafkaTopic;
import io.millrace.connectors.internal.kafka.TopicOptions;
import io.millrace.connectors.internal.kafka.TopicSink;
import io.millrace.connectors.internal.output.CellFormatter;
import io.millrace.connectors.internal.output.Codec;
import io.millrace.connectors.internal.output.CompressingEncoder;
import io.millrace.connectors.internal.output.RejectFormatter;
import io.millrace.connectors.internal.output.RowFormatter;
import io.millrace.connectors.internal.sink.DatePattern;
import io.millrace.connectors.internal.sink.DiscardingSink;
import io.millrace.connectors.internal.sink.Encoders;
import io.millrace.connectors.internal.sink.OutputFiles;
import io.millrace.connectors.internal.sink.OutputNames;
import io.millrace.connectors.internal.sink.RowsOfBatches;
import io.millrace.connectors.internal.sink.StreamSink;
import io.millrace.connectors.internal.sink.StreamTarget;
import io.millrace.connectors.output.ClosedPipeException;
import io.millrace.connectors.output.OutputBuffer;
import io.millrace.connectors.output.OutputEncoder;
import io.millrace.connectors.output.OutputException;
import io.millrace.connectors.output.OutputFormat;
import io.millrace.connectors.output.OutputMismatchException;
import io.millrace.connectors.output.OutputTransport;
import io.millrace.connectors.output.Publishing;
import io.millrace.connectors.output.RecordKey;
import io.millrace.connectors.spelling.Format;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import io.millrace.extension.Reject;
import io.millrace.extension.Sink;
import io.millrace.row.Row;
import io.millrace.row.RowBatch;
import io.millrace.row.Schema;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes sinks that write to a file, a stream, a Kafka topic or a Chronicle queue. Immutable. Nothing is opened until an engine starts.
 *
 * <pre>{@code
 * bars.toBatches("bars", RowOutput.file(Path.of("bars.csv")).batches(bars.schema()));
 * }</pre>
 *
 * <p>Times are ISO-8601 with an offset, and numbers are plain, without exponent or trailing zeros. CSV and tables have a header even when there are no rows. Writing a row as CSV or JSON Lines allocates nothing. A sink that cannot write stops its engine, with an {@link OutputException} as the cause.
 */
public final class RowOutput {
    private final Choices choices;

    /** What has been chosen so far. It is changed only before a {@link RowOutput} has it. One of the file, the stream, the topic and the queue is set. */
    private static final class Choices implements Cloneable {
        private @Nullable Path file;
        private @Nullable StreamTarget stream;
        private @Nullable KafkaTopic topic;
        private @Nullable QueueAddress queue;
        private @Nullable Path directory;
        private @Nullable RecordKey key;
        private @Nullable OutputFormat ownFormat;
        private boolean isSync;
        private boolean appends;
        private Publishing publishing = Publishing.AT_STOP;
        private Format format = Format.CSV;
        private ZoneId zone = ZoneOffset.UTC;
        private Consumer<Diagnostic> diagnostics = KafkaTopic.SYSTEM_LOG;
        private BooleanSupplier waitsForBrokers = () -> true;
        private BooleanSupplier givenUp = () -> false;
        private BooleanSupplier goesOnWithoutReader = () -> false;

        RowOutput with(Consumer<Choices> change) {
            try {
                Choices copy = (Choices) clone();
                change.accept(copy);
                return new RowOutput(copy);
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }
    }

    private RowOutput(Choices choices) {
        this.choices = choices;
    }

    /**
     * A file: JSON Lines if its name ends in {@code .jsonl}, {@code .ndjson} or {@code .json}, Parquet if in {@code .parquet}, and else
     * CSV. A further {@code .gz} or {@code .zst} compresses text. With {@code {date}} in the path, each day in the {@link #zone} gets a file,
     * by a result's {@code window_start}, or else its event time. A result that has only other timestamps goes by the first. A regular file gets each result exactly once: after any restarts it ends as
     * in an undisturbed run. A named pipe or a device is written as a {@linkplain #stream stream} is.
     *
     * @throws IllegalArgumentException if its name promises another compression or format, such as zip or Avro
     */
    public static RowOutput file(Path path) {
        OutputNames.requireKnown(path);
        Format format = formatOf(path.toString()).orElse(Format.CSV);
        return new Choices().with(copy -> copy.file = path).format(format);
    }

    /** Like {@link #file(Path)}, in a format of your own and under any name, which is taken as it is. */
    public static RowOutput file(Path path, OutputFormat format) {
        return new Choices().with(copy -> copy.file = path).encodedAs(format);
    }

    /**
     * A stream, as CSV. It gets the header at each start, and after a crash the results since the last checkpoint again.
     *
     * @param name what messages call it
     * @param bytes the stream, which is flushed after each write, and never closed
     */
    public static RowOutput stream(String name, OutputStream bytes) {
        return new Choices().with(copy -> copy.stream = new StreamTarget(name, () -> bytes, false));
    }

    /**
     * Like {@link #stream}, for a stream that is opened as the engine starts and closed as it stops.
     *
     * @param name what messages call it
     * @param transport what opens the stream
     */
    public static RowOutput to(String name, OutputTransport transport) {
        return new Choices().with(copy -> copy.stream = new StreamTarget(name, transport, true));
    }

    /**
     * An existing topic, with a JSON object in each record, under its {@linkplain #key(String...) key}. After a crash it gets the results since the last checkpoint again.
     *
     * @param address {@code kafka://HOST:PORT/TOPIC}. Commas may separate several brokers.
     * @param kafkaConfig properties for Kafka's clients, which Millrace neither shows nor stores
     * @throws IllegalArgumentException if the address is malformed
     */
    public static RowOutput topic(String address, Map<String, String> kafkaConfig) {
        KafkaTopic topic = KafkaTopic.parse(address).connected(kafkaConfig, KafkaTopic.SYSTEM_LOG);
        return new Choices().with(copy -> copy.topic = topic).format(Format.JSONL);
    }

    /**
     * Like {@link #topic}, but {@code read_committed} consumers find each result once, whatever restarts come between. A run may have one such sink for each topic. Give a replay none. Results are committed at each checkpoint, which {@linkplain #waitingForBrokersWhile waits} for as long as the brokers are away. So does closing the engine.
     *
     * @param directory the engine's directory
     */
    public static RowOutput topicExactlyOnce(String address, Map<String, String> kafkaConfig, Path directory) {
        return topic(address, kafkaConfig).choices.with(copy -> copy.directory = directory);
    }

    /** Like {@link #topicExactlyOnce}, but commits results as they come. It is only for an engine in {@linkplain io.millrace.EngineBuilder#sync sync mode}: with any other, a loss of power can leave the topic ahead of the journal. */
    public static RowOutput topicExactlyOnceInSyncMode(
            String address, Map<String, String> kafkaConfig, Path directory) {
        return topicExactlyOnce(address, kafkaConfig, directory).choices.with(copy -> copy.isSync = true);
    }

    /**
     * A Chronicle queue, which is made if need be. It gets each result at once and exactly once, as a document of Chronicle's binary wire with a
     * field for each column. A new run refuses a queue that has documents, unless it is {@linkplain #appending appending}.
     *
     * @param folder the queue's own
     */
    public static RowOutput queue(Path folder) {
        return new Choices().with(copy -> copy.queue = new QueueAddress(folder, ""));
    }

    /**
     * Like {@link #queue(Path)}, by its address.
     *
     * @param address {@code chronicle://PATH}. With {@code ?append} after it, the output is {@linkplain #appending appending}.
     * @throws IllegalArgumentException if the address is malformed
     */
    public static RowOutput queue(String address) {
        QueueAddress queue = QueueAddress.parse(address);
        return queue.has(QueueOptions.APPEND) ? queue(queue.path()).appending() : queue(queue.path());
    }

    /**
     * The folder of the queue that a name is the address of, as an input or an output.
     *
     * @return empty unless the name begins with {@code chronicle://}
     * @throws IllegalArgumentException if the address is malformed
     */
    public static Optional<Path> queueOf(String name) {
        return Optional.of(name)
                .filter(QueueAddress::isAddress)
                .map(address -> QueueAddress.parse(address).path());
    }

    /**
     * A sink that drops its results, so that a job has the same sinks with and without an output. If an earlier run wrote this sink's results to a file or a topic, which would now miss the rest, opening it throws {@link OutputMismatchException}.
     *
     * @param <T> rows, batches or rejects
     */
    public static <T> Sink<T> discarding() {
        return new DiscardingSink<>();
    }

    /** Whether a name is meant as the address of a {@linkplain #topic topic}, and not as a file. */
    public static boolean isTopic(String name) {
        return KafkaTopic.isAddress(name);
    }

    /** The format that a name stands for: JSON Lines for a topic, and for a file what its ending says, if anything. */
    public static Optional<Format> formatOf(String name) {
        if (QueueAddress.isAddress(name)) {
            return Optional.empty();
        }
        return isTopic(name) ? Optional.of(Format.JSONL) : OutputNames.formatOf(name);
    }

    /**
     * Checks a job's output files as a set, without creating or changing any. Links are followed. Outputs may share a device or a pipe, such as {@code /dev/null}.
     *
     * @param outputs the files that are to be opened and written
     * @param openOutputs the files that are written through a stream that is open already, as a redirected stdout is
     * @param inputs the files and directories that must stay as they are
     * @throws IllegalArgumentException if an output is an input, lies within one, is another output, or has a name that {@link #file(Path)} refuses
     * @throws OutputException if an output could not be opened
     */
    public static void checkFiles(List<Path> outputs, List<Path> openOutputs, List<Path> inputs) throws IOException {
        outputs.forEach(OutputNames::requireKnown);
        OutputFiles.requireDistinct(
                Stream.concat(openOutputs.stream(), outputs.stream()).toList(), inputs);
        OutputFiles.requireWritable(outputs);
    }

    /** Whether this is a topic to which the run in a directory writes its own results, so that a replay would double them. */
    public boolean isOutputOf(Path directory) {
        return choices.topic != null && TopicSink.hasWritten(directory, choices.topic);
    }

    /** Whether something is there already: a file, a day's file or a queue with anything in it, or a topic that the run in a directory has written to. */
    public boolean isUsed(Path directory) throws IOException {
        if (choices.queue != null) {
            String[] names = choices.queue.path().toFile().list((folder, name) -> name.endsWith(".cq4"));
            return names != null && names.length > 0;
        }
        return choices.file != null ? OutputFiles.holdsAnything(choices.file) : isOutputOf(directory);
    }

    /**
     * The same in another format. As CSV, a topic's record is one line, and there is no header.
     *
     * @throws IllegalArgumentException if this is a queue, if it is a table or Parquet for a topic, or Parquet for a name that promises compression
     */
    public RowOutput format(Format format) {
        requireNoQueue();
        if (format == Format.TABLE && choices.topic != null) {
            throw new IllegalArgumentException("A table cannot be written to Kafka. Use the format jsonl or csv.");
        }
        if (format == Format.PARQUET && choices.topic != null) {
            throw new IllegalArgumentException("Parquet cannot be written to Kafka. Use the format jsonl or csv.");
        }
        if (choices.file != null) {
            OutputNames.requireSuits(choices.file, format);
        }
        return choices.with(copy -> {
            copy.format = format;
            copy.ownFormat = null;
        });
    }

    /**
     * The same in a format of your own, which {@link #batches} and {@link #batchesWithKind} write.
     *
     * @throws IllegalArgumentException if this is a queue, or a topic, whose records are lines of text
     */
    public RowOutput encodedAs(OutputFormat format) {
        requireNoQueue();
        if (choices.topic != null) {
            throw new IllegalArgumentException(
                    "An OutputFormat cannot be written to Kafka. Use the format jsonl or csv.");
        }
        return choices.with(copy -> copy.ownFormat = format);
    }

    /** The same, with another rule for when a Parquet file appears. The default is {@link Publishing#AT_STOP}. */
    public RowOutput publishing(Publishing publishing) {
        return choices.with(copy -> copy.publishing = publishing);
    }

    /** The same, with times at this zone's offset, and days as in this zone. The default is UTC. Parquet's times are always UTC. */
    public RowOutput zone(ZoneId zone) {
        return choices.with(copy -> copy.zone = zone);
    }

    /** The same, with a topic's records keyed by these columns, which must tell the results of one window apart. On a compacted topic the key also has {@code window_start}, if the rows do. By default the key is {@code window_start} and {@code rank} if the rows have both, and else {@code symbol}; compaction then removes nothing, not even what an update has replaced. */
    public RowOutput key(String... columns) {
        return key(new RecordKey(List.of(columns), List.of("window_start"), true));
    }

    /** The same, with a topic's records keyed as a query's plan says. Files and streams have no keys, and ignore it. */
    public RowOutput key(RecordKey key) {
        return choices.with(copy -> copy.key = key);
    }

    /** The same, for a run that is to resume although its topic or queue lacks the results so far, or holds others. It warns, and writes on. A new run begins after what a queue holds. */
    public RowOutput appending() {
        return choices.with(copy -> copy.appends = true);
    }

    /**
     * The same, with a listener for outages of brokers, and for files that someone else moves or changes. By default these go to the system logger {@code io.millrace}.
     *
     * @param listener is called on any thread. A diagnostic's subject is the output's path, name or address.
     */
    public RowOutput diagnostics(Consumer<Diagnostic> listener) {
        return choices.with(copy -> copy.diagnostics = listener);
    }

    /**
     * The same, with a limit to how long an exactly-once topic waits for brokers that do not answer. By default there is none.
     *
     * @param waits is asked, on any thread, each time that the brokers have not answered. If it says no, the engine fails.
     */
    public RowOutput waitingForBrokersWhile(BooleanSupplier waits) {
        return choices.with(copy -> copy.waitsForBrokers = waits);
    }

    /**
     * The same, for a run that may be given up and started over.
     *
     * @param givenUp is asked as the sink closes. If it says yes, a stream gets nothing that is still unsent, not even its header.
     */
    public RowOutput givenUpWhen(BooleanSupplier givenUp) {
        return choices.with(copy -> copy.givenUp = givenUp);
    }

    /**
     * The same, for a pipe whose reader may go away. By default the engine then fails, with a {@link ClosedPipeException} as the cause.
     *
     * @param goesOn is asked once, when the reader has gone. If it says yes, the sink reports a note and drops all further results.
     */
    public RowOutput whenPipeCloses(BooleanSupplier goesOn) {
        return choices.with(copy -> copy.goesOnWithoutReader = goesOn);
    }

    /**
     * A sink for {@link io.millrace.Flow#toBatches} that writes every column.
     *
     * @throws IllegalArgumentException if a topic's key names a column that the schema lacks
     */
    public Sink<RowBatch> batches(Schema schema) {
        return batches(schema, false);
    }

    /**
     * Like {@link #batches}, with a last column {@code kind}: result, update, retract or early.
     *
     * @throws IllegalArgumentException if the schema has a column of that name
     */
    public Sink<RowBatch> batchesWithKind(Schema schema) {
        return batches(schema, true);
    }

    private Sink<RowBatch> batches(Schema schema, boolean withKind) {
        OutputFormat own = choices.ownFormat;
        if (own != null) {
            Function<OutputBuffer, OutputEncoder<RowBatch>> encoders =
                    out -> own.encoder(schema, withKind, choices.zone, out);
            return files().map(files -> files.sink(encoders)).orElseGet(() -> streamSink(encoders));
        }
        return choices.topic == null
                ? new RowsOfBatches(rows(schema, withKind))
                : topicSink(choices.topic, new RowFormatter(schema, withKind, choices.zone).ofBatches(), withKind);
    }

    /**
     * Like {@link #batches}, for {@link io.millrace.Flow#to}. It writes the same bytes.
     *
     * @throws IllegalStateException if the format is an {@link OutputFormat}
     */
    public Sink<Row> rows(Schema schema) {
        return rows(schema, false);
    }

    /** Like {@link #rows}, with a last column {@code kind}: result, update, retract or early. */
    public Sink<Row> rowsWithKind(Schema schema) {
        return rows(schema, true);
    }

    private Sink<Row> rows(Schema schema, boolean withKind) {
        requireBuiltInFormat();
        if (choices.queue != null) {
            return QueueSink.ofRows(schema, withKind, queueOptions(choices.queue));
        }
        if (choices.topic != null) {
            return topicSink(choices.topic, new RowFormatter(schema, withKind, choices.zone), withKind);
        }
        Function<OutputBuffer, OutputEncoder<Row>> encoders =
                compressed(Encoders.ofRows(choices.format, schema, withKind, choices.zone));
        return files().map(files -> files.rows(encoders, schema, choices.zone)).orElseGet(() -> streamSink(encoders));
    }

    /**
     * A sink for unreadable input, with the columns {@code input, line, column, cause, text}.
     *
     * @throws IllegalStateException if the format is an {@link OutputFormat}
     * @throws IllegalArgumentException if the format is Parquet, or the path has {@code {date}}
     */
    public Sink<Reject> rejects() {
        requireBuiltInFormat();
        if (choices.queue != null) {
            return QueueSink.ofRejects(queueOptions(choices.queue));
        }
        if (choices.topic != null) {
            return topicSink(choices.topic, new RejectFormatter(), false);
        }
        if (choices.file != null && DatePattern.isPattern(choices.file)) {
            throw new IllegalArgumentException(
                    "Unreadable rows have no time, so they cannot go to " + choices.file + ". Name one file for them.");
        }
        if (choices.format == Format.PARQUET) {
            throw new IllegalArgumentException(
                    "Unreadable rows are text, and cannot be written as Parquet. Name a .csv or .jsonl file for them.");
        }
        Function<OutputBuffer, OutputEncoder<Reject>> encoders =
                compressed(out -> Encoders.ofText(choices.format, new RejectFormatter(), out));
        return files().map(files -> files.sink(encoders)).orElseGet(() -> streamSink(encoders));
    }

    private void requireNoQueue() {
        if (choices.queue != null) {
            throw new IllegalArgumentException(
                    choices.queue + " takes documents of Chronicle's wire. Give it no format.");
        }
    }

    private QueueOptions queueOptions(QueueAddress queue) {
        return new QueueOptions(queue, choices.appends, choices.diagnostics);
    }

    private void requireBuiltInFormat() {
        if (choices.ownFormat != null) {
            throw new IllegalStateException("An OutputFormat takes only batches. Call batches or batchesWithKind.");
        }
    }

    private <T> Sink<T> topicSink(KafkaTopic address, CellFormatter<T> cells, boolean canUpdate) {
        OutputBuffer buffer = new OutputBuffer();
        KafkaTopic topic = address.connected(address.properties(), choices.diagnostics);
        TopicOptions options = new TopicOptions(
                topic, choices.directory, choices.isSync, choices.appends, choices.waitsForBrokers, choices.key);
        return new TopicSink<>(cells, Encoders.ofText(choices.format, cells, buffer), buffer, options, canUpdate);
    }

    private <T> Function<OutputBuffer, OutputEncoder<T>> compressed(Function<OutputBuffer, OutputEncoder<T>> plain) {
        Codec codec =
                choices.file == null ? null : OutputNames.codecOf(choices.file).orElse(null);
        return codec == null ? plain : out -> new CompressingEncoder<>(codec, plain, out);
    }

    /** Empty if the bytes go to a stream, a named pipe or a device. */
    private Optional<FileOutput> files() {
        return Optional.ofNullable(choices.file)
                .filter(file -> !Files.exists(file) || Files.isRegularFile(file) || Files.isDirectory(file))
                .map(file -> new FileOutput(file, contentOf(file), choices.publishing, choices.diagnostics));
    }

    private FileOutput.Content contentOf(Path file) {
        if (choices.ownFormat != null) {
            return FileOutput.Content.LINES;
        }
        if (OutputNames.codecOf(file).isPresent()) {
            return FileOutput.Content.COMPRESSED;
        }
        return switch (choices.format) {
            case CSV, JSONL -> FileOutput.Content.LINES;
            case TABLE -> FileOutput.Content.PADDED_LINES;
            case PARQUET -> FileOutput.Content.WHOLE;
        };
    }

    private <T> Sink<T> streamSink(Function<OutputBuffer, OutputEncoder<T>> encoders) {
        OutputBuffer buffer = new OutputBuffer();
        Path file = choices.file;
        StreamTarget target = file == null ? Objects.requireNonNull(choices.stream) : StreamTarget.of(file);
        return new StreamSink<>(encoders.apply(buffer), buffer, target, choices.givenUp, closed -> {
            boolean goesOn = choices.goesOnWithoutReader.getAsBoolean();
            if (goesOn) {
                Message note = Message.of("{} The job goes on for its other outputs.", closed);
                choices.diagnostics.accept(Diagnostic.of(Diagnostic.Kind.NOTE, target.name(), note));
            }
            return goesOn;
        });
    }
}
