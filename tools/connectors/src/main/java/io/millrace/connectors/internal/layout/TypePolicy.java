package io.millrace.connectors.internal.layout;

import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where the types that no option gives come from. A live input is always judged by the lines at hand, and gets generous types.
 *
 * @param isSampled whether the first rows of each file are enough, and not every row
 * @param earlier the source's columns in the run that is being resumed
 * @param gained those of them that it has gained since its journal began
 * @param takesNew whether it gains the columns that its inputs have beyond the earlier ones
 * @param held other columns, whose values an inferred type must hold too
 */
public record TypePolicy(
        boolean isSampled, Optional<Schema> earlier, List<String> gained, boolean takesNew, List<Schema> held) {
    public TypePolicy(boolean isSampled, Optional<Schema> earlier) {
        this(isSampled, earlier, List.of(), false, List.of());
    }

    /** Whether a column is younger than the journal, so that older inputs may lack it and no position depends on it. */
    public boolean isGained(String column) {
        return gained.contains(column)
                || earlier.filter(schema -> !schema.has(column)).isPresent();
    }

    /** Whether the source's columns are known without a look at every input. */
    public boolean isSettled() {
        return earlier.isPresent() && !takesNew;
    }

    /** The policy once the source has been found to have these columns. */
    public TypePolicy keeping(Schema schema) {
        List<String> all = schema.columns().stream()
                .map(Column::name)
                .filter(this::isGained)
                .toList();
        return new TypePolicy(false, Optional.of(schema), all, false, List.of());
    }

    public TypePolicy holding(Schema other) {
        return new TypePolicy(
                isSampled,
                earlier,
                gained,
                takesNew,
                Stream.concat(held.stream(), Stream.of(other)).toList());
    }

    /** An inferred type, made as wide as the held columns of its name need. */
    public ColumnType widened(String column, ColumnType inferred) {
        return held.stream()
                .filter(schema -> schema.has(column))
                .map(schema -> schema.column(column).type())
                .reduce(inferred, TypePolicy::holdingBoth);
    }

    /** The first, if no type holds both. */
    private static ColumnType holdingBoth(ColumnType one, ColumnType other) {
        if (!isExact(one) || !isExact(other) || one.equals(other)) {
            return other.widens(one) ? other : one;
        }
        int scale = Math.max(one.scale(), other.scale());
        return ColumnType.decimal(
                Math.min(Math.max(wholeDigits(one), wholeDigits(other)) + scale, ColumnType.MAX_DIGITS), scale);
    }

    private static boolean isExact(ColumnType type) {
        return type.equals(ColumnType.INT64) || (type.family() == ColumnType.Family.DECIMAL && !type.isFloating());
    }

    private static int wholeDigits(ColumnType exact) {
        return exact.equals(ColumnType.INT64) ? ColumnType.MAX_NARROW_DIGITS + 1 : exact.precision() - exact.scale();
    }

    /** The names of all columns of the run that is being resumed, or none. */
    List<String> storedOrder() {
        return earlier.stream()
                .flatMap(schema -> schema.columns().stream())
                .map(Column::name)
                .toList();
    }

    public Optional<ColumnType> stored(String column) {
        return earlier.filter(schema -> schema.has(column))
                .map(schema -> schema.column(column).type());
    }
}
