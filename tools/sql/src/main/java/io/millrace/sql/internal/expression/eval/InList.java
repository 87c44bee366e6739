package io.millrace.sql.internal.expression.eval;

import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/**
 * A test that a value equals a constant, or that it does not. Calcite turns {@code x IN (1, 2)} into
 * {@code x = 1 OR x = 2}, and {@link #merge} makes one search of such terms again.
 */
public final class InList implements BatchCondition {
    private final RexNode subject;
    private final Value value;
    private final Value constant;
    private final boolean negated;
    private final BatchCondition equal;

    /** The value was compiled from {@code subject}. It and the constant are in the forms in which they are compared. */
    public InList(RexNode subject, Value value, Value constant, boolean negated) {
        this.subject = subject;
        this.value = value;
        this.constant = constant;
        this.negated = negated;
        this.equal = search(value, List.of(constant));
    }

    @Override
    public void split(EvalContext in, SelectedRows rows, boolean truth, SelectedRows matching, SelectedRows unknown) {
        equal.split(in, rows, truth != negated, matching, unknown);
    }

    @Override
    public BatchCondition negate() {
        return new InList(subject, value, constant, !negated);
    }

    /**
     * Makes one term of each run of terms that test the same value: for equality in an OR, or against it in an AND. Only
     * neighbours are merged, so that each term still guards those after it.
     */
    public static List<BatchCondition> merge(List<BatchCondition> terms, boolean isOr) {
        List<BatchCondition> merged = new ArrayList<>();
        int at = 0;
        while (at < terms.size()) {
            BatchCondition term = terms.get(at++);
            if (term instanceof InList first && first.negated != isOr) {
                List<Value> constants = new ArrayList<>(List.of(first.constant));
                for (; at < terms.size() && terms.get(at) instanceof InList next && first.isLike(next); at++) {
                    constants.add(next.constant);
                }
                BatchCondition any = search(first.value, constants);
                term = isOr ? any : any.negate();
            }
            merged.add(term);
        }
        return merged;
    }

    private boolean isLike(InList other) {
        boolean sameSubject =
                value.isColumn() ? value.columnIndex() == other.value.columnIndex() : subject.equals(other.subject);
        return sameSubject && negated == other.negated && value.type.equals(other.value.type);
    }

    private static BatchCondition search(Value value, List<Value> constants) {
        Strict.Test test;
        if (value.is(ColumnType.Family.TEXT)) {
            test = new TextSearch(value, constants);
        } else if (value.results.isWide()) {
            test = searchWide(value, constants);
        } else {
            test = searchWords(value, constants);
        }
        return Strict.condition(test, value);
    }

    private static Strict.Test searchWords(Value value, List<Value> constants) {
        long[] keys = constants.stream()
                .map(constant -> ComparisonLoops.asKey(value, constant).stripTrailingZeros())
                .filter(key -> key.scale() <= 0 && key.toBigInteger().bitLength() < Long.SIZE)
                .mapToLong(BigDecimal::longValueExact)
                .sorted()
                .toArray();
        return switch (keys.length) {
            case 0 -> ComparisonLoops.never(value);
            case 1 -> ComparisonLoops.range(value, keys[0], keys[0]);
            default -> ComparisonLoops.among(value, keys);
        };
    }

    private static Strict.Test searchWide(Value value, List<Value> constants) {
        Decimal[] sorted =
                constants.stream().map(constant -> constant.decimal).sorted().toArray(Decimal[]::new);
        return (rows, truth, into) -> {
            int kept = 0;
            for (int i = 0, count = rows.count; i < count; i++) {
                int at = rows.positions[i];
                value.load(at);
                into[kept] = at;
                kept += (Arrays.binarySearch(sorted, value.decimal) >= 0) == truth ? 1 : 0;
            }
            return kept;
        };
    }
}
