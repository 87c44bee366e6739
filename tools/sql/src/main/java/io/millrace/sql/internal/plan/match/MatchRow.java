package io.millrace.sql.internal.plan.match;

import io.millrace.extension.MatchedRows;
import io.millrace.row.BoolColumn;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Kind;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import io.millrace.sql.internal.parse.MatchValue;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A flyweight that shows a match as one row, each of whose columns comes from one of the match's rows or aggregates. In DEFINE, the
 * row that is being tested counts as the last of its variable. One thread uses it.
 */
final class MatchRow implements Row {
    private final Schema schema;
    private final Source[] sources;
    private final String[] steps;
    private final int testedVariable;
    private final Decimal decimal = new Decimal();

    private @Nullable MatchedRows match;
    private @Nullable Row tested;

    /** Where a value is found: in a column of a variable's row at an offset, or of an aggregate's result. */
    record Source(MatchValue.Reading reading, int variable, int offset, Column column) {}

    /** What all workers share. The steps are the names that the engine knows the variables by. */
    record Shape(Schema schema, List<Source> sources, List<String> steps) {}

    /** A row for the condition of a variable, or with {@link MatchValue#ALL} for the measures. */
    MatchRow(Shape shape, int testedVariable) {
        schema = shape.schema;
        sources = shape.sources.toArray(Source[]::new);
        steps = shape.steps.toArray(String[]::new);
        this.testedVariable = testedVariable;
    }

    @SuppressWarnings(
            "ReferenceEquality") // Storing a reference costs a collector barrier, and the views seldom change.
    MatchRow wrap(MatchedRows rows, @Nullable Row row) {
        if (match != rows || tested != row) {
            match = rows;
            tested = row;
        }
        return this;
    }

    /** A time, or the digits of an exact number, by its column's index. It is {@link WordCondition#UNDECIDED} for a null, or if they need two words. */
    long word(int index) {
        Source source = sources[index];
        Row row = rowFor(source);
        long word;
        if (source.column instanceof Int64Column integer) {
            word = row.get(integer);
        } else if (source.column instanceof TimestampColumn time) {
            word = row.get(time);
        } else if (source.column.type().precision() <= ColumnType.MAX_NARROW_DIGITS) {
            word = row.unscaled((DecimalColumn) source.column);
        } else {
            row.get((DecimalColumn) source.column, decimal);
            word = decimal.high() == decimal.low() >> 63 ? decimal.low() : WordCondition.UNDECIDED;
        }
        return word == 0 && row.isNull(source.column) ? WordCondition.UNDECIDED : word;
    }

    private Row rowFor(Column column) {
        return rowFor(sources[column.index()]);
    }

    private Row rowFor(Source source) {
        MatchedRows rows = Objects.requireNonNull(match);
        if (source.reading == MatchValue.Reading.AGGREGATE) {
            return rows.aggregate(source.column.name());
        }
        String step = source.variable == MatchValue.ALL ? null : steps[source.variable];
        Row latest = step == null || source.variable == testedVariable ? tested : null;
        int offset = source.offset;
        if (source.reading == MatchValue.Reading.FIRST) {
            if (latest != null && offset == (step == null ? rows.count() : rows.count(step))) {
                return latest;
            }
            return step == null ? rows.first(offset) : rows.first(step, offset);
        }
        if (latest != null && offset == 0) {
            return latest;
        }
        int earlier = latest == null ? offset : offset - 1;
        return step == null ? rows.previous(earlier) : rows.last(step, earlier);
    }

    private Column columnFor(Column column) {
        return sources[column.index()].column;
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public long time() {
        return (tested != null ? tested : Objects.requireNonNull(match).previous()).time();
    }

    @Override
    public Kind kind() {
        return Kind.RESULT;
    }

    @Override
    public boolean isNull(Column column) {
        return rowFor(column).isNull(columnFor(column));
    }

    @Override
    public long get(TimestampColumn column) {
        return rowFor(column).get((TimestampColumn) columnFor(column));
    }

    @Override
    public long get(Int64Column column) {
        return rowFor(column).get((Int64Column) columnFor(column));
    }

    @Override
    public double get(Float64Column column) {
        return rowFor(column).get((Float64Column) columnFor(column));
    }

    @Override
    public boolean get(BoolColumn column) {
        return rowFor(column).get((BoolColumn) columnFor(column));
    }

    @Override
    public @Nullable BigDecimal get(DecimalColumn column) {
        return rowFor(column).get((DecimalColumn) columnFor(column));
    }

    @Override
    public @Nullable String get(TextColumn column) {
        return rowFor(column).get((TextColumn) columnFor(column));
    }

    @Override
    public Decimal get(DecimalColumn column, Decimal into) {
        return rowFor(column).get((DecimalColumn) columnFor(column), into);
    }

    @Override
    public int get(TextColumn column, byte[] into, int offset) {
        return rowFor(column).get((TextColumn) columnFor(column), into, offset);
    }

    @Override
    public long unscaled(DecimalColumn column) {
        return rowFor(column).unscaled((DecimalColumn) columnFor(column));
    }

    @Override
    public boolean textEquals(TextColumn column, CharSequence text) {
        return rowFor(column).textEquals((TextColumn) columnFor(column), text);
    }
}
