package io.millrace.connectors;

import io.millrace.Engine;
import io.millrace.Source;
import io.millrace.connectors.internal.input.Input;
import io.millrace.connectors.internal.input.InputReader;
import io.millrace.connectors.internal.input.ReadSettings;
import io.millrace.connectors.internal.input.Role;
import io.millrace.connectors.internal.input.Selection;
import io.millrace.connectors.internal.input.Widths;
import io.millrace.connectors.spelling.DateOrder;
import io.millrace.connectors.spelling.DecimalMark;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reads files, pipes, ports, topics and the journals of earlier runs into one source. One thread opens, pumps and closes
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
    private final InputReader reader;

    private RowInput(InputReader reader) {
        this.reader = reader;
    }

    /** Starts with no inputs and no options. */
    public static Builder builder() {
        return new Builder();
    }

    /** The columns for the source. */
    public Schema schema() {
        return reader.schema();
    }

    /** The column that holds event time, if one does. */
    public Optional<String> timeColumn() {
        return reader.timeColumn();
    }

    /** What was chosen or passed over on the user's behalf, as sentences to show. The pump may add to them. */
    public List<String> notes() {
        return reader.notes();
    }

    /**
     * Writes the rows to a source that has {@link #schema} and no other lanes, and ends each lane with its input. Call it
     * once. Unreadable rows go to the source's rejects. On a restarted engine, each input goes on where the journal ends. If the
     * engine has a directory and an input is a pipe, the end is {@linkplain Engine#beginProvisionalEnd provisional}.
     *
     * @return true if every input has ended, and false if {@link #stop} came first
     */
    public boolean pump(Engine engine, Source source) {
        return reader.pump(engine, source);
    }

    /**
     * Like {@link #pump(Engine, Source)}, for several sources. Their files are read in turns, always the one furthest
     * behind in time and of equals the first in the map. Stopping one stops all.
     */
    public static boolean pump(Engine engine, Map<Source, RowInput> inputs) {
        Map<Source, InputReader> readers = new LinkedHashMap<>();
        inputs.forEach((source, input) -> readers.put(source, input.reader));
        return InputReader.pump(engine, readers);
    }

    /** Makes the pump journal the rows in hand and return soon, also while a pipe is silent. It does not wait for that. */
    public void stop() {
        reader.stop();
    }

    /** Lets go of the inputs. */
    @Override
    public void close() {
        reader.close();
    }

    /** Collects inputs and options. An option has the name and the meaning that it has on the command line. */
    public static final class Builder {
        private final List<Input> inputs = new ArrayList<>();
        private final ReadSettings.Builder settings = ReadSettings.builder();
        private Selection selection = Selection.all();
        private Map<String, String> kafkaConfig = Map.of();

        private Builder() {}

        /** Adds a path, {@code -} for stdin, {@code tcp://HOST:PORT} or {@code kafka://HOST:PORT/TOPIC}. */
        public Builder from(String input) {
            inputs.add(Input.parse(input));
            return this;
        }

        /** Adds a file, a named pipe, or the directory of an earlier run. */
        public Builder from(Path path) {
            inputs.add(Input.of(path));
            return this;
        }

        /** Adds a live stream, which messages call by this name. It is closed with the {@code RowInput}. */
        public Builder from(String name, InputStream bytes) {
            inputs.add(new Input.Stream(name, bytes));
            return this;
        }

        /**
         * Reads only these columns, with these types. Otherwise all are read, and their types are inferred from every row
         * of a file, or the first of a live input. So declare the columns of a live input whose run is to resume.
         */
        public Builder schema(Schema columns) {
            selection = Selection.declared(columns);
            return this;
        }

        /** The inputs have no header, and these are their leading columns. {@code _} skips one. */
        public Builder columns(String... names) {
            settings.columns(List.of(names));
            return this;
        }

        /** The column of event time, where the names do not tell. {@code "day,clock"} joins a date and a time of day. */
        public Builder time(String column) {
            settings.column(Role.TIME, column);
            return this;
        }

        /** {@code s}, {@code ms}, {@code us} or {@code ns}, or a pattern of {@link java.time.format.DateTimeFormatter}. */
        public Builder timeFormat(String format) {
            settings.timeFormat(format);
            return this;
        }

        /** The day of times that have none. */
        public Builder date(LocalDate day) {
            settings.date(day);
            return this;
        }

        /** How to read {@code 01/02/2024}, where no date in the input settles it. */
        public Builder dateOrder(DateOrder order) {
            settings.dateOrder(order);
            return this;
        }

        /** How to read {@code 1.234} and {@code 1,234}, where no number in the input settles it. */
        public Builder decimal(DecimalMark mark) {
            settings.decimalMark(mark);
            return this;
        }

        /** The zone of times that have no offset. The default is UTC. */
        public Builder inputZone(ZoneId zone) {
            settings.zone(zone);
            return this;
        }

        /** The symbol of an input that has no column for it. */
        public Builder name(String symbol) {
            settings.name(symbol);
            return this;
        }

        /** The dotted keys that lead to the arrays of rows in JSON, as in {@code "events.trades"}. */
        public Builder rows(String path) {
            settings.rows(path);
            return this;
        }

        /** The column of whole numbers that orders a file's neighbouring rows of equal time. */
        public Builder sequence(String column) {
            settings.sequence(column);
            return this;
        }

        /** Which source to read of an earlier run that has several. */
        public Builder source(String name) {
            settings.source(name);
            return this;
        }

        /** A column's type, in place of what the data shows. A value that does not fit is rejected. */
        public Builder type(String column, ColumnType type) {
            settings.type(column, type);
            return this;
        }

        /** Has the pump throw at the first unreadable row. */
        public Builder strict() {
            settings.strict(true);
            return this;
        }

        /** Properties for Kafka's clients. Millrace neither shows nor stores them. */
        public Builder kafkaConfig(Map<String, String> properties) {
            kafkaConfig = Map.copyOf(properties);
            return this;
        }

        /** Opens the inputs, and finds their columns and types. It waits for the first line of each live input. */
        public RowInput open() {
            List<Input> configured = inputs.stream()
                    .map(input -> input instanceof Input.Kafka topic ? topic.properties(kafkaConfig) : input)
                    .toList();
            return new RowInput(
                    InputReader.open(configured, selection.timeOptional(), settings.build(), Widths.scanned()));
        }
    }
}
