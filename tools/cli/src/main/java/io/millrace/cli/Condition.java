package io.millrace.cli;

import io.millrace.connectors.input.InputCondition;
import io.millrace.extension.RowFilter;
import io.millrace.row.Schema;
import io.millrace.sql.Sql;
import io.millrace.sql.query.SqlException;
import java.time.ZoneId;

/** A source's {@code --where}. A job without one never loads this class, nor the SQL planner behind it. */
record Condition(String text, String source, ZoneId zone) implements InputCondition {
    @Override
    public boolean suits(Schema columns) {
        try {
            Sql.condition(text, columns, zone);
            return true;
        } catch (SqlException e) {
            return false;
        }
    }

    @Override
    public RowFilter filter(Schema columns, boolean value) {
        try {
            return Sql.condition(value ? text : "NOT (" + text.replaceFirst(";\\s*$", "") + "\n)", columns, zone);
        } catch (SqlException e) {
            throw new SqlMistake(source, "--where", e);
        }
    }
}
