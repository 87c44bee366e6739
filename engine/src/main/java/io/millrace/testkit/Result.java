package io.millrace.testkit;

import io.millrace.internal.row.RowValues;
import io.millrace.row.Kind;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An immutable copy of one result. Each value is an {@code Instant}, {@code Long}, {@code Double}, {@code Boolean}, {@code
 * BigDecimal} at its column's scale, {@code String} or null. Results of the same kind, time and values are equal.
 */
public final class Result {
    private final Schema schema;
    private final Kind kind;
    private final Instant time;
    private final Map<String, @Nullable Object> values;

    Result(Row row) {
        schema = row.schema();
        kind = row.kind();
        time = Instant.EPOCH.plusNanos(row.time());
        values = RowValues.of(row);
    }

    /** Whether it is a result, or changes an earlier one. */
    public Kind kind() {
        return kind;
    }

    /** Its event time. That of a window's result is a nanosecond before the window's end. */
    public Instant time() {
        return time;
    }

    /**
     * The value of a column.
     *
     * @throws IllegalArgumentException if there is no such column
     */
    public @Nullable Object get(String column) {
        return values.get(schema.column(column).name());
    }

    /** All values, by column name and in order. */
    public Map<String, @Nullable Object> values() {
        return values;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Result result
                && kind == result.kind
                && time.equals(result.time)
                && values.equals(result.values);
    }

    @Override
    public int hashCode() {
        return Objects.hash(kind, time, values);
    }

    @Override
    public String toString() {
        return kind + " at " + time + " " + values;
    }
}
