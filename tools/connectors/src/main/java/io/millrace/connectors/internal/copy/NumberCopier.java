package io.millrace.connectors.internal.copy;

import io.millrace.connectors.internal.layout.ColumnRequest;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.layout.types.SourceTypes;
import io.millrace.connectors.internal.layout.types.ValueWidths;
import io.millrace.connectors.internal.parse.DecimalParser;
import io.millrace.connectors.internal.records.CellSpellings;
import io.millrace.connectors.internal.records.CellValues;
import io.millrace.connectors.internal.records.DefaultDecimalMark;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.records.TypedCell;
import io.millrace.diagnostic.Message;
import io.millrace.row.ColumnType;
import io.millrace.row.RowBuilder;
import org.jspecify.annotations.Nullable;

/** Copies numbers, of whatever type. */
abstract class NumberCopier extends CellCopier {
    final DecimalParser parser;
    private final boolean bareOnly;
    private boolean begun;

    NumberCopier(Layout layout, ColumnRequest wanted, SourceTypes types) {
        super(layout, wanted, types);
        parser = layout.newDecimalParser(wanted);
        bareOnly = inferred && !layout.isMeasure(wanted);
    }

    /** Sets the column to the number in the parser, or returns why it does not fit. */
    abstract @Nullable Message store(Records record, RowBuilder row);

    /** Puts the number in the parser into a block's words, and returns false if it does not fit. */
    abstract boolean store(long[] words, int row);

    /** The first text goes through {@link #copy}, since its whole record may settle the decimal mark. */
    @Override
    boolean parse(byte[] bytes, int from, int to, long[] words, int row) {
        return begun && read(bytes, from, to) && store(words, row);
    }

    /** Whether a text that is plainly a number needs no other look. */
    final boolean takesAnyNumber() {
        return begun && !bareOnly;
    }

    private boolean read(byte[] bytes, int from, int to) {
        return (!bareOnly || CellSpellings.isBareNumber(bytes, from, to)) && parser.parse(bytes, from, to);
    }

    @Override
    boolean convert(ColumnType given, long[] words, int row) {
        boolean taken = switch (given.family()) {
            case INT64, DECIMAL -> parser.take(words[row], given.scale());
            case FLOAT64 -> parser.take(Double.longBitsToDouble(words[row]));
            default -> false;
        };
        return taken && store(words, row);
    }

    @Override
    void learnFrom(CellCopier other) {
        begun = ((NumberCopier) other).begun;
        parser.learnFrom(((NumberCopier) other).parser);
    }

    @Override
    int learnt() {
        return (begun ? 1 : 0) + (parser.knowsMark() ? 1 : 0);
    }

    @Override
    boolean copyValue(Records record, TypedCell value, RowBuilder row) {
        return CellValues.parse(record, cell, parser) && store(record, row) == null;
    }

    @Override
    @Nullable
    Message copy(Records record, int from, int to, RowBuilder row) {
        if (!begun) {
            begun = true;
            DefaultDecimalMark.of(record).applyTo(parser);
        }
        return read(record.bytes(), from, to)
                ? store(record, row)
                : unreadable(record, "{}", parser.cause(record.bytes(), from, to));
    }

    /** The cause for the number in the parser, which needs more digits than a decimal type has. */
    final Message tooWide(Records record, ColumnType present) {
        int integerDigits = parser.integerDigits();
        int decimals = parser.decimals();
        if (integerDigits + decimals > ColumnType.MAX_DIGITS) {
            return unreadable(record, "needs more than the {} digits that a decimal can have", ColumnType.MAX_DIGITS);
        }
        return misfit(record, ValueWidths.widened(present, integerDigits, decimals));
    }
}
