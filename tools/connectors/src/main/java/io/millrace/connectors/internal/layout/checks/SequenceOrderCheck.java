package io.millrace.connectors.internal.layout.checks;

import static io.millrace.connectors.internal.parse.TimeParser.UNREADABLE;

import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.layout.RowCheck;
import io.millrace.connectors.internal.layout.names.VendorNames;
import io.millrace.connectors.internal.records.CellValues;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.records.MutableBytes;
import io.millrace.connectors.internal.records.PerValueCache;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import org.jspecify.annotations.Nullable;

/**
 * Follows how the time and a sequence number move between each symbol's rows. As a check, it fails a row whose time is the
 * same and whose number is lower.
 */
final class SequenceOrderCheck implements RowCheck {
    final int cell;

    /** Whether the column is named as a sequence number is. */
    final boolean isNamed;

    /** How often {@link #follows} has seen the time move. */
    long steps;

    /** How often it has seen the number stay. */
    long repeats;

    private final String column;
    private final PerValueCache<Last> lasts;
    private final MutableBytes number = new MutableBytes();

    // -1, 0 or 1, as each fell, stayed or rose in the last step.
    private int ofTime;
    private int ofNumber;

    private static final class Last {
        final MutableBytes number = new MutableBytes();
        long time = UNREADABLE;
    }

    SequenceOrderCheck(Layout layout, int cell) {
        this.cell = cell;
        column = layout.columns().get(cell);
        isNamed = VendorNames.hasColumn("sequence", column);
        lasts = new PerValueCache<>(layout.likelyCell(Role.SYMBOL), symbol -> new Last());
    }

    /** Takes the next row, and returns whether its symbol has had one before. */
    private boolean step(Records record, long time) {
        Last last = lasts.of(record);
        boolean known = last.time != UNREADABLE;
        ofTime = Long.compare(time, last.time);
        ofNumber = Integer.signum(SequenceFinder.compare(SequenceFinder.read(record, cell, number), last.number));
        last.time = time;
        last.number.keep(0).add(number);
        return known;
    }

    /** Takes the next row, and returns whether the number still moves as the time does. Each symbol may count by itself. */
    boolean follows(Records record, long time) {
        if (!CellValues.isWhole(record, cell)) {
            return isNamed && CellValues.isNull(record, cell);
        }
        if (!step(record, time)) {
            return true;
        }
        steps += ofTime == 0 ? 0 : 1;
        repeats += ofNumber == 0 ? 1 : 0;
        return ofTime == 0 || ofTime == ofNumber;
    }

    @Override
    public @Nullable Message doubt(Records record, long time) {
        return CellValues.isWhole(record, cell) && step(record, time) && ofTime == 0 && ofNumber < 0
                ? Message.of(
                        "by {} the row belongs before another of the same time, and {} can reorder only a file. Save the rows to a file, and name that",
                        Excerpt.of(column),
                        ReadOption.SEQUENCE)
                : null;
    }
}
