package io.millrace.connectors.internal.records;

import static io.millrace.connectors.internal.parse.AsciiDigits.isDigit;
import static io.millrace.connectors.internal.records.Records.NO_CELL;

import io.millrace.connectors.internal.parse.DecimalParser;
import io.millrace.connectors.internal.parse.EpochUnit;
import io.millrace.connectors.internal.parse.TimeParser;
import io.millrace.row.ColumnType;
import io.millrace.row.ColumnType.Family;
import org.jspecify.annotations.Nullable;

/** Looks at one cell of a record without allocating. The cell may be {@link Records#NO_CELL}, which is empty. */
public final class CellValues {
    private CellValues() {}

    public static boolean isEmpty(Records record, int cell) {
        return cell == NO_CELL || (typed(record, cell) == null && record.start(cell) == record.end(cell));
    }

    /** The cell, if its input gives it as a value other than text and it is not null. */
    public static @Nullable TypedCell typed(Records record, int cell) {
        return record instanceof BatchRecords batch
                        && cell != NO_CELL
                        && batch.value(cell).hasValue()
                ? batch.value(cell)
                : null;
    }

    /** Reads a cell into a parser, and returns false if it is no number. */
    public static boolean parse(Records record, int cell, DecimalParser parser) {
        return record instanceof BatchRecords batch
                ? batch.value(cell).readInto(parser)
                : parser.parse(record.bytes(), record.start(cell), record.end(cell));
    }

    /** A cell's text as a time, or {@link TimeParser#UNREADABLE}. */
    public static long time(Records record, int cell, TimeParser parser) {
        return parser.parse(record.bytes(), record.start(cell), record.end(cell));
    }

    /** The unit in which a cell is a plausible epoch time, or null. */
    public static @Nullable EpochUnit epochUnit(Records record, int cell) {
        return TimeParser.plausibleUnit(record.bytes(), record.start(cell), record.end(cell));
    }

    /** Whether a cell that is not of text is empty, or says that it has no value. */
    public static boolean isNull(Records record, int cell) {
        TypedCell value = typed(record, cell);
        if (value != null) {
            return value.holds(Family.FLOAT64) && Double.isNaN(Double.longBitsToDouble(value.value()));
        }
        return isEmpty(record, cell) || NullMarkers.isOneOrNan(record.bytes(), record.start(cell), record.end(cell));
    }

    /** The nearest double, to judge by and never to compute with; or NaN if the cell is no number. */
    public static double number(Records record, int cell, DecimalParser parser) {
        return !isEmpty(record, cell)
                        && parse(record, cell, parser)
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
}
