package io.millrace.sql.internal.expression;

import io.millrace.extension.RowMapper;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.BatchMapper;
import io.millrace.internal.batch.Dividing;
import io.millrace.internal.batch.Vector;
import io.millrace.internal.parameter.ParameterReader;
import io.millrace.row.BoolColumn;
import io.millrace.row.Column;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Row;
import io.millrace.row.RowBuilder;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import io.millrace.sql.internal.expression.eval.EvalContext;
import io.millrace.sql.internal.expression.eval.SelectedRows;
import io.millrace.sql.internal.expression.eval.Value;
import io.millrace.sql.internal.expression.function.Casts;
import io.millrace.sql.internal.expression.function.ExpressionCompiler;
import io.millrace.sql.internal.type.ParameterFunction;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexNode;

/** A compiled select list. It keeps working memory, so each thread needs its own. */
final class CompiledMapper implements BatchMapper, Dividing, ParameterReader {
    private final ExpressionCompiler compiler;
    private final List<RexNode> expressions;
    private final List<String> labels;
    private final Schema result;
    private final Column[] columns;
    private final Value[] values;
    private final boolean hasNul;
    private final EvalContext frame = new EvalContext();
    private final SingleRow single;

    CompiledMapper(ExpressionCompiler compiler, List<RexNode> expressions, List<String> labels, Schema result) {
        this.labels = labels;
        this.compiler = compiler;
        this.expressions = expressions;
        this.result = result;
        this.columns = result.columns().toArray(Column[]::new);
        this.values = new Value[columns.length];
        for (int i = 0; i < values.length; i++) {
            Value value = Casts.widen(compiler.result(expressions.get(i)), columns[i].type());
            values[i] = value.isConstant() ? Value.copyOf(value.type, value) : value;
        }
        this.hasNul = expressions.stream().anyMatch(Expressions::hasNul);
        this.single = new SingleRow(compiler.columnsOf(expressions));
    }

    @Override
    public int sourceOf(int column) {
        return values[column].isColumn() ? values[column].columnIndex() : COMPUTED;
    }

    @Override
    public void mapAll(Batch in, Batch out) {
        SelectedRows rows = frame.begin(in);
        for (int i = 0; i < values.length; i++) {
            Value value = values[i];
            if (value.isColumn()) {
                out.shareColumn(i, in, value.columnIndex());
            } else {
                // Others may index a column by any position.
                value.results.reserve(Batch.MAX_ROWS);
                value.evaluate(frame, rows);
                requireFit(value, columns[i], rows);
                out.useColumn(i, value.results.vector());
            }
        }
        frame.end();
    }

    /** Refuses what an expression can hold and a column cannot: a decimal that does not fit its type, or a NUL from a literal. */
    private void requireFit(Value value, Column column, SelectedRows rows) {
        Vector vector = value.results.vector();
        value.requireFit(rows);
        for (int i = 0; hasNul && vector.isText() && i < rows.count; i++) {
            if (vector.pool().holdsNul(vector.reference(rows.positions[i]))) {
                throw new IllegalArgumentException("The text for column '" + column.name() + "' holds a NUL.");
            }
        }
    }

    @Override
    public void map(Row in, RowBuilder out) {
        SelectedRows row = frame.begin(single.load(in));
        for (int i = 0; i < values.length; i++) {
            Value value = values[i];
            try {
                value.evaluate(frame, row);
                if (!value.results.isNull(0)) {
                    value.load(0);
                    write(value, columns[i], out);
                }
            } catch (ArithmeticException | IllegalArgumentException e) {
                throw new EvaluationException(labels.get(i), in, e);
            }
        }
        frame.end();
    }

    private static void write(Value value, Column column, RowBuilder out) {
        if (column instanceof DecimalColumn decimal) {
            if (value.inWord) {
                out.set(decimal, value.word);
            } else {
                out.set(decimal, value.fitted());
            }
        } else if (column instanceof TextColumn text) {
            out.set(text, value.text.bytes, 0, value.text.length);
        } else if (column instanceof TimestampColumn timestamp) {
            out.set(timestamp, value.word);
        } else if (column instanceof Int64Column integer) {
            out.set(integer, value.word);
        } else if (column instanceof Float64Column real) {
            out.set(real, value.real);
        } else {
            out.set((BoolColumn) column, value.word != 0);
        }
    }

    @Override
    public boolean divides() {
        return expressions.stream().anyMatch(Expressions::divides);
    }

    @Override
    public long takeZeroDivisions() {
        return frame.takeZeroDivisions();
    }

    @Override
    public RowMapper forWorker() {
        return new CompiledMapper(compiler, expressions, labels, result);
    }

    @Override
    public Optional<String> someParameter() {
        return ParameterFunction.firstIn(expressions);
    }
}
