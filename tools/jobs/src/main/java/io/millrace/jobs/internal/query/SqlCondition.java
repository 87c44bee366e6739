package io.millrace.jobs.internal.query;

import io.millrace.connectors.input.InputCondition;
import io.millrace.connectors.input.Role;
import io.millrace.diagnostic.Setting;
import io.millrace.extension.RowFilter;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import io.millrace.sql.Sql;
import io.millrace.sql.query.SqlException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A source's condition, or the one that its cancels meet. A job without one never loads this class, nor the SQL planner behind it. */
public record SqlCondition(Setting setting, String text, String source, ZoneId zone) implements InputCondition {
    /** A query that uses columns as a condition does. */
    static String asQuery(String condition) {
        return "SELECT 1 FROM t WHERE " + condition;
    }

    @Override
    public Optional<ColumnType.Family> use(String column) {
        return Sql.columnUses(List.of(asQuery(text))).of(column).map(SqlPlan::familyOf);
    }

    /** Whether it names only columns that a preset has, whatever its input, so that the job applies it and not the reader. */
    public boolean isOnRoles() {
        Schema.Builder schema = Schema.builder().timestamp("time").text("symbol", ColumnType.MAX_TEXT_BYTES);
        Stream.of(Role.values())
                .filter(role -> role != Role.TIME && role != Role.SYMBOL)
                .forEach(role -> schema.decimal(role.columnName(), ColumnType.MAX_NARROW_DIGITS, 0));
        return suits(schema.build());
    }

    @Override
    public boolean suits(Schema columns) {
        try {
            Sql.condition(text, columns, zone);
            return true;
        } catch (SqlException e) {
            return false;
        }
    }

    /** What it computes, for the step that applies it. */
    String fingerprint(Schema columns) {
        return Sql.fingerprint(text, columns, zone);
    }

    @Override
    public RowFilter filter(Schema columns, boolean value) {
        try {
            return Sql.condition(value ? text : "NOT (" + text.replaceFirst(";\\s*$", "") + "\n)", columns, zone);
        } catch (SqlException e) {
            throw new SqlMistake(source, setting, e);
        }
    }
}
