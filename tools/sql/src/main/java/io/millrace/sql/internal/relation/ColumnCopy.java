package io.millrace.sql.internal.relation;

import io.millrace.Flow;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.BatchMapper;
import io.millrace.row.Column;
import io.millrace.row.Row;
import io.millrace.row.RowBuilder;
import io.millrace.row.Schema;
import java.util.List;

/** Gives columns in another order or under other names. Each keeps its type, so a batch shares its vectors. */
public final class ColumnCopy implements BatchMapper {
    private final Column[] from;
    private final Column[] to;

    public ColumnCopy(List<Column> from, List<Column> to) {
        this.from = from.toArray(Column[]::new);
        this.to = to.toArray(Column[]::new);
    }

    /** A flow with just a relation's fields. It is the relation's own, if that has them already. */
    public static Flow of(Relation relation, List<String> names) {
        Schema.Builder builder = Schema.builder();
        for (int i = 0; i < names.size(); i++) {
            builder.column(names.get(i), relation.columns().get(i).type());
        }
        Schema schema = builder.build();
        return relation.isFlowOf(schema)
                ? relation.flow()
                : relation.flow().map(schema, new ColumnCopy(relation.columns(), schema.columns()));
    }

    @Override
    public int sourceOf(int column) {
        return column < from.length ? from[column].index() : COMPUTED;
    }

    @Override
    public void mapAll(Batch in, Batch out) {
        for (int i = 0; i < from.length; i++) {
            out.shareColumn(to[i].index(), in, from[i].index());
        }
    }

    @Override
    public void map(Row in, RowBuilder out) {
        for (int i = 0; i < from.length; i++) {
            out.copy(to[i], in, from[i]);
        }
    }
}
