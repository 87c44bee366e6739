package io.millrace.sql.internal.parse;

import io.millrace.row.ColumnType;
import io.millrace.sql.internal.type.SqlTypes;
import java.util.List;
import org.apache.calcite.sql.SqlInternalOperator;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.type.OperandTypes;

/** A function from a row's time to the start, the end or the last instant of its window. It stands only as a key of GROUP BY. */
public final class WindowBound extends SqlInternalOperator {
    /** In the order of the columns that a window function adds. */
    static final List<String> SUFFIXES = List.of("START", "END", "ROWTIME");

    private final WindowCall window;
    private final int index;

    /** Calcite tells operators apart by their names, so that has the bounds. */
    WindowBound(WindowCall window, int index) {
        super(
                "$" + window.function() + "_" + SUFFIXES.get(index) + window.bounds(),
                SqlKind.OTHER,
                2,
                true,
                binding -> SqlTypes.of(ColumnType.TIMESTAMP, binding.getTypeFactory()),
                null,
                OperandTypes.ANY);
        this.window = window;
        this.index = index;
    }

    public WindowCall window() {
        return window;
    }

    /** 0 for the start, 1 for the end, and 2 for the last instant. */
    public int index() {
        return index;
    }

    @Override
    public SqlSyntax getSyntax() {
        return SqlSyntax.FUNCTION;
    }
}
