package io.millrace;

import io.millrace.row.Int64Column;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.util.List;

/** A row like those of {@link Ticks}, whose key may be too long for an id and whose value may be null. */
record WideTick(long millis, String key, Long value) {
    static final Schema SCHEMA =
            Schema.builder().timestamp("time").text("key", 80).int64("value").build();
    static final TimestampColumn TIME = SCHEMA.timestamp("time");
    static final TextColumn KEY = SCHEMA.text("key");
    static final Int64Column VALUE = SCHEMA.int64("value");

    static Source source(Pipeline pipeline, String name, long boundMillis) {
        return pipeline.source(name, SCHEMA, Ticks.time(boundMillis));
    }

    static void send(RowWriter writer, List<WideTick> rows) {
        rows.forEach(row -> row.fill(writer).append());
        writer.flush();
    }

    static List<String> lines(List<WideTick> rows) {
        return rows.stream().map(WideTick::toString).toList();
    }

    RowWriter fill(RowWriter writer) {
        writer.set(TIME, millis * Ticks.MILLI).set(KEY, key);
        return value == null ? writer : writer.set(VALUE, value);
    }

    @Override
    public String toString() {
        return millis + "," + key + "," + value;
    }
}
