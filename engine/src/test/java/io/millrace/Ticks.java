package io.millrace;

import io.millrace.internal.row.RowValues;
import io.millrace.row.Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Kind;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.stream.Collectors;

/** The rows of most tests: a time in milliseconds, a key and a value. */
final class Ticks {
    static final Schema SCHEMA =
            Schema.builder().timestamp("time").text("key", 8).int64("value").build();
    static final TimestampColumn TIME = SCHEMA.timestamp("time");
    static final TextColumn KEY = SCHEMA.text("key");
    static final Int64Column VALUE = SCHEMA.int64("value");
    static final long MILLI = 1_000_000;

    private Ticks() {}

    static Source source(Pipeline pipeline, String name, long boundMillis) {
        return pipeline.source(name, SCHEMA, time(boundMillis));
    }

    /** Without the guard against bad clocks, since a test's times owe nothing to its clock. */
    static EventTime time(long boundMillis) {
        return EventTime.of("time")
                .outOfOrder(Duration.ofMillis(boundMillis))
                .maxAhead(ChronoUnit.FOREVER.getDuration());
    }

    static Window tumbling(long millis) {
        return Windows.tumbling(Duration.ofMillis(millis));
    }

    /** The sum of each key's values, again under the name {@code value}. */
    static WindowResults sums(Flow flow, Window window) {
        return flow.keyBy("key")
                .window(window)
                .aggregate(Aggregates.sum("value").as("value"));
    }

    static RowWriter fill(RowWriter writer, long millis, String key, long value) {
        return writer.set(TIME, millis * MILLI).set(KEY, key).set(VALUE, value);
    }

    /** A row's values between commas, with times in milliseconds where they are whole, after any kind but result. */
    static String format(Row row) {
        String kind = row.kind() == Kind.RESULT ? "" : row.kind().name().toLowerCase(Locale.ROOT) + " ";
        return row.schema().columns().stream()
                .map(column -> format(row, column))
                .collect(Collectors.joining(",", kind, ""));
    }

    private static String format(Row row, Column column) {
        if (column instanceof TimestampColumn time && !row.isNull(column)) {
            return row.get(time) % MILLI == 0 ? Long.toString(row.get(time) / MILLI) : row.get(time) + "ns";
        }
        return RowValues.format(row, column);
    }
}
