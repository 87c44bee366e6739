package io.millrace.sql.internal.expression.eval;

/**
 * Evaluates the operands of a strict function, which is one that is null where any operand is. An operand is evaluated
 * only on the rows in which none before it was null, and the function's own loop never meets a null.
 */
public final class Strict {
    /** Sets the results of some rows, whose operands have been evaluated and are not null. */
    @FunctionalInterface
    public interface Loop {
        void run(SelectedRows rows, Value out);
    }

    /** Judges some rows, whose operands have been evaluated and are not null. */
    @FunctionalInterface
    public interface Test {
        /** Puts the positions whose result is {@code truth} into an array, which may be the rows' own, and counts them. */
        int keep(SelectedRows rows, boolean truth, int[] into);
    }

    private Strict() {}

    static Value.Step step(Loop loop, Value... operands) {
        return (in, rows, out) -> {
            out.results.begin(in.capacity());
            SelectedRows present = evaluate(operands, in, rows, in.borrow());
            if (present.count > 0) {
                loop.run(present, out);
            }
            if (present.count < rows.count) {
                SelectedRows nulls = in.borrow();
                nulls.setDifference(rows, present);
                out.results.setNulls(nulls);
                in.release(1);
            }
            in.release(1);
        };
    }

    public static BatchCondition condition(Test test, Value... operands) {
        return (in, rows, truth, matching, unknown) -> {
            SelectedRows present = evaluate(operands, in, rows, in.borrow());
            unknown.count = 0;
            if (present.count < rows.count) {
                unknown.setDifference(rows, present);
            }
            matching.count = present.count == 0 ? 0 : test.keep(present, truth, matching.positions);
            in.release(1);
        };
    }

    /** The loop for functions that have none of their own: it applies a formula to one row after another. */
    public static Loop eachRow(Value.Formula formula, Value... operands) {
        return (rows, out) -> {
            for (int i = 0; i < rows.count; i++) {
                int position = rows.positions[i];
                for (Value operand : operands) {
                    operand.load(position);
                }
                formula.apply(out);
                out.store(position);
            }
        };
    }

    /** Returns the rows in which no operand is null: {@code rows} itself, or else {@code scratch}. */
    private static SelectedRows evaluate(Value[] operands, EvalContext in, SelectedRows rows, SelectedRows scratch) {
        SelectedRows present = rows;
        for (int i = 0; i < operands.length && present.count > 0; i++) {
            Value operand = operands[i];
            operand.evaluate(in, present);
            if (operand.results.hasNulls()) {
                scratch.setWhereNull(present, operand.results, false);
                present = scratch;
            }
        }
        return present;
    }
}
