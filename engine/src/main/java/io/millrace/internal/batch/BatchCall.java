package io.millrace.internal.batch;

import io.millrace.extension.ColumnFunction;
import io.millrace.extension.RowMapper;
import io.millrace.internal.row.RowLayout;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;

/** Applies a user's {@link ColumnFunction} to vectors of its arguments. One thread uses it. */
public final class BatchCall {
    private final Batch arguments;
    private final BatchRow row;
    private final RowFiller filler;
    private final RowMapper mapper;

    /** @param name what errors call the result */
    public BatchCall(String name, Schema parameters, ColumnType type, ColumnFunction function) {
        Schema result = Schema.builder().column(name, type).build();
        arguments = new Batch(parameters, 0, new Timeline(Batch.MAX_ROWS));
        row = new BatchRow(new RowLayout(parameters));
        filler = new RowFiller(new RowLayout(result), Batch.MAX_ROWS);
        mapper = new ColumnMapper(result.column(name), function.forWorker());
    }

    public void useArgument(int index, Vector values) {
        arguments.useColumn(index, values);
    }

    /** Sets the results at some positions. */
    public void apply(int[] positions, int count, Vector results) {
        arguments.select(positions, count);
        filler.clear();
        row.turnTo(arguments);
        try {
            for (int i = 0; i < count; i++) {
                filler.begin(positions[i]);
                mapper.map(row.moveTo(positions[i]), filler);
                filler.end();
                results.copy(positions[i], filler.batch().loadedColumn(0), positions[i]);
            }
        } finally {
            row.release();
        }
    }
}
