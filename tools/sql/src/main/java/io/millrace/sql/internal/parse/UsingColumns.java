package io.millrace.sql.internal.parse;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.ListScope;
import org.apache.calcite.sql.validate.SqlMoniker;
import org.jspecify.annotations.Nullable;

/** Lets WHERE, and a position in GROUP BY, name a column of a join's USING without its table. Calcite would call that ambiguous. */
final class UsingColumns extends SqlShuttle {
    private final SqlSelect select;
    private final ListScope scope;
    private final List<SqlJoin> joins = new ArrayList<>();

    UsingColumns(SqlSelect select, ListScope scope) {
        this.select = select;
        this.scope = scope;
        for (SqlNode from = select.getFrom(); from instanceof SqlJoin join; from = join.getLeft()) {
            if (join.getCondition() instanceof SqlNodeList) {
                joins.add(join);
            }
        }
    }

    /** The column of this name in each table that has one, from the left. */
    static List<SqlNode> inEachTable(SqlIdentifier column, ListScope scope) {
        List<SqlMoniker> tables = new ArrayList<>();
        scope.findAliases(tables);
        return IntStream.range(0, scope.getChildren().size())
                .filter(i -> scope.getChildren().get(i).getRowType().getField(column.getSimple(), false, false) != null)
                .<SqlNode>mapToObj(i -> new SqlIdentifier(
                        List.of(tables.get(i).getFullyQualifiedNames().get(0), column.getSimple()),
                        column.getParserPosition()))
                .toList();
    }

    void resolveInWhere() {
        if (!joins.isEmpty() && select.getWhere() != null) {
            select.setWhere(select.getWhere().accept(this));
        }
    }

    /** Calcite resolves such a column in a key that is written out. */
    void writeOutPositions(SqlNodeList keys) {
        SqlNodeList items = select.getSelectList();
        for (int i = 0; i < keys.size() && !joins.isEmpty() && items.stream().noneMatch(SqlText::isStar); i++) {
            int place = keys.get(i) instanceof SqlNumericLiteral literal && literal.isInteger()
                    ? literal.getValueAs(BigDecimal.class).intValue()
                    : 0;
            if (place >= 1
                    && place <= items.size()
                    && SqlText.namesIn(SqlUtil.stripAs(items.get(place - 1)))
                            .anyMatch(name -> !joinsOn(name).isEmpty())) {
                keys.set(i, SqlUtil.stripAs(items.get(place - 1)));
            }
        }
    }

    private List<SqlJoin> joinsOn(SqlIdentifier name) {
        return joins.stream()
                .filter(join -> name.isSimple()
                        && SqlText.namesIn(join.getCondition())
                                .anyMatch(each -> each.getSimple().equalsIgnoreCase(name.getSimple())))
                .toList();
    }

    @Override
    public @Nullable SqlNode visit(SqlCall call) {
        return call.isA(SqlKind.QUERY) ? call : super.visit(call);
    }

    @Override
    public SqlNode visit(SqlIdentifier name) {
        List<SqlJoin> sharing = joinsOn(name);
        List<SqlNode> sides = sharing.isEmpty() ? List.of() : inEachTable(name, scope);
        if (sides.size() != sharing.size() + 1) {
            return name;
        }
        boolean keepsLeft = sharing.stream()
                .noneMatch(join -> join.getJoinType() == JoinType.RIGHT || join.getJoinType() == JoinType.FULL);
        return keepsLeft ? sides.get(0) : SqlStdOperatorTable.COALESCE.createCall(name.getParserPosition(), sides);
    }
}
