package io.millrace.sql.internal.expression.eval;

/** SQL's logic of true, false and null, and the ways between a {@link BatchCondition} and a vector of truth values. */
public final class ThreeValuedLogic {
    private ThreeValuedLogic() {}

    public static Value not(Value truth) {
        return Value.truth(truth.asCondition().negate());
    }

    public static Value isNull(Value value) {
        return Value.truth((in, rows, truth, matching, unknown) -> {
            value.evaluate(in, rows);
            unknown.count = 0;
            if (value.results.hasNulls()) {
                matching.setWhereNull(rows, value.results, truth);
            } else if (truth) {
                matching.count = 0;
            } else {
                matching.set(rows);
            }
        });
    }

    public static Value is(Value value, boolean wanted) {
        BatchCondition condition = value.asCondition();
        return Value.truth((in, rows, truth, matching, unknown) -> {
            if (truth) {
                condition.split(in, rows, wanted, matching, unknown);
            } else {
                SelectedRows found = in.borrow();
                condition.split(in, rows, wanted, found, unknown);
                matching.setDifference(rows, found);
                in.release(1);
            }
            unknown.count = 0;
        });
    }

    static Value.Step toVector(BatchCondition condition) {
        return (in, rows, out) -> {
            out.results.begin(in.capacity());
            SelectedRows matching = in.borrow();
            SelectedRows unknown = in.borrow();
            condition.split(in, rows, true, matching, unknown);
            out.results.fill(rows, 0);
            out.results.fill(matching, 1);
            out.results.setNulls(unknown);
            in.release(2);
        };
    }

    static BatchCondition fromVector(Value value) {
        Strict.Test test = (rows, truth, into) -> {
            int[] positions = rows.positions;
            long[] words = value.results.words();
            int mask = value.results.mask();
            int flip = truth ? 0 : 1;
            int kept = 0;
            for (int i = 0, count = rows.count; i < count; i++) {
                int at = positions[i];
                into[kept] = at;
                kept += (int) words[at & mask] ^ flip;
            }
            return kept;
        };
        return Strict.condition(test, value);
    }
}
