package io.millrace.sql.internal.relation;

import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import io.millrace.sql.internal.expression.Expressions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** A relation's fields, followed by the values that an operator needs as columns. */
public final class ExtendedRows {
    private final Planning planning;
    private final Relation input;
    private final List<RexNode> values = new ArrayList<>();
    private final List<String> names = new ArrayList<>();

    public ExtendedRows(Planning planning, Relation input) {
        this.planning = planning;
        this.input = input;
        for (int field = 0; field < input.columns().size(); field++) {
            add(planning.field(input, field));
        }
    }

    /** The field that will hold a value. */
    public int place(RexNode value) {
        if (value instanceof RexInputRef field) {
            return field.getIndex();
        }
        return values.contains(value) ? values.indexOf(value) : add(value);
    }

    /** A new field for a value, even if another holds it. */
    public int add(RexNode value) {
        values.add(value);
        names.add(
                value instanceof RexInputRef field
                        ? input.columns().get(field.getIndex()).name()
                        : "expression");
        return values.size() - 1;
    }

    /** The rows, which are mapped only if a value must be computed. */
    public Relation shared() {
        return planning.select(input, values, names);
    }

    /** The rows, with one column for each field and no other. Some fields take the wider type that is given for them. */
    public Relation copied(Map<Integer, ColumnType> wider) {
        Expressions expressions = planning.expressions(input);
        ColumnNames free = new ColumnNames(List.of());
        Schema.Builder builder = Schema.builder();
        for (int i = 0; i < values.size(); i++) {
            builder.column(free.take(names.get(i)), wider.getOrDefault(i, expressions.typeOf(values.get(i))));
        }
        Schema schema = builder.build();
        return input.projected(values, input.flow().map(schema, expressions.mapper(values, schema)), schema.columns())
                .groupedBy(input.grouping().withKey(List.of()));
    }

    public static String[] names(Relation rows, List<Integer> fields) {
        return fields.stream().map(field -> rows.columns().get(field).name()).toArray(String[]::new);
    }
}
