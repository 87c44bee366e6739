package io.millrace.connectors.internal.input;

import io.millrace.Lane;
import io.millrace.RowWriter;
import io.millrace.connectors.internal.records.Records;
import io.millrace.extension.Reject;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Moves the records of one input into its lane, a turn at a time, from where the journal ends. One thread uses it. */
final class LaneFeed {
    /** The records of one turn. The order of journaled rows follows from it, so a resumed run needs it unchanged. */
    static final int TURN_RECORDS = 1024;

    private final Input input;
    private final Records records;
    private final RowCopier copier;
    private final Lane lane;
    private final InputPosition position;
    private final boolean strict;
    private final RowWriter writer;
    private final @Nullable UnsortedHistory unsorted;
    private boolean ended;

    LaneFeed(
            Input input,
            Records records,
            RowCopier copier,
            Lane lane,
            InputPosition position,
            boolean strict,
            @Nullable UnsortedHistory unsorted) {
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
    void resume(InputPosition journaled, BooleanSupplier stopped) {
        Resumption resumption = new Resumption(input, records, position, journaled, stopped);
        try {
            if (!input.isLive()) {
                resumption.resumeFile(ended, copier::passesOver);
            } else if (!ended && journaled.records > 0 && records.next()) {
                resumePipe(resumption);
            }
        } catch (IOException e) {
            throw InputException.reading(input.name(), e);
        }
    }

    /** A pipe that starts as it did before is being sent again. Any other goes on from where the last one broke off. */
    private void resumePipe(Resumption resumption) {
        if (records.fingerprint().matches(resumption.journaled().first)) {
            position.records = 1;
            // The new rows wait behind these, and idle time would make them late.
            lane.whileBusy(() -> passOver(resumption));
        } else {
            copyRecord();
        }
    }

    private void passOver(Resumption resumption) {
        try {
            resumption.passOver();
        } catch (IOException e) {
            throw InputException.reading(input.name(), e);
        }
    }

    /** Reads up to the end of the turn or of the input, and journals it all. */
    void takeTurn(BooleanSupplier stopped) {
        boolean more;
        try {
            do {
                more = records.next();
                if (more) {
                    copyRecord();
                }
            } while (more && isInTurn());
        } catch (IOException e) {
            flush();
            throw InputException.reading(input.name(), e);
        }
        flush();
        // Ctrl-C also ends the program that feeds a pipe, and that is no end of the input.
        if (!more && !stopped.getAsBoolean()) {
            lane.end();
            ended = true;
        }
    }

    private void copyRecord() {
        Reject reject = copier.copy(records, writer);
        if (reject != null && strict) {
            throw stopAt(reject);
        }
        if (++position.records == 1) {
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
        return InputException.strictAt(reject);
    }

    void flush() {
        writer.flush();
    }
}
