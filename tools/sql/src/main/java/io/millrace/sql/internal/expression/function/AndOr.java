package io.millrace.sql.internal.expression.function;

import io.millrace.sql.internal.expression.eval.BatchCondition;
import io.millrace.sql.internal.expression.eval.EvalContext;
import io.millrace.sql.internal.expression.eval.InList;
import io.millrace.sql.internal.expression.eval.SelectedRows;
import io.millrace.sql.internal.expression.eval.Value;
import java.util.List;
import java.util.stream.IntStream;

/**
 * AND or OR. A term is evaluated only on the rows that no term before it has decided, by being false for AND or true
 * for OR. A null decides nothing.
 */
final class AndOr implements BatchCondition {
    private final BatchCondition[] terms;
    private final boolean decisive;

    private AndOr(List<BatchCondition> terms, boolean decisive) {
        this.terms = terms.toArray(BatchCondition[]::new);
        this.decisive = decisive;
    }

    /** OR if {@code decisive} is true, else AND. */
    static Value compile(BoundCall call, boolean decisive) {
        List<BatchCondition> terms = IntStream.range(0, call.size())
                .mapToObj(i -> call.truth(i).asCondition())
                .toList();
        List<BatchCondition> merged = InList.merge(terms, decisive);
        return Value.truth(merged.size() == 1 ? merged.get(0) : new AndOr(merged, decisive));
    }

    @Override
    public void split(EvalContext in, SelectedRows rows, boolean truth, SelectedRows matching, SelectedRows unknown) {
        SelectedRows scratch = in.borrow();
        SelectedRows narrowed = truth == decisive ? scratch : matching;
        // Those of the undecided rows in which no term was null. It is kept only once some term has been.
        SelectedRows known = in.borrow();
        boolean metNull = false;
        SelectedRows undecided = rows;
        for (int i = 0; i < terms.length && undecided.count > 0; i++) {
            terms[i].split(in, undecided, !decisive, narrowed, unknown);
            undecided = narrowed;
            if (metNull) {
                known.retainAll(undecided);
            } else if (unknown.count > 0) {
                known.set(undecided);
                metNull = true;
            }
            undecided.addAll(unknown);
        }
        unknown.count = 0;
        if (metNull) {
            unknown.setDifference(undecided, known);
        }
        if (truth == decisive) {
            matching.setDifference(rows, undecided);
        } else {
            matching.set(metNull ? known : undecided);
        }
        in.release(2);
    }
}
