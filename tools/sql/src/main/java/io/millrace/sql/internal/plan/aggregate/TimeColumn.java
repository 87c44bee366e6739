package io.millrace.sql.internal.plan.aggregate;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.BatchMapper;
import io.millrace.internal.batch.ClockedMapper;
import io.millrace.internal.batch.ColumnPicker;
import io.millrace.internal.batch.Vector;
import io.millrace.row.Row;
import io.millrace.row.RowBuilder;
import io.millrace.row.Schema;
import io.millrace.row.TimestampColumn;
import io.millrace.sql.internal.parse.SqlText;
import io.millrace.sql.internal.parse.WithClock;
import io.millrace.sql.internal.relation.ColumnNames;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Keeps the columns of a flow, and adds one that holds each row's event time, or the journal clock. */
public final class TimeColumn implements ClockedMapper {
    private final ColumnPicker others;
    private final TimestampColumn column;
    private final Vector times;

    /** Null for event time. */
    private final @Nullable LongSupplier clock;

    private TimeColumn(ColumnPicker others, TimestampColumn column, @Nullable LongSupplier clock) {
        this.others = others;
        this.column = column;
        this.clock = clock;
        this.times = new Vector(column.type(), Batch.MAX_ROWS);
    }

    /** Adds a field for the event time of a window's rows or results, which is the window's last nanosecond. */
    static Relation withWindowTime(Relation rows) {
        Relation timed = append(rows, "window_time", null);
        return timed.withTimes(Set.of(rows.columns().size()), timed.windowStart(), timed.windowEnd());
    }

    /** Adds the field that PROCTIME() reads. */
    public static Relation translate(WithClock step, Planning planning) {
        Relation input = planning.of(step.getInput());
        if (input.flow().canUpdate()) {
            throw SqlText.refuse(
                    step.place(),
                    "PROCTIME() cannot be added to rows that update, since each version would have another. Take it before the step that updates, as in MAX(PROCTIME()).");
        }
        // The engine gives each thread's copy the real clock.
        return append(input, "proctime", () -> 0).withClock(input.columns().size());
    }

    private static Relation append(Relation rows, String wanted, @Nullable LongSupplier clock) {
        Schema from = rows.flow().schema();
        String name = ColumnNames.beside(from).take(wanted);
        Schema.Builder builder = Schema.builder();
        from.columns().forEach(column -> builder.column(column.name(), column.type()));
        Schema schema = builder.timestamp(name).build();
        TimeColumn mapper = new TimeColumn(new ColumnPicker(from.columns()), schema.timestamp(name), clock);
        return rows.in(rows.flow().map(schema, mapper).fingerprint(wanted)).plus(name);
    }

    @Override
    public int sourceOf(int index) {
        return index == column.index() ? COMPUTED : others.sourceOf(index);
    }

    @Override
    public void mapAll(Batch in, Batch out) {
        others.mapAll(in, out);
        int[] positions = in.selection();
        long[] eventTimes = in.timeline().times();
        long now = clock == null ? 0 : clock.getAsLong();
        for (int i = 0; i < in.count(); i++) {
            times.set(positions[i], clock == null ? eventTimes[positions[i]] : now);
        }
        out.useColumn(column.index(), times);
    }

    @Override
    public void map(Row in, RowBuilder out) {
        others.map(in, out);
        out.set(column, clock == null ? in.time() : clock.getAsLong());
    }

    @Override
    public BatchMapper forWorker(LongSupplier clockNanos) {
        return new TimeColumn(others, column, clock == null ? null : clockNanos);
    }
}
