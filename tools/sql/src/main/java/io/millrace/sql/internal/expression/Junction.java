package io.millrace.sql.internal.expression;

import java.util.List;
import java.util.stream.IntStream;

/**
 * AND or OR. A term is evaluated only on the rows that no term before it has decided, by being false for AND or true
 * for OR. A null decides nothing.
 */
final class Junction implements Condition {
    private final Condition[] terms;
    private final boolean decisive;

    private Junction(List<Condition> terms, boolean decisive) {
        this.terms = terms.toArray(Condition[]::new);
        this.decisive = decisive;
    }

    /** OR if {@code decisive} is true, else AND. */
    static Value compile(Call call, boolean decisive) {
        return Value.truth(of(
                IntStream.range(0, call.size())
                        .mapToObj(i -> call.truth(i).asCondition())
                        .toList(),
                decisive));
    }

    static Condition of(List<Condition> terms, boolean decisive) {
        List<Condition> merged = InList.merge(terms, decisive);
        return merged.size() == 1 ? merged.get(0) : new Junction(merged, decisive);
    }

    @Override
    public void split(Frame in, Selection rows, boolean truth, Selection matching, Selection unknown) {
        Selection scratch = in.borrow();
        Selection narrowed = truth == decisive ? scratch : matching;
        // Those of the undecided rows in which no term was null. It is kept only once some term has been.
        Selection known = in.borrow();
        boolean metNull = false;
        Selection undecided = rows;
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
