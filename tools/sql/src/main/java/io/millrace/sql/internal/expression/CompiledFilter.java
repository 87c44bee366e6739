package io.millrace.sql.internal.expression;

import io.millrace.extension.RowFilter;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.BatchFilter;
import io.millrace.internal.batch.Dividing;
import io.millrace.internal.parameter.ParameterReader;
import io.millrace.row.ColumnType;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import io.millrace.sql.internal.expression.eval.BatchCondition;
import io.millrace.sql.internal.expression.eval.EvalContext;
import io.millrace.sql.internal.expression.eval.SelectedRows;
import io.millrace.sql.internal.expression.eval.Value;
import io.millrace.sql.internal.expression.function.ExpressionCompiler;
import io.millrace.sql.internal.expression.function.UnsupportedExpressionException;
import io.millrace.sql.internal.type.ParameterFunction;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexNode;

/** A compiled condition. It keeps working memory, so each thread needs its own. */
final class CompiledFilter implements BatchFilter, Dividing, ParameterReader {
    private final ExpressionCompiler compiler;
    private final RexNode condition;
    private final BatchCondition compiled;
    private final EvalContext frame = new EvalContext();
    private final SelectedRows passed = new SelectedRows();
    private final SingleRow single;
    private final int[] singlePosition = new int[1];

    CompiledFilter(ExpressionCompiler compiler, RexNode condition) {
        this.compiler = compiler;
        this.condition = condition;
        Value value = compiler.compile(condition);
        if (!value.is(ColumnType.Family.BOOL) && !value.isAlwaysNull()) {
            throw new UnsupportedExpressionException(
                    condition,
                    "A condition must be true or false, and this is " + value.type + ". Compare it with something.");
        }
        this.compiled = value.asCondition();
        this.single = new SingleRow(compiler.columnsOf(List.of(condition)));
    }

    @Override
    public int select(Batch rows, int[] kept) {
        SelectedRows selected = frame.begin(rows);
        passed.wrap(kept, 0);
        compiled.split(frame, selected, true, passed, frame.borrow());
        frame.end();
        return passed.count;
    }

    @Override
    public boolean reads(Schema schema) {
        return compiler.columnsOf(List.of(condition)).stream()
                .allMatch(column -> column.schema().equals(schema));
    }

    @Override
    public boolean test(Row row) {
        try {
            return select(single.load(row), singlePosition) == 1;
        } catch (ArithmeticException | IllegalArgumentException e) {
            throw new EvaluationException("a condition", row, e);
        }
    }

    @Override
    public boolean divides() {
        return Expressions.divides(condition);
    }

    @Override
    public long takeZeroDivisions() {
        return frame.takeZeroDivisions();
    }

    @Override
    public RowFilter forWorker() {
        return new CompiledFilter(compiler, condition);
    }

    @Override
    public Optional<String> someParameter() {
        return ParameterFunction.firstIn(List.of(condition));
    }
}
