package io.millrace.sql.internal.expression;

/** SQL's logic of true, false and null, and the ways between a {@link Condition} and a vector of truth values. */
final class Logic {
    private Logic() {}

    static Value not(Value truth) {
        return Value.truth(truth.asCondition().negate());
    }

    static Value isNull(Value value) {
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

    static Value is(Value value, boolean wanted) {
        Condition condition = value.asCondition();
        return Value.truth((in, rows, truth, matching, unknown) -> {
            if (truth) {
                condition.split(in, rows, wanted, matching, unknown);
            } else {
                Selection found = in.borrow();
                condition.split(in, rows, wanted, found, unknown);
                matching.setDifference(rows, found);
                in.release(1);
            }
            unknown.count = 0;
        });
    }

    static Value.Step toVector(Condition condition) {
        return (in, rows, out) -> {
            out.results.begin(in.capacity());
            Selection matching = in.borrow();
            Selection unknown = in.borrow();
            condition.split(in, rows, true, matching, unknown);
            out.results.fill(rows, 0);
            out.results.fill(matching, 1);
            out.results.setNulls(unknown);
            in.release(2);
        };
    }

    static Condition fromVector(Value value) {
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
