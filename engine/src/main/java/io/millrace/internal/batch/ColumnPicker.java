package io.millrace.internal.batch;

import io.millrace.row.Column;
import io.millrace.row.Row;
import io.millrace.row.RowBuilder;
import java.util.List;

/** Gives some columns of its input, in any order. Each keeps its type, so a batch shares its vectors. Immutable. */
public final class ColumnPicker implements BatchMapper {
    private final Column[] picked;

    public ColumnPicker(List<Column> picked) {
        this.picked = picked.toArray(Column[]::new);
    }

    @Override
    public int sourceOf(int column) {
        return picked[column].index();
    }

    @Override
    public void mapAll(Batch in, Batch out) {
        for (int i = 0; i < picked.length; i++) {
            out.shareColumn(i, in, sourceOf(i));
        }
    }

    @Override
    public void map(Row in, RowBuilder out) {
        for (int i = 0; i < picked.length; i++) {
            out.copy(out.schema().columns().get(i), in, picked[i]);
        }
    }
}
