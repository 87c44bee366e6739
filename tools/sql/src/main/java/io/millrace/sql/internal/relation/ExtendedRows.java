package io.millrace.sql.internal.relation;

import io.millrace.row.ColumnType;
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
        planning.fields(input).forEach(this::add);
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
        return add(value, input.nameFor(value));
    }

    public int add(RexNode value, String name) {
        values.add(value);
        names.add(name);
        return values.size() - 1;
    }

    /** The rows, which are mapped only if a value must be computed. */
    public Relation shared() {
        return planning.select(input, values, names);
    }

    /** The rows, with one column for each field and no other. Some fields take the wider type that is given for them. */
    public Relation copied(Map<Integer, ColumnType> wider) {
        return planning.project(input, values, names, wider);
    }
}
