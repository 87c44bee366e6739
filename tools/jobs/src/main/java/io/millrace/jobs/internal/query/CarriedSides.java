package io.millrace.jobs.internal.query;

import io.millrace.Processor;
import io.millrace.extension.KeyContext;
import io.millrace.extension.KeyedFunction;
import io.millrace.extension.RowMapper;
import io.millrace.extension.ValueState;
import io.millrace.row.Column;
import io.millrace.row.Row;
import io.millrace.row.RowBuilder;
import io.millrace.row.Schema;
import org.jspecify.annotations.Nullable;

/** Fills the empty bid or ask of each quote with the last that its symbol had. */
record CarriedSides(Column bid, Column ask, Column keptBid, Column keptAsk, RowMapper copy) implements KeyedFunction {
    private static final String STATE = "sides";

    static Processor of(Schema schema, String bidName, String askName) {
        Column bid = schema.column(bidName);
        Column ask = schema.column(askName);
        Schema state = Schema.builder()
                .column("bid", bid.type())
                .column("ask", ask.type())
                .build();
        RowMapper copy = Copies.of(schema.columns(), schema.columns());
        return Processor.of(schema, new CarriedSides(bid, ask, state.column("bid"), state.column("ask"), copy))
                .value(STATE, state);
    }

    @Override
    public void onRow(Row row, KeyContext context) {
        ValueState state = context.value(STATE);
        Row before = state.get();
        RowBuilder result = context.newResult();
        RowBuilder after = state.newValue();
        copy.map(row, result);
        fill(bid, keptBid, row, before, result, after);
        fill(ask, keptAsk, row, before, result, after);
        state.set(after);
        context.emit(result);
    }

    private static void fill(
            Column side, Column kept, Row row, @Nullable Row before, RowBuilder result, RowBuilder after) {
        if (row.isNull(side) && before != null) {
            result.copy(side, before, kept);
            after.copy(kept, before, kept);
        } else {
            after.copy(kept, row, side);
        }
    }
}
