package io.millrace.connectors.internal.copy;

import static io.millrace.connectors.internal.parse.TimeParser.UNREADABLE;

import io.millrace.connectors.internal.layout.ColumnRequest;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.layout.TimestampReader;
import io.millrace.connectors.internal.layout.types.SourceTypes;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.records.TypedCell;
import io.millrace.diagnostic.Message;
import io.millrace.row.ColumnType;
import io.millrace.row.ColumnType.Family;
import io.millrace.row.RowBuilder;
import io.millrace.row.TimestampColumn;
import org.jspecify.annotations.Nullable;

/** Copies timestamps other than the event time. */
final class TimestampCopier extends CellCopier {
    private final TimestampColumn column;
    private final TimestampReader times;

    TimestampCopier(Layout layout, ColumnRequest wanted, SourceTypes types) {
        super(layout, wanted, types);
        column = types.schema().timestamp(wanted.name());
        times = new TimestampReader(layout, wanted);
    }

    @Override
    boolean copyValue(Records record, TypedCell value, RowBuilder row) {
        boolean fits = value.holds(Family.TIMESTAMP) && value.value() != UNREADABLE;
        if (fits) {
            row.set(column, value.value());
        }
        return fits;
    }

    @Override
    @Nullable
    Message copy(Records record, int from, int to, RowBuilder row) {
        long time = times.parse(record.bytes(), from, to);
        if (time == UNREADABLE) {
            return unreadable(record, "{}", times.cause());
        }
        row.set(column, time);
        return null;
    }

    @Override
    boolean parse(byte[] bytes, int from, int to, long[] words, int row) {
        words[row] = times.parse(bytes, from, to);
        return words[row] != UNREADABLE;
    }

    @Override
    boolean convert(ColumnType given, long[] words, int row) {
        return super.convert(given, words, row) && words[row] != UNREADABLE;
    }

    @Override
    void learnFrom(CellCopier other) {
        times.learnFrom(((TimestampCopier) other).times);
    }

    @Override
    int learnt() {
        return times.learnt();
    }
}
