package io.millrace.sql.internal.relation;

import io.millrace.row.Column;
import io.millrace.row.Schema;
import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;

/** Gives out names for the columns of one schema: the wanted one where it is free, in any letter case. */
public final class ColumnNames {
    private final Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    public ColumnNames(Collection<String> reserved) {
        taken.addAll(reserved);
    }

    public static ColumnNames beside(Schema schema) {
        return new ColumnNames(schema.columns().stream().map(Column::name).toList());
    }

    public String take(String wanted) {
        String name = wanted;
        for (int n = 2; !taken.add(name); n++) {
            name = wanted + "_" + n;
        }
        return name;
    }
}
