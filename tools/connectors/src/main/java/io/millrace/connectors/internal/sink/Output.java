package io.millrace.connectors.internal.sink;

import io.millrace.connectors.internal.kafka.RecordKey;
import io.millrace.connectors.internal.output.Cells;
import io.millrace.connectors.internal.output.CsvEncoder;
import io.millrace.connectors.internal.output.Encoder;
import io.millrace.connectors.internal.output.Heading;
import io.millrace.connectors.internal.output.JsonLinesEncoder;
import io.millrace.connectors.internal.output.KeyedEncoder;
import io.millrace.connectors.internal.output.KindCells;
import io.millrace.connectors.internal.output.LineBuffer;
import io.millrace.connectors.internal.output.RejectCells;
import io.millrace.connectors.internal.output.RowCells;
import io.millrace.connectors.internal.output.TableEncoder;
import io.millrace.connectors.spelling.Format;
import io.millrace.extension.Reject;
import io.millrace.extension.Sink;
import io.millrace.extension.SinkPosition;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Makes sinks that write to a destination. Immutable.
 *
 * <pre>{@code
 * bars.to("bars", Output.to(Destination.file(path)).format(Format.JSONL).rows(bars.schema()));
 * }</pre>
 *
 * <p>Times are ISO-8601 with an offset, and numbers are plain, without exponent or trailing zeros. CSV and tables have
 * a header even when there are no rows. Writing a row as CSV or JSON Lines allocates nothing.
 *
 * <p>A regular file gets each result exactly once: after any restarts it ends as in an undisturbed run. Streams, pipes
 * and devices get the header at each start, and after a crash the results since the last checkpoint again.
 */
public final class Output {
    private final Target target;
    private final Format format;
    private final ZoneId zone;
    private final BooleanSupplier givenUp;

    /** A {@link Destination} or a topic. */
    private sealed interface Target {}

    private record Bytes(Destination destination) implements Target {}

    private record Topic(
            TopicDestination destination, @Nullable RecordKey key) implements Target {}

    private Output(Target target, Format format, ZoneId zone, BooleanSupplier givenUp) {
        this.target = target;
        this.format = format;
        this.zone = zone;
        this.givenUp = givenUp;
    }

    /** CSV, with times in UTC. */
    public static Output to(Destination destination) {
        return new Output(new Bytes(destination), Format.CSV, ZoneOffset.UTC, () -> false);
    }

    /** A JSON object in each record, with times in UTC. As CSV, a record is one line, and there is no header. */
    public static Output to(TopicDestination destination) {
        return new Output(new Topic(destination, null), Format.JSONL, ZoneOffset.UTC, () -> false);
    }

    /**
     * The same in another format.
     *
     * @throws IllegalArgumentException if it is a table for a topic
     */
    public Output format(Format format) {
        if (format == Format.TABLE && target instanceof Topic) {
            throw new IllegalArgumentException("A table cannot be written to Kafka. Use the format jsonl or csv.");
        }
        return new Output(target, format, zone, givenUp);
    }

    /** The same, with times at this zone's offset. */
    public Output zone(ZoneId zone) {
        return new Output(target, format, zone, givenUp);
    }

    /** The same, with this key for a topic's records. Without one, it is {@linkplain RecordKey#guess guessed}. */
    public Output key(RecordKey key) {
        return target instanceof Topic topic
                ? new Output(new Topic(topic.destination(), key), format, zone, givenUp)
                : this;
    }

    /** The same, for a live job or not. Only a live one waits for a topic's brokers through an outage. */
    public Output live(boolean isLive) {
        return ofTopic(topic -> topic.waitingUnless(() -> !isLive));
    }

    /** The same with its topic changed, if it has one. */
    public Output ofTopic(UnaryOperator<TopicDestination> change) {
        return target instanceof Topic topic
                ? new Output(new Topic(change.apply(topic.destination()), topic.key()), format, zone, givenUp)
                : this;
    }

    /**
     * The same, for a run that may be given up and started over. If it has been by the time that its sink closes, a
     * stream gets no header that is still unsent.
     */
    public Output givenUpWhen(BooleanSupplier givenUp) {
        return new Output(target, format, zone, givenUp);
    }

    /**
     * For the {@link Sink#open} of a sink that stands in where an earlier run may have had a file.
     *
     * @throws OutputMismatchException if results have gone to that file, which would now miss the rest
     */
    public static void requireNoFile(SinkPosition checkpointed) throws OutputMismatchException {
        if (checkpointed.results() > 0 && checkpointed.bytes().length > 0) {
            throw TopicSink.wrote(checkpointed)
                    ? OutputMismatchException.wasTopic()
                    : OutputMismatchException.wasFile();
        }
    }

    /** A sink that writes every column. */
    public Sink<Row> rows(Schema schema) {
        return sink(new RowCells(schema.columns(), zone));
    }

    /**
     * A sink that writes these columns, in this order.
     *
     * @throws IllegalArgumentException if the schema lacks one, or none is named
     */
    public Sink<Row> rows(Schema schema, List<String> columns) {
        if (columns.isEmpty()) {
            throw new IllegalArgumentException("Name at least one of the columns " + schema + ".");
        }
        return sink(new RowCells(columns.stream().map(schema::column).toList(), zone));
    }

    /** A sink that writes every column and then {@code kind}: result, update, retract or early. */
    public Sink<Row> rowsWithKind(Schema schema) {
        if (schema.has(KindCells.COLUMN)) {
            throw new IllegalArgumentException(
                    "These rows have a column 'kind' of their own. Map them to other names first.");
        }
        return sink(new KindCells(new RowCells(schema.columns(), zone)));
    }

    /** A sink for unreadable input, with the columns {@code input, line, column, cause, text}. */
    public Sink<Reject> rejects() {
        return sink(new RejectCells());
    }

    private <T> Sink<T> sink(Cells<T> cells) {
        LineBuffer lines = new LineBuffer();
        Encoder encoder = switch (format) {
            case CSV -> new CsvEncoder(cells.headings(), lines);
            case JSONL -> new JsonLinesEncoder(cells.headings(), lines);
            case TABLE -> new TableEncoder(cells.headings(), lines);
        };
        if (target instanceof Topic topic) {
            RecordKey key = topic.key() != null
                    ? topic.key()
                    : RecordKey.guess(
                            cells.headings().stream().map(Heading::name).toList());
            KeyedEncoder keyed = new KeyedEncoder(encoder, cells.headings(), key, cells instanceof KindCells);
            return new TopicSink<>(cells, keyed, lines, topic.destination());
        }
        Destination destination = ((Bytes) target).destination();
        return destination instanceof FileDestination file && file.canBeReadBack()
                ? new FileSink<>(cells, encoder, lines, file)
                : new StreamSink<>(cells, encoder, lines, destination, givenUp);
    }
}
