package io.millrace.connectors.internal.layout.checks;

import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.layout.RowCheck;
import io.millrace.connectors.internal.parse.TimeParser;
import io.millrace.connectors.internal.records.ByteBuilder;
import io.millrace.connectors.internal.records.CellValues;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.records.PerValueCache;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import org.jspecify.annotations.Nullable;

/** Follows how the time and a sequence number move from each of a symbol's rows to its next. As a check, it wants equal times in order. */
final class SequenceOrderCheck implements RowCheck {
    private final String column;
    private final int cell;
    private final PerValueCache<Last> lasts;
    private final ByteBuilder number = new ByteBuilder();
    private int ofTime;
    private int ofNumber;

    private static final class Last {
        final ByteBuilder number = new ByteBuilder();
        long time = TimeParser.UNREADABLE;
    }

    SequenceOrderCheck(Layout layout, int cell) {
        this.cell = cell;
        column = layout.columns().get(cell);
        lasts = new PerValueCache<>(layout.likelyCell(Role.SYMBOL), symbol -> new Last());
    }

    /** Takes the next row, and returns whether its symbol has had one before. */
    boolean step(Records record, long time) {
        Last last = lasts.of(record);
        boolean known = last.time != TimeParser.UNREADABLE;
        ofTime = Long.compare(time, last.time);
        ofNumber = Integer.signum(SequenceFinder.compare(SequenceFinder.read(record, cell, number), last.number));
        last.time = time;
        last.number.keep(0).add(number);
        return known;
    }

    /** -1, 0 or 1, as the time fell, stayed or rose in the last step. */
    int ofTime() {
        return ofTime;
    }

    /** The same for the number. */
    int ofNumber() {
        return ofNumber;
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
