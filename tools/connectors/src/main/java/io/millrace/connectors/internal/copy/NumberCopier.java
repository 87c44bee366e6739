package io.millrace.connectors.internal.copy;

import io.millrace.connectors.internal.layout.ColumnRequest;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.layout.types.SourceTypes;
import io.millrace.connectors.internal.layout.types.ValueWidths;
import io.millrace.connectors.internal.parse.DecimalParser;
import io.millrace.connectors.internal.records.CellSpellings;
import io.millrace.connectors.internal.records.DefaultDecimalMark;
import io.millrace.connectors.internal.records.Records;
import io.millrace.diagnostic.Message;
import io.millrace.row.ColumnType;

/** A field whose cells are numbers, of whatever type. */
abstract class NumberCopier extends CellCopier {
    final DecimalParser parser;
    private final boolean bareOnly;
    private boolean begun;

    NumberCopier(Layout layout, ColumnRequest wanted, SourceTypes types) {
        super(layout, wanted, types);
        parser = layout.newDecimalParser(wanted);
        bareOnly = inferred && !layout.isMeasure(wanted);
    }

    /** Reads the cell into the parser, and returns false if it is no number of this column. */
    final boolean parse(Records record, int from, int to) {
        if (!begun) {
            begun = true;
            DefaultDecimalMark.of(record).applyTo(parser);
        }
        return (!bareOnly || CellSpellings.isBareNumber(record.bytes(), from, to))
                && parser.parse(record.bytes(), from, to);
    }

    final Message noNumber(Records record, int from, int to) {
        return unreadable(record, "{}", parser.cause(record.bytes(), from, to));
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
