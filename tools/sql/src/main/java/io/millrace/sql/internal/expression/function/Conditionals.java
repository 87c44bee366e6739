package io.millrace.sql.internal.expression.function;

import io.millrace.sql.internal.expression.eval.BatchCondition;
import io.millrace.sql.internal.expression.eval.EvalContext;
import io.millrace.sql.internal.expression.eval.ResultVector;
import io.millrace.sql.internal.expression.eval.SelectedRows;
import io.millrace.sql.internal.expression.eval.Value;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/** Expressions whose result is one of their operands. */
final class Conditionals {
    private Conditionals() {}

    /** CASE, whose operands are pairs of condition and result, and then the result of ELSE. */
    static Value when(BoundCall call) {
        int pairs = call.size() / 2;
        BatchCondition[] conditions = IntStream.range(0, pairs)
                .mapToObj(i -> call.truth(2 * i).asCondition())
                .toArray(BatchCondition[]::new);
        Value[] results = call.alike(IntStream.rangeClosed(0, pairs)
                        .mapToObj(i -> call.get(Math.min(2 * i + 1, 2 * pairs)))
                        .toList())
                .toArray(Value[]::new);
        // Such an ELSE is written to all rows first, which spares finding those that are left for it.
        Value otherwise = results[pairs];
        boolean fillsFirst = otherwise.isConstant() && !otherwise.isAlwaysNull() && !otherwise.results.isWide();
        return new Value(results[0].type, (in, rows, out) -> {
            out.results.begin(in.capacity());
            SelectedRows open = in.borrow();
            SelectedRows chosen = in.borrow();
            SelectedRows unknown = in.borrow();
            if (fillsFirst) {
                take(otherwise, in, rows, out);
            }
            open.set(rows);
            for (int i = 0; i < pairs && open.count > 0; i++) {
                conditions[i].split(in, open, true, chosen, unknown);
                if (chosen.count > 0) {
                    take(results[i], in, chosen, out);
                    if (!fillsFirst || i < pairs - 1) {
                        open.setDifference(open, chosen);
                    }
                }
            }
            if (!fillsFirst && open.count > 0) {
                take(otherwise, in, open, out);
            }
            in.release(3);
        });
    }

    private static void take(Value value, EvalContext in, SelectedRows rows, Value out) {
        value.evaluate(in, rows);
        out.results.copy(value.results, rows);
    }

    static Value coalesce(BoundCall call) {
        Value[] candidates = call.alike(call.operands()).toArray(Value[]::new);
        return new Value(candidates[0].type, (in, rows, out) -> {
            out.results.begin(in.capacity());
            SelectedRows open = in.borrow();
            SelectedRows present = in.borrow();
            open.set(rows);
            for (int i = 0; i < candidates.length && open.count > 0; i++) {
                ResultVector candidate = candidates[i].results;
                candidates[i].evaluate(in, open);
                if (candidate.hasNulls()) {
                    present.setWhereNull(open, candidate, false);
                    out.results.copy(candidate, present);
                    open.setWhereNull(open, candidate, true);
                } else {
                    out.results.copy(candidate, open);
                    open.count = 0;
                }
            }
            out.results.setNulls(open);
            in.release(2);
        });
    }

    /** GREATEST for a sign of 1, and LEAST for -1. */
    static Value extreme(BoundCall call, int sign) {
        return call.alike(call.operands()).stream()
                .reduce((left, right) -> {
                    IntSupplier order = Comparisons.order(call, left, right);
                    return Value.of(
                            left.type, left, right, out -> out.copy(order.getAsInt() * sign >= 0 ? left : right));
                })
                .orElseThrow();
    }
}
