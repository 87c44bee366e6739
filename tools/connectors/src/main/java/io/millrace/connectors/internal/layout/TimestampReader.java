package io.millrace.connectors.internal.layout;

import static io.millrace.connectors.internal.parse.TimeParser.UNREADABLE;

import io.millrace.connectors.internal.parse.EpochUnit;
import io.millrace.connectors.internal.parse.TimeParser;
import io.millrace.connectors.internal.records.CellSpellings;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import java.util.Optional;

/**
 * Reads a column of timestamps other than the event time. It may be spelled differently, so the given time format is only
 * tried first.
 */
public final class TimestampReader {
    private final TimeParser usual;
    private final TimeParser formatted;
    private final boolean journaled;
    private final boolean hasUnit;
    private final boolean hasPattern;
    private TimeParser last;

    public TimestampReader(Layout layout, ColumnRequest column) {
        Optional<String> format = layout.settings().get(ReadOption.TIME_FORMAT);
        journaled = layout.isTimestamp(layout.cell(column));
        hasUnit = format.flatMap(EpochUnit::named).isPresent();
        hasPattern = format.isPresent() && !hasUnit;
        usual = layout.newTimeParser(null);
        formatted = layout.newTimeParser(layout.cell(column));
        last = usual;
    }

    /** The time in a cell that is not empty, or {@link TimeParser#UNREADABLE}. */
    public long parse(byte[] bytes, int from, int to) {
        if (journaled
                || hasPattern
                || (hasUnit
                        && CellSpellings.isWhole(bytes, from, to)
                        && TimeParser.plausibleUnit(bytes, from, to) == null)) {
            last = formatted;
            long time = formatted.parse(bytes, from, to);
            if (time != UNREADABLE || !hasPattern) {
                return time;
            }
        }
        last = usual;
        return usual.parse(bytes, from, to);
    }

    /** See {@link TimeParser#learnFrom}. */
    public void learnFrom(TimestampReader other) {
        usual.learnFrom(other.usual);
        formatted.learnFrom(other.formatted);
    }

    /** A number that grows whenever it learns more of the spelling. */
    public int learnt() {
        return usual.learnt() + formatted.learnt();
    }

    /** Why the last cell was unreadable. */
    public Message cause() {
        return last.cause();
    }
}
