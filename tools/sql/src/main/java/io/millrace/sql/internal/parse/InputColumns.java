package io.millrace.sql.internal.parse;

import java.util.Objects;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/**
 * Makes a name mean the input's column where the select list has an alias of the same name. Calcite would take the alias, so this puts the
 * table's name before the column's.
 */
final class InputColumns extends SqlShuttle {
    private final SqlValidatorImpl validator;
    private final SqlSelect select;

    /** Whether the rows are groups, so that only their keys can be read outside an aggregate. */
    private final boolean grouped;

    InputColumns(SqlValidatorImpl validator, SqlSelect select, boolean grouped) {
        this.validator = validator;
        this.select = select;
        this.grouped = grouped;
    }

    SqlNode preferIn(SqlNode clause) {
        return Objects.requireNonNull(clause.accept(this));
    }

    @Override
    public @Nullable SqlNode visit(SqlCall call) {
        if (call.getKind() == SqlKind.OVER) {
            // An aggregate before OVER reads the groups, and not their rows.
            SqlCall function = call.operand(0);
            SqlNode window = call.operand(1);
            SqlNode visited = super.visit(function);
            SqlNode over = window instanceof SqlIdentifier ? window : preferIn(window);
            return call.getOperator().createCall(call.getParserPosition(), visited, over);
        }
        boolean readsRows = call.getOperator().isAggregator() || call.getKind() == SqlKind.FILTER;
        return grouped && readsRows ? new InputColumns(validator, select, false).visit(call) : super.visit(call);
    }

    @Override
    public SqlNode visit(SqlIdentifier name) {
        if (!name.isSimple() || !namesOtherResult(name.getSimple()) || (grouped && !isKey(name.getSimple()))) {
            return name;
        }
        SelectScope scope = Objects.requireNonNull(validator.getRawSelectScope(select));
        long inputs = scope.getChildren().stream()
                .filter(input -> input.getRowType().getField(name.getSimple(), false, false) != null)
                .count();
        return inputs == 1 ? scope.fullyQualify(name).identifier : name;
    }

    private boolean namesOtherResult(String name) {
        return select.getSelectList().stream()
                .anyMatch(item -> item.getKind() == SqlKind.AS && name.equalsIgnoreCase(SqlValidatorUtil.alias(item)));
    }

    private boolean isKey(String name) {
        SqlNodeList keys = select.getGroup();
        return keys != null
                && keys.stream()
                        .anyMatch(key ->
                                key instanceof SqlIdentifier && name.equalsIgnoreCase(SqlValidatorUtil.alias(key)));
    }
}
