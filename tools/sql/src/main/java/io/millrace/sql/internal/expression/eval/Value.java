package io.millrace.sql.internal.expression.eval;

import io.millrace.internal.batch.Vector;
import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;
import io.millrace.sql.internal.type.SqlTypes;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One node of a compiled expression. It is evaluated on the selected rows of a batch, and leaves their {@link #results}.
 * One thread uses it.
 *
 * <p>A node also has fields for a single result, which a {@link Formula} reads from its operands and sets in its own node.
 * A constant always has its value there. The type says which field is used. Truth values (0 or 1), integers, timestamps,
 * times of day, intervals and the digits of decimals up to 18 digits are in {@link #word}. Wider decimals are in
 * {@link #decimal}, at any scale.
 */
public final class Value {
    /** Computes the results of {@code out} for some rows, and evaluates nothing on any others. */
    @FunctionalInterface
    public interface Step {
        void run(EvalContext in, SelectedRows rows, Value out);
    }

    /** Computes one result into {@code out} from operands that are loaded and not null. */
    @FunctionalInterface
    public interface Formula {
        void apply(Value out);
    }

    private static final Step CONSTANT = (in, rows, out) -> {};
    private static final int NO_COLUMN = -1;

    public final ColumnType type;
    public final boolean inWord;
    public final ResultVector results;
    public final Decimal decimal = new Decimal();
    public final Utf8Text text;
    /** A formula sets this to make its result null. */
    public boolean givesNull;

    public long word;
    public double real;
    private Step step;
    private int column = NO_COLUMN;
    private @Nullable BatchCondition condition;

    public Value(ColumnType type, Step step) {
        this.type = type;
        this.step = step;
        this.inWord = switch (type.family()) {
            case BOOL, INT64, TIMESTAMP -> true;
            case DECIMAL -> type.precision() <= ColumnType.MAX_NARROW_DIGITS;
            case FLOAT64, TEXT -> false;
        };
        this.results = new ResultVector(type);
        this.text = new Utf8Text(type.family() == ColumnType.Family.TEXT ? type.precision() : 0);
    }

    public static Value nullOf(ColumnType type) {
        Value value = new Value(type, CONSTANT);
        value.results.begin(1);
        value.results.vector().setNull(0);
        value.results.makeConstant();
        return value;
    }

    public static Value constant(ColumnType type, Formula formula) {
        Value value = new Value(type, CONSTANT);
        formula.apply(value);
        value.results.begin(1);
        value.store(0);
        value.results.makeConstant();
        return value;
    }

    /** The input's column at an index. */
    public static Value column(ColumnType type, int index) {
        Value value = new Value(type, (in, rows, out) -> out.results.share(in.column(index)));
        value.column = index;
        return value;
    }

    /** A value that is null when its operand is. */
    public static Value of(ColumnType type, Value operand, Formula formula) {
        return of(type, List.of(operand), formula);
    }

    /** A value that is null when either operand is. */
    public static Value of(ColumnType type, Value left, Value right, Formula formula) {
        return of(type, List.of(left, right), formula);
    }

    /** A value that is null when any operand is. */
    public static Value of(ColumnType type, List<Value> operands, Formula formula) {
        Value[] all = operands.toArray(Value[]::new);
        return looped(type, Strict.eachRow(formula, all), all);
    }

    /** A value that is null when any operand is, and has a loop of its own for the other rows. */
    public static Value looped(ColumnType type, Strict.Loop loop, Value... operands) {
        return new Value(type, Strict.step(loop, operands));
    }

    /** A copy of another node's results, in the same type or in wider text. */
    public static Value copyOf(ColumnType type, Value value) {
        return new Value(type, (in, rows, out) -> {
            out.results.begin(in.capacity());
            value.evaluate(in, rows);
            out.results.copyAll(value.results, rows);
        });
    }

    /** A condition as a value. It fills a vector only if it is evaluated as one. */
    public static Value truth(BatchCondition condition) {
        Value value = new Value(ColumnType.BOOL, ThreeValuedLogic.toVector(condition));
        value.condition = condition;
        return value;
    }

    /** This truth value as a condition. */
    public BatchCondition asCondition() {
        return condition != null ? condition : ThreeValuedLogic.fromVector(this);
    }

    Step step() {
        return step;
    }

    public void evaluate(EvalContext in, SelectedRows rows) {
        step.run(in, rows, this);
    }

    /** Puts the result at a position, which is not null, into the fields for a single result. */
    public void load(int position) {
        if (isConstant()) {
            return;
        }
        Vector vector = results.vector();
        if (inWord) {
            word = vector.words()[position];
        } else if (vector.isWide()) {
            results.getWide(position, decimal);
        } else if (vector.isText()) {
            text.length = vector.pool().read(vector.reference(position), text.bytes, 0);
        } else {
            real = Double.longBitsToDouble(vector.words()[position]);
        }
    }

    /** Takes the fields for a single result as the result at a position. */
    public void store(int position) {
        Vector vector = results.vector();
        if (givesNull) {
            givesNull = false;
            vector.setNull(position);
        } else if (inWord) {
            vector.set(position, word);
        } else if (vector.isWide()) {
            results.setWide(position, decimal);
        } else if (vector.isText()) {
            vector.setText(position, text.bytes, 0, text.length);
        } else {
            vector.set(position, Double.doubleToLongBits(real));
        }
    }

    /** Computes, once and for all, a value whose operands are all constant. */
    public Value fold() {
        EvalContext frame = new EvalContext();
        evaluate(frame, frame.beginConstant());
        if (!results.isNull(0)) {
            load(0);
        }
        results.makeConstant();
        step = CONSTANT;
        condition = null;
        return this;
    }

    /** Whether this is just a column of the input. */
    public boolean isColumn() {
        return column != NO_COLUMN;
    }

    public int columnIndex() {
        return column;
    }

    public boolean isConstant() {
        return results.mask() == 0;
    }

    public boolean isAlwaysNull() {
        return isConstant() && results.isNull(0);
    }

    public boolean is(ColumnType.Family family) {
        return type.family() == family;
    }

    /** The most digits that an exact number has before its point. */
    public int wholeDigits() {
        return is(ColumnType.Family.INT64) && isConstant()
                ? BigDecimal.valueOf(word).precision()
                : SqlTypes.wholeDigits(type);
    }

    /** The loaded exact number, which the caller must not change. */
    public Decimal exact() {
        return inWord ? decimal.set(word, type.scale()) : decimal;
    }

    public void set(boolean truth) {
        word = truth ? 1 : 0;
    }

    /** Makes the number just computed in {@link #decimal} the result, moving it to {@link #word} for a narrow type. */
    public void settle() {
        if (inWord) {
            word = fitted().low();
        }
    }

    /** Brings {@link #decimal} to the scale of the type, which must hold it exactly. */
    public Decimal fitted() {
        if (type.isFloating() ? decimal.stripTrailingZeros().fits(type.precision()) : rescales()) {
            return decimal;
        }
        if (is(ColumnType.Family.INT64) && decimal.stripTrailingZeros().scale() > 0) {
            throw new ArithmeticException(decimal + " is no whole number. Divide with DIV, or ROUND it.");
        }
        String advice = type.isFloating()
                ? "ROUND it, or CAST an operand to DOUBLE."
                : "CAST to a type with more digits before the point, or to DOUBLE.";
        throw new ArithmeticException(decimal + " does not fit " + type + ". " + advice);
    }

    /** Refuses the results of these rows if one is a decimal that an expression can hold, and its type cannot. */
    public void requireFit(SelectedRows rows) {
        for (int i = 0; results.hasMisfits() && i < rows.count; i++) {
            load(rows.positions[i]);
            fitted();
        }
    }

    private boolean rescales() {
        return decimal.tryRescale(type.scale())
                && (is(ColumnType.Family.INT64)
                        ? decimal.high() == decimal.low() >> 63
                        : decimal.fits(type.precision()));
    }

    /** Takes the loaded result of a value of the same type. */
    public void copy(Value other) {
        if (inWord) {
            word = other.word;
        } else if (is(ColumnType.Family.DECIMAL)) {
            decimal.set(other.decimal);
        } else if (is(ColumnType.Family.TEXT)) {
            text.clear().append(other.text);
        } else {
            real = other.real;
        }
    }
}
