package io.millrace.internal.operator.process;

import io.millrace.internal.batch.BatchRow;
import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.batch.RowFiller;
import io.millrace.internal.row.RowLayout;
import io.millrace.row.Column;
import io.millrace.row.Row;
import io.millrace.row.RowBuilder;
import io.millrace.row.Schema;
import java.util.List;

/** Copies the rows that the user's function supplies into native memory, where each is valid until the next. */
final class RowImporter {
    private final FunctionCall call;
    private final RowLayout layout;
    private final String purpose;
    private final String starter;

    private final RowFiller draft;
    private final RowFiller copier;
    private final RowCodec codec;
    private final long taken;

    /** The last schema that was found equal to ours. */
    private Schema accepted;

    /** For messages, takes what the rows are for and the method that starts one. */
    RowImporter(FunctionCall call, RowLayout layout, String purpose, String starter) {
        this.call = call;
        this.layout = layout;
        this.purpose = purpose;
        this.starter = starter;
        codec = new RowCodec(layout);
        draft = new RowFiller(layout, 1);
        copier = new RowFiller(layout, 1);
        taken = call.context.scratch(layout.paddedBytes());
        accepted = layout.schema();
    }

    RowBuilder start() {
        call.check();
        draft.clear();
        return draft;
    }

    /** Leaves the builder as it is, so that it can be given again. */
    @SuppressWarnings("ReferenceEquality") // Only our own builder's values are within reach.
    long take(RowBuilder built) {
        call.check();
        if (built != draft) {
            throw new IllegalArgumentException(
                    "This row was not started for " + purpose + ". Start it with " + starter + ".");
        }
        draft.end();
        codec.store(draft.batch(), 0, taken);
        draft.reopen(0);
        return taken;
    }

    @SuppressWarnings("ReferenceEquality") // Identity is the fast path, and equality follows.
    long take(Row row) {
        call.check();
        Schema given = row.schema();
        if (given != accepted) {
            if (!given.equals(layout.schema())) {
                throw new IllegalArgumentException("A row for " + purpose + " must have the columns " + layout.schema()
                        + ", and this one has " + given + ". Copy its values into " + starter + ".");
            }
            accepted = given;
        }
        if (row instanceof BatchRow shown) {
            shown.store(codec, taken);
            return taken;
        }
        copier.clear();
        List<Column> columns = layout.schema().columns();
        for (int i = 0; i < columns.size(); i++) {
            copier.copy(columns.get(i), row, given.columns().get(i));
        }
        copier.end();
        codec.store(copier.batch(), 0, taken);
        return taken;
    }
}
