package io.millrace.internal.operator.keyed;

import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.plan.Traits;
import io.millrace.row.Schema;
import java.util.List;

/** The plan's description of a keyed operator, which also creates that operator for each stage. It does not change once made. */
public interface KeyedOperation extends Operation.Keyed {
    /** The columns of its results. */
    Schema schema();

    Traits traits();

    /** Whether it can read rows that update. It is then given those as changes. */
    default boolean takesChanges() {
        return false;
    }

    /** Makes one stage's operator, and returns its input for each port. */
    List<OperatorInput> create(OperatorContext context);
}
