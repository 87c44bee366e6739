package io.millrace.sql.internal.plan.aggregate;

import io.millrace.extension.RowMapper;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.BatchMapper;
import io.millrace.internal.batch.ColumnPicker;
import io.millrace.internal.batch.Vector;
import io.millrace.row.Row;
import io.millrace.row.RowBuilder;
import io.millrace.row.TimestampColumn;

/** Keeps some columns, and adds one that holds each row's event time. */
final class EventTimeColumn implements BatchMapper {
    private final ColumnPicker others;
    private final TimestampColumn column;
    private final Vector times;

    EventTimeColumn(ColumnPicker others, TimestampColumn column) {
        this.others = others;
        this.column = column;
        this.times = new Vector(column.type(), Batch.MAX_ROWS);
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
        for (int i = 0; i < in.count(); i++) {
            times.set(positions[i], eventTimes[positions[i]]);
        }
        out.useColumn(column.index(), times);
    }

    @Override
    public void map(Row in, RowBuilder out) {
        others.map(in, out);
        out.set(column, in.time());
    }

    @Override
    public RowMapper forWorker() {
        return new EventTimeColumn(others, column);
    }
}
