package io.millrace.sql.internal.parse;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/**
 * Binds Flink's older windows. {@code GROUP BY TUMBLE(ts, size)} becomes a key for each {@link WindowBound}, and a call such as
 * {@code TUMBLE_END(ts, size)} becomes the same expression as one of those keys.
 */
final class GroupWindows extends SqlShuttle {
    private static final Set<SqlKind> WINDOWS = Set.of(SqlKind.TUMBLE, SqlKind.HOP, SqlKind.SESSION);
    private static final Pattern BOUND =
            Pattern.compile("(TUMBLE|HOP|SESSION)_(START|END|ROWTIME|PROCTIME)", Pattern.CASE_INSENSITIVE);

    /** The windows of every GROUP BY in the query. */
    private final List<WindowCall> grouped = new ArrayList<>();

    private final boolean readsTime;

    /** Takes all calls of the query. */
    GroupWindows(List<SqlCall> calls) {
        Set<SqlNode> keys = Sets.newIdentityHashSet();
        for (SqlCall call : calls) {
            if (call instanceof SqlSelect select && select.getGroup() != null) {
                select.getGroup().stream()
                        .filter(key -> key.isA(WINDOWS))
                        .limit(1)
                        .forEach(keys::add);
            } else if (call.isA(WINDOWS)) {
                if (!keys.contains(call)) {
                    throw SqlText.refuse(
                            call,
                            call.getKind() + "(ts, ...) goes only in GROUP BY, which takes one window. Select "
                                    + call.getKind() + "_START or " + call.getKind()
                                    + "_END, with the same arguments.");
                }
                grouped.add(windowOf(call.getKind().name(), call));
            }
        }
        readsTime = calls.stream()
                .map(call -> call.getOperator().getName().toUpperCase(Locale.ROOT))
                .anyMatch(name -> BOUND.matcher(name).matches() && name.endsWith("TIME"));
    }

    private static WindowCall windowOf(String function, SqlCall call) {
        return WindowSyntax.named(function).orElseThrow().inGroupBy(call);
    }

    @Override
    public @Nullable SqlNode visit(SqlCall written) {
        SqlCall call = (SqlCall) Objects.requireNonNull(super.visit(written));
        if (call instanceof SqlSelect select && select.getGroup() != null) {
            expand(select.getGroup());
        }
        Matcher bound = BOUND.matcher(call.getOperator().getName().toUpperCase(Locale.ROOT));
        if (!bound.matches()) {
            return call;
        }
        WindowCall window = windowOf(bound.group(1), call);
        if (grouped.stream()
                .noneMatch(each -> each.function().equals(window.function())
                        && each.bounds().equals(window.bounds()))) {
            throw SqlText.refuse(
                    call, bound.group() + " needs GROUP BY " + window.function() + " with the same arguments.");
        }
        return boundOf(window, WindowBound.SUFFIXES.indexOf(bound.group(2).replace("PROC", "ROW")), call);
    }

    private void expand(SqlNodeList keys) {
        for (int i = 0; i < keys.size(); i++) {
            if (keys.get(i) instanceof SqlCall call && call.isA(WINDOWS)) {
                WindowCall window = windowOf(call.getKind().name(), call);
                keys.set(i, boundOf(window, 0, call));
                keys.add(boundOf(window, 1, call));
                if (readsTime) {
                    keys.add(boundOf(window, 2, call));
                }
            }
        }
    }

    private static SqlNode boundOf(WindowCall window, int index, SqlCall call) {
        return new WindowBound(window, index).createCall(call.getParserPosition(), call.<SqlNode>operand(0));
    }
}
