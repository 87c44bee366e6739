package io.millrace.connectors;

import io.millrace.connectors.internal.kafka.KafkaTopic;
import io.millrace.connectors.internal.kafka.RecordKey;
import io.millrace.connectors.internal.sink.Destination;
import io.millrace.connectors.internal.sink.Output;
import io.millrace.connectors.internal.sink.OutputNames;
import io.millrace.connectors.internal.sink.TopicDestination;
import io.millrace.connectors.spelling.Format;
import io.millrace.extension.Reject;
import io.millrace.extension.Sink;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;

/**
 * Makes sinks that write to a file, a stream or a Kafka topic. Immutable.
 *
 * <pre>{@code
 * bars.to("bars", RowOutput.file(Path.of("bars.csv")).rows(bars.schema()));
 * }</pre>
 *
 * <p>Times are ISO-8601 with an offset, and numbers are plain, without exponent or trailing zeros. CSV and tables have
 * a header even when there are no rows. Writing a row as CSV or JSON Lines allocates nothing.
 */
public final class RowOutput {
    private final Output output;

    private RowOutput(Output output) {
        this.output = output;
    }

    /**
     * A file, as JSON Lines if its name ends in {@code .jsonl}, {@code .ndjson} or {@code .json}, and else as CSV. A
     * regular file gets each result exactly once: after any restarts it ends as in an undisturbed run.
     *
     * @throws IllegalArgumentException if its name promises compression, or a format such as Parquet
     */
    public static RowOutput file(Path path) {
        return new RowOutput(Output.to(Destination.file(path))
                .format(OutputNames.formatOf(path.toString()).orElse(Format.CSV)));
    }

    /**
     * A stream, as CSV. It gets the header at each start, and after a crash the results since the last checkpoint again.
     * It is flushed after each write, and never closed.
     *
     * @param name what messages call it
     */
    public static RowOutput stream(String name, OutputStream bytes) {
        return new RowOutput(Output.to(Destination.stream(bytes, name)));
    }

    /**
     * The existing topic at {@code kafka://HOST:PORT/TOPIC}, with a JSON object in each record, under its {@linkplain
     * #key key}. After a crash it gets the results since the last checkpoint again.
     *
     * @param kafkaConfig properties for Kafka's clients
     */
    public static RowOutput topic(String address, Map<String, String> kafkaConfig) {
        return new RowOutput(Output.to(destination(address, kafkaConfig)));
    }

    /**
     * Like {@link #topic}, but {@code read_committed} consumers find each result once, whatever restarts come between. A
     * run may have one such sink for each topic. Give a replay none. Results are committed at each checkpoint, which
     * waits for as long as the brokers are away. So does closing the engine.
     *
     * @param directory the engine's directory
     */
    public static RowOutput topicExactlyOnce(String address, Map<String, String> kafkaConfig, Path directory) {
        return new RowOutput(
                Output.to(destination(address, kafkaConfig).exactlyOnce(directory, /* engineIsSync= */ false)));
    }

    /**
     * Like {@link #topicExactlyOnce}, but commits results as they come. It is only for an engine in {@linkplain
     * io.millrace.EngineBuilder#sync sync mode}: with any other, a loss of power can leave the topic ahead of the journal.
     */
    public static RowOutput topicExactlyOnceInSyncMode(
            String address, Map<String, String> kafkaConfig, Path directory) {
        return new RowOutput(
                Output.to(destination(address, kafkaConfig).exactlyOnce(directory, /* engineIsSync= */ true)));
    }

    private static TopicDestination destination(String address, Map<String, String> kafkaConfig) {
        return TopicDestination.of(KafkaTopic.parse(address).properties(kafkaConfig));
    }

    /**
     * The same in another format.
     *
     * @throws IllegalArgumentException if it is a table for a topic
     */
    public RowOutput format(Format format) {
        return new RowOutput(output.format(format));
    }

    /** The same, with times at this zone's offset. The default is UTC. */
    public RowOutput zone(ZoneId zone) {
        return new RowOutput(output.zone(zone));
    }

    /**
     * The same, with a topic's records keyed by these columns, which must tell the results of one window apart. On a compacted topic the
     * key also has {@code window_start}, if the rows do. By default the key is {@code window_start} and {@code rank} if the rows have
     * both, and else {@code symbol}; compaction then removes nothing, not even what an update has replaced.
     */
    public RowOutput key(String... columns) {
        return new RowOutput(output.key(new RecordKey(List.of(columns), List.of(RecordKey.WINDOW), true)));
    }

    /**
     * The same, for a run that is to resume though its topic lacks the results so far, or holds others, as {@code --kafka-append} has it.
     * It warns, and writes on.
     */
    public RowOutput appending() {
        return new RowOutput(output.ofTopic(topic -> topic.appending(true)));
    }

    /** A sink that writes every column. */
    public Sink<Row> rows(Schema schema) {
        return output.rows(schema);
    }

    /** A sink that writes every column and then {@code kind}: result, update, retract or early. */
    public Sink<Row> rowsWithKind(Schema schema) {
        return output.rowsWithKind(schema);
    }

    /** A sink for unreadable input, with the columns {@code input, line, column, cause, text}. */
    public Sink<Reject> rejects() {
        return output.rejects();
    }
}
