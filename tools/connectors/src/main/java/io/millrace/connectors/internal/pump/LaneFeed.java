package io.millrace.connectors.internal.pump;

import io.millrace.Lane;
import io.millrace.RowWriter;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.internal.copy.RowCopier;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.table.InputPosition;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.extension.Reject;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Moves the records of one input into its lane, a turn at a time, from where the journal ends. One thread uses it. */
public final class LaneFeed {
    /** The records of one turn. The order of journaled rows follows from it, so a resumed run needs it unchanged. */
    public static final int TURN_RECORDS = 1024;

    private final InputSource input;
    private final Records records;
    private final RowCopier copier;
    private final Lane lane;
    private final InputPosition position;
    private final boolean strict;
    private final RowWriter writer;
    private final @Nullable UnsortedHistoryCheck unsorted;

    /** Null unless it reads a pipe whose end is provisional. */
    private final @Nullable PipeEnd pipeEnd;

    private boolean ended;

    /** Whether the records stand at one that has not been copied yet. */
    private boolean hasRecord;

    /** Whether the records have been found to have no more. */
    private boolean exhausted;

    LaneFeed(
            InputSource input,
            Records records,
            RowCopier copier,
            Lane lane,
            InputPosition position,
            boolean strict,
            @Nullable UnsortedHistoryCheck unsorted,
            @Nullable PipeEnd pipeEnd) {
        this.pipeEnd = pipeEnd;
        this.unsorted = unsorted;
        this.input = input;
        this.records = records;
        this.copier = copier;
        this.lane = lane;
        this.position = position;
        this.strict = strict;
        ended = lane.isEnded();
        writer = lane.writer(this::writePosition);
    }

    private void writePosition(ByteBuffer into) {
        position.last.set(records.fingerprint());
        position.write(into);
    }

    /** Whether its input has ended. The lane of a pipe may be open all the same. */
    boolean isEnded() {
        return ended;
    }

    /** Whether an earlier run stopped within this lane's turn. */
    boolean isInTurn() {
        return position.records % TURN_RECORDS != 0;
    }

    long greatestTime() {
        return position.greatestTime;
    }

    /** Passes over what the journal has, and checks that it is the same. It may be cut short by {@code stopped}. */
    void resumeFile(InputPosition journaled, BooleanSupplier stopped) throws IOException {
        new ResumeCheck(input, records, position, journaled, stopped).resumeFile(ended, copier::passesOver);
    }

    /** Likewise for a pipe, which may also go on from where the last one broke off. */
    void resumePipe(PipeStart start, InputPosition journaled, BooleanSupplier stopped) throws IOException {
        if (ended) {
            return;
        }
        // The new rows wait behind those that are sent again, and idle time would make them late.
        hasRecord = start.seek(journaled, stopped, lane::whileBusy);
        exhausted = !hasRecord;
        if (start.isSentAgain()) {
            position.goOnFrom(journaled);
        } else {
            position.records = start.openingRecords();
            position.origin.set(journaled.origin.lengthBytes() > 0 ? journaled.origin : journaled.first);
        }
        if (pipeEnd != null && (hasRecord || !stopped.getAsBoolean())) {
            pipeEnd.settleEarlierLine(journaled, start.isSentAgain(), hasRecord ? records.text() : null);
        }
    }

    /** How much of the input's text has been read. */
    long readBytes() {
        return position.last.lengthBytes();
    }

    /** Whether another turn could read anything. */
    boolean hasMore() {
        return !ended && !exhausted;
    }

    /** Reads up to the end of the turn or of the input, and journals it all. */
    void takeTurn(BooleanSupplier stopped) {
        try {
            while (!exhausted) {
                if (!hasRecord && !records.next()) {
                    exhausted = true;
                } else if (pipeEnd != null && records.isCutShort()) {
                    holdLastLine(pipeEnd);
                    exhausted = true;
                } else {
                    hasRecord = false;
                    copyRecord();
                    if (!isInTurn()) {
                        break;
                    }
                }
            }
        } catch (IOException e) {
            flush();
            throw InputException.reading(input.name(), e);
        }
        flush();
        // Ctrl-C also ends the program that feeds a pipe, and that is no end of the input.
        if (exhausted && !stopped.getAsBoolean()) {
            if (pipeEnd == null) {
                lane.end();
            } else {
                pipeEnd.reach();
            }
            ended = true;
        }
    }

    /** Reads the record in hand into a writer of its own, and leaves it out of the lane's position. */
    private void holdLastLine(PipeEnd end) throws IOException {
        RowWriter last = lane.writer();
        Reject reject = copier.copy(records, last);
        boolean isRow = reject == null && !copier.isPassedOver();
        if (reject != null && strict) {
            throw stopAt(reject);
        }
        long line = records.line();
        String text = records.text();
        records.giveBack();
        flush();
        end.hold(line, text, () -> {
            if (isRow) {
                last.append();
            } else if (reject != null) {
                last.reject(reject);
            }
            last.flush();
        });
    }

    private void copyRecord() {
        Reject reject = copier.copy(records, writer);
        if (reject != null && strict) {
            throw stopAt(reject);
        }
        position.records++;
        if (position.first.lengthBytes() == 0 && !copier.isPassedOver()) {
            position.first.set(records.fingerprint());
        }
        position.line = records.line();
        if (copier.isPassedOver()) {
            writer.discard();
        } else if (reject == null) {
            position.greatestTime = Math.max(position.greatestTime, copier.time());
            writer.append();
            if (unsorted != null) {
                unsorted.check(copier.time(), position.line, writer);
            }
        } else {
            writer.reject(reject);
        }
    }

    /** Journals the rows before an unreadable one, so that the run can go on from it once it is mended. */
    private InputException stopAt(Reject reject) {
        writer.discard();
        records.giveBack();
        flush();
        return LaneFeed.strictFailure(reject);
    }

    /** The failure of a strict run at its first unreadable row. */
    public static InputException strictFailure(Reject reject) {
        return new InputException(
                "{}, line {}{}: {}. Mend the row, or leave out {} to have it set aside.",
                reject.input(),
                reject.line(),
                reject.column().isEmpty() ? "" : ", column " + Excerpt.of(reject.column()),
                reject.cause(),
                ReadOption.STRICT);
    }

    void flush() {
        writer.flush();
    }
}
