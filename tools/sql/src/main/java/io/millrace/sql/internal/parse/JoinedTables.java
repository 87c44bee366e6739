package io.millrace.sql.internal.parse;

import io.millrace.sql.query.ColumnUses.TableUse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSnapshot;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.jspecify.annotations.Nullable;

/** Finds in parse trees which tables are only joined to others, and which columns could bound a join in time. In doubt, a time is needed. */
final class JoinedTables {
    /** Calls whose results depend on the rows' event time. */
    private static final Set<String> BY_TIME = ColumnWords.words(
            "OVER FIRST_VALUE LAST_VALUE ANY_VALUE ARG_MIN ARG_MAX MIN_BY MAX_BY TWAP TIME_BUCKET $TUMBLE $HOP $SESSION");

    private final Map<String, TableUse> uses = new HashMap<>();

    /** How many bounds each column has in another. An equality is two. */
    private final Map<String, Integer> bounds = new HashMap<>();

    private final List<SqlCall> aliases = new ArrayList<>();
    private boolean hasUnnamedBounds;

    void add(SqlNode query) {
        walk(query, TableUse.OTHER);
        SqlText.callsIn(query).forEach(this::noteBounds);
    }

    TableUse useOf(String table) {
        return uses.getOrDefault(table.toLowerCase(Locale.ROOT), TableUse.OTHER);
    }

    boolean mayBoundJoin(String column) {
        Set<String> names = new HashSet<>(Set.of(column.toLowerCase(Locale.ROOT)));
        for (int known = 0; known < names.size(); ) {
            known = names.size();
            aliases.stream()
                    .filter(alias ->
                            columnOf(alias.operand(0)).filter(names::contains).isPresent())
                    .forEach(alias -> columnOf(alias.operand(1)).ifPresent(names::add));
        }
        return hasUnnamedBounds
                || names.stream().mapToInt(name -> bounds.getOrDefault(name, 0)).sum() >= 2;
    }

    /** Takes a query or a part of FROM, whose rows are used in some way. */
    private void walk(@Nullable SqlNode node, TableUse use) {
        if (node instanceof SqlIdentifier table) {
            uses.merge(nameOf(table), use, (one, other) -> one.compareTo(other) > 0 ? one : other);
        } else if (node instanceof SqlJoin join && !join.getJoinType().name().endsWith("ASOF")) {
            TableUse leading = use == TableUse.OTHER ? TableUse.JOINED : use;
            JoinType type = join.getJoinType();
            walk(join.getLeft(), type == JoinType.RIGHT ? TableUse.LOOKED_UP : leading);
            walk(join.getRight(), type == JoinType.RIGHT || type == JoinType.FULL ? leading : TableUse.LOOKED_UP);
            walkSubqueries(join.getCondition());
        } else if (node instanceof SqlSelect select) {
            boolean readsTime = Stream.of(
                            select.getSelectList(), select.getGroup(), select.getHaving(), select.getQualify())
                    .flatMap(part -> SqlText.callsIn(part).stream())
                    .anyMatch(call ->
                            BY_TIME.contains(call.getOperator().getName().toUpperCase(Locale.ROOT)));
            walk(select.getFrom(), readsTime ? TableUse.OTHER : use);
            Stream.of(select.getSelectList(), select.getWhere(), select.getHaving())
                    .forEach(this::walkSubqueries);
        } else if (node instanceof SqlWith with) {
            walk(with.body, use);
            // Backwards, since each may read those before it.
            for (int i = with.withList.size() - 1; i >= 0; i--) {
                SqlWithItem item = (SqlWithItem) with.withList.get(i);
                hasUnnamedBounds |= item.columnList != null;
                walk(item.query, useOf(nameOf(item.name)));
            }
        } else if (node instanceof SqlOrderBy sorted) {
            walk(sorted.query, sorted.fetch == null ? use : TableUse.OTHER);
        } else if (node instanceof SqlSnapshot snapshot) {
            boolean isLatest =
                    snapshot.getPeriod().toString().toUpperCase(Locale.ROOT).contains("PROC");
            walk(snapshot.getTableRef(), isLatest ? TableUse.OTHER : TableUse.VERSIONED);
        } else if (node instanceof SqlCall call && call.isA(Set.of(SqlKind.AS, SqlKind.TABLE_REF))) {
            walk(call.operand(0), use);
        } else if (node instanceof SqlCall call) {
            call.getOperandList().forEach(operand -> walk(operand, call.isA(SqlKind.SET_QUERY) ? use : TableUse.OTHER));
        }
    }

    private void walkSubqueries(@Nullable SqlNode value) {
        if (value != null && value.isA(SqlKind.QUERY)) {
            walk(value, TableUse.LOOKED_UP);
        } else if (value instanceof SqlCall call) {
            call.getOperandList().forEach(this::walkSubqueries);
        } else if (value instanceof SqlNodeList list) {
            list.forEach(this::walkSubqueries);
        }
    }

    private void noteBounds(SqlCall call) {
        if (call instanceof SqlJoin join) {
            hasUnnamedBounds |= join.isNatural();
            if (join.getCondition() instanceof SqlNodeList using) {
                using.forEach(column -> noteBound(column, column, 1));
            }
        } else if (call.getKind() == SqlKind.AS) {
            hasUnnamedBounds |= call.operandCount() > 2;
            aliases.add(call);
        } else if (call.getKind() == SqlKind.BETWEEN) {
            noteBound(call.operand(0), call.operand(1), 1);
            noteBound(call.operand(0), call.operand(2), 1);
        } else if (call.isA(SqlKind.BINARY_COMPARISON)) {
            noteBound(call.operand(0), call.operand(1), call.isA(SqlKind.ORDER_COMPARISON) ? 1 : 2);
        }
    }

    private void noteBound(SqlNode left, SqlNode right, int count) {
        columnOf(left)
                .ifPresent(one -> columnOf(right).ifPresent(other -> {
                    bounds.merge(one, count, Integer::sum);
                    bounds.merge(other, count, Integer::sum);
                }));
    }

    /** The column that a value is, apart from what is added to it or taken from it. */
    private static Optional<String> columnOf(SqlNode value) {
        if (value instanceof SqlIdentifier name) {
            return Optional.of(nameOf(name));
        }
        if (!(value instanceof SqlCall call)) {
            return Optional.empty();
        }
        if (call.getOperator().getName().equalsIgnoreCase("TIMESTAMPADD") && call.operandCount() == 3) {
            return columnOf(call.operand(2));
        }
        return call.isA(Set.of(SqlKind.PLUS, SqlKind.MINUS))
                ? columnOf(call.operand(0)).or(() -> columnOf(call.operand(1)))
                : Optional.empty();
    }

    private static String nameOf(SqlIdentifier name) {
        return name.names.get(name.names.size() - 1).toLowerCase(Locale.ROOT);
    }
}
