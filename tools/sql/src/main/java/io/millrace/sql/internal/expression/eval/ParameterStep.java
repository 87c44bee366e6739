package io.millrace.sql.internal.expression.eval;

import io.millrace.Parameter;
import io.millrace.internal.batch.Vector;
import io.millrace.row.Decimal;

/** Gives each row of a batch the value that a parameter has at that batch's journal entry. One thread uses it. */
public final class ParameterStep implements Value.Step {
    private final Parameter<?> parameter;
    private final Decimal decimal = new Decimal();

    private ParameterStep(Parameter<?> parameter) {
        this.parameter = parameter;
    }

    /** To all other nodes it looks like a computed column, so none folds it or keeps what came of it. */
    public static Value of(Parameter<?> parameter) {
        return new Value(parameter.type(), new ParameterStep(parameter));
    }

    @Override
    public void run(EvalContext in, SelectedRows rows, Value out) {
        out.results.begin(in.capacity());
        Vector vector = out.results.vector();
        if (parameter instanceof Parameter.OfDecimal number) {
            number.get(decimal);
            for (int i = 0; i < rows.count; i++) {
                vector.setDecimal(rows.positions[i], decimal.high(), decimal.low());
            }
        } else if (parameter instanceof Parameter.OfText text) {
            int length = text.get(out.text.bytes, 0);
            out.results.fill(rows, vector.pool().add(out.text.bytes, 0, length));
        } else {
            out.results.fill(rows, word());
        }
    }

    private long word() {
        if (parameter instanceof Parameter.OfInt64 integer) {
            return integer.get();
        } else if (parameter instanceof Parameter.OfFloat64 real) {
            return Double.doubleToLongBits(real.get());
        } else if (parameter instanceof Parameter.OfTimestamp time) {
            return time.get();
        }
        return ((Parameter.OfBool) parameter).get() ? 1 : 0;
    }
}
