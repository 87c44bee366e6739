package io.millrace.sql.internal.expression.function;

import io.millrace.sql.internal.expression.eval.EvalContext;
import io.millrace.sql.internal.expression.eval.SelectedRows;
import io.millrace.sql.internal.expression.eval.Value;
import java.util.List;

/** TRY_CAST: null where CAST would fail. An error in computing its operand is still an error. */
final class TryCast {
    private TryCast() {}

    static Value compile(BoundCall call) {
        Value operand = call.get(0);
        if (call.size() > 1 || operand.isAlwaysNull()) {
            return Casts.written(call);
        }
        Value computed = new Value(operand.type, (in, rows, out) -> {
            out.results.begin(in.capacity());
            out.results.copyAll(operand.results, rows);
        });
        Value cast = Casts.written(new BoundCall(call.node(), List.of(computed), call.compiler()));
        return new Value(cast.type, (in, rows, out) -> {
            out.results.begin(in.capacity());
            operand.evaluate(in, rows);
            if (succeeds(cast, in, rows)) {
                out.results.copyAll(cast.results, rows);
                return;
            }
            SelectedRows one = in.borrow();
            one.count = 1;
            for (int i = 0; i < rows.count; i++) {
                one.positions[0] = rows.positions[i];
                if (succeeds(cast, in, one)) {
                    out.results.copy(cast.results, one);
                } else {
                    out.results.setNulls(one);
                }
            }
            in.release(1);
        });
    }

    private static boolean succeeds(Value cast, EvalContext in, SelectedRows rows) {
        int borrowed = in.borrowed();
        try {
            cast.evaluate(in, rows);
            return true;
        } catch (ArithmeticException | IllegalArgumentException e) {
            in.release(in.borrowed() - borrowed);
            return false;
        }
    }
}
