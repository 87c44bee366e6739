package io.millrace.connectors.internal.records;

import io.millrace.connectors.internal.parse.DecimalParser;
import io.millrace.row.ColumnType;

/** Looks at one cell of a record without allocating. The cell may be {@link Records#NO_CELL}, which is empty. */
public final class CellValues {
    private CellValues() {}

    public static boolean isEmpty(Records record, int cell) {
        return cell == Records.NO_CELL || record.start(cell) == record.end(cell);
    }

    /** Whether a cell that is not of text is empty, or says that it has no value. */
    public static boolean isNull(Records record, int cell) {
        return isEmpty(record, cell) || NullMarkers.isOneOrNan(record.bytes(), record.start(cell), record.end(cell));
    }

    /** The nearest double, to judge by and never to compute with; or NaN if the cell is no number. */
    public static double number(Records record, int cell, DecimalParser parser) {
        return !isEmpty(record, cell)
                        && parser.parse(record.bytes(), record.start(cell), record.end(cell))
                        && parser.significantDigits() <= ColumnType.MAX_DIGITS
                ? parser.toDouble()
                : Double.NaN;
    }

    /** Where a cell ends without a point and zeros, which programs put after the whole numbers of a column with gaps. */
    public static int endOfDigits(Records record, int cell) {
        int at = record.end(cell) - 1;
        while (at > record.start(cell) && record.bytes()[at] == '0') {
            at--;
        }
        return at > record.start(cell) && record.bytes()[at] == '.' ? at : record.end(cell);
    }

    /** Whether a cell is a whole number with no sign. */
    public static boolean isWhole(Records record, int cell) {
        return !isEmpty(record, cell)
                && isDigit(record.bytes()[record.start(cell)])
                && CellSpellings.isWhole(record.bytes(), record.start(cell), endOfDigits(record, cell));
    }

    public static boolean isDigit(byte character) {
        return character >= '0' && character <= '9';
    }
}
