package io.millrace.connectors.internal.pump;

import static java.util.Objects.requireNonNull;

import io.millrace.Engine;
import io.millrace.Lane;
import io.millrace.RowWriter;
import io.millrace.Source;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.internal.block.ParserPool;
import io.millrace.connectors.internal.block.Runs;
import io.millrace.connectors.internal.copy.RowCopier;
import io.millrace.connectors.internal.copy.RowsBeyondRange;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.records.Fingerprint;
import io.millrace.connectors.internal.records.RecordView;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.stream.Waiting;
import io.millrace.connectors.internal.table.InputPosition;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Setting;
import io.millrace.extension.Reject;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Moves the records of one input into its lane, a turn at a time, from where the journal ends. One thread uses it. */
public final class LaneFeed {
    /** The records of one turn. The order of journaled rows follows from it, so a resumed run needs it unchanged. */
    public static final int TURN_RECORDS = 1024;

    /** More than a pipe's reader and the kernel hold between them. */
    private static final long READ_AHEAD_BYTES = 2 << 20;

    /** Null unless its end may be provisional, as that of a pipe is. */
    @Nullable
    PipeEnd pipeEnd;

    private final PreparedInput input;
    private final RowCopier copier;
    private final Lane lane;
    private final InputPosition position;
    private final InputPosition journaled;
    /** Made when it is opened and dropped when it is closed, since a folder may have thousands of files. */
    private @Nullable RowWriter openWriter;

    private final @Nullable UnsortedHistoryCheck unsorted;
    private final @Nullable RowsBeyondRange beyondRange;
    private Records records = RecordView.NONE;
    private final Source source;
    private @Nullable Runs runs;
    private @Nullable TimesToCome timesToCome;

    /** The watermark that it has given, before the end. */
    private long promised = Long.MIN_VALUE;

    private boolean ended;

    /** Whether the records stand at one that has not been copied yet. */
    private boolean hasRecord;

    /** Whether the records have been found to have no more. */
    private boolean exhausted;

    /** Opens the lane. */
    LaneFeed(Engine engine, Source source, PreparedInput input) {
        this.source = source;
        this.input = input;
        copier = input.copier();
        try {
            lane = isLive() ? engine.lane(source, input.laneName()) : engine.boundedLane(source, input.laneName());
        } catch (IllegalArgumentException e) {
            throw new InputException(
                    "{} cannot go on from the journal. {} Resume a file with a file and a pipe with a pipe, or use another {}.",
                    input.name(),
                    e,
                    Setting.DIR);
        }
        lane.label("the input " + (input.name().equals("stdin") ? "on stdin" : input.name()));
        ended = lane.isEnded();
        position = input.newPosition();
        position.isKept = engine.directory().isPresent();
        journaled = input.journaled(lane.position());
        if (journaled.inputs != position.inputs) {
            throw new InputException(
                    "The journal was written from {} inputs, not {}. Resume with the same inputs in the same order, or use another {}.",
                    journaled.inputs,
                    position.inputs,
                    Setting.DIR);
        }
        pipeEnd = engine.directory()
                .filter(directory -> input.mayEndProvisionally() && !ended)
                .map(directory ->
                        new PipeEnd(lane, new CutLineFile(directory, source.name(), lane.name(), input.name())))
                .orElse(null);
        beyondRange = isLive() ? new RowsBeyondRange(copier, source) : null;
        boolean hasDefaultBound =
                source.timeColumn().isPresent() && source.outOfOrder().isEmpty();
        unsorted = input.isPipe() && hasDefaultBound && !copier.hasCorrections()
                ? new UnsortedHistoryCheck(engine, input.name())
                : null;
    }

    private RowWriter writer() {
        return requireNonNull(openWriter);
    }

    /** Whether it is live, or the journal has some of it. */
    boolean isBegun() {
        return isLive() || ended || journaled.records > 0;
    }

    boolean isOpen() {
        return openWriter != null;
    }

    /** Starts to read, skips what the journal has, and checks that it is the same. A stop cuts that short. */
    void open(BooleanSupplier stopped, Waiting waiting, ParserPool parsers) {
        RowWriter writer = lane.writer(this::writePosition);
        openWriter = writer;
        Waiting afterFlush = silent -> {
            writer.flush();
            waiting.beforeWait(silent);
        };
        try {
            if (input.isPipe()) {
                records = input.pipeStart().open(afterFlush);
                resumePipe(input.pipeStart(), stopped);
            } else {
                ResumeCheck check = new ResumeCheck(input.table().input(), position, journaled, stopped);
                records = check.open(input.table(), afterFlush);
                check.resume(records, ended, copier::passesOver);
                runs = isLive() || ended ? null : new Runs(records, copier, parsers);
            }
        } catch (IOException e) {
            throw InputException.reading(input.name(), e);
        }
    }

    /** A pipe is either sent again from its start, or goes on from where the last one broke off. */
    private void resumePipe(PipeStart start, BooleanSupplier stopped) throws IOException {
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

    /** After a stop, journals what has been read of a live input, which will not come again. The first wait for more ends this. */
    void takeReadAhead(BooleanSupplier stopped, BooleanSupplier failed) {
        Fingerprint read = position.last;
        long limit = read.lengthBytes() + READ_AHEAD_BYTES;
        long before = -1;
        while (isLive()
                && !ended
                && !exhausted
                && !failed.getAsBoolean()
                && read.lengthBytes() > before
                && read.lengthBytes() < limit) {
            before = read.lengthBytes();
            takeTurn(stopped);
        }
    }

    boolean isLive() {
        return input.table().isLive();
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
        return position.records == 0 ? input.startTime() : position.greatestTime;
    }

    /** Reads up to the end of the turn or of the input, and journals it all. */
    void takeTurn(BooleanSupplier stopped) {
        RowWriter writer = writer();
        try {
            while (!exhausted) {
                if (runs != null && copyRun(runs, writer)) {
                    if (!isInTurn()) {
                        break;
                    }
                } else if (!hasRecord && !records.next()) {
                    exhausted = true;
                } else if (pipeEnd != null && records.isCutShort()) {
                    holdLastLine(pipeEnd);
                    exhausted = input.isPipe();
                } else {
                    hasRecord = false;
                    copyRecord(writer);
                    if (!isInTurn()) {
                        break;
                    }
                }
            }
        } catch (IOException e) {
            writer.flush();
            throw InputException.reading(input.name(), e);
        }
        writer.flush();
        // Ctrl-C also ends the program that feeds a pipe, and that is no end of the input.
        if (exhausted && !stopped.getAsBoolean()) {
            if (pipeEnd == null || !(input.isPipe() || records.isCutShort())) {
                pipeEnd = null;
                closeRuns();
                lane.end();
            } else {
                pipeEnd.reach();
            }
            ended = true;
        } else {
            promise();
        }
    }

    /** Whether its source is a batch, whose results are the same if time moves on before the end. */
    boolean mayPromise() {
        return source.suitsEarlyWatermarks();
    }

    InputTable table() {
        return input.table();
    }

    Optional<TimesToCome> scan(ParserPool parsers, BooleanSupplier stopped) {
        return TimesToCome.scan(input, lane.writer(), parsers, stopped);
    }

    /** Moves its watermark by these times, now and after each turn, if it may. */
    void promiseBy(TimesToCome times) {
        timesToCome = mayPromise() ? times : null;
        promise();
    }

    private void promise() {
        long least = timesToCome == null ? Long.MIN_VALUE : timesToCome.after(position.records);
        // Filled windows must not run past the last row, and the next may yet be rejected.
        long next = least == Long.MIN_VALUE ? least : Math.min(least - 1, greatestTime());
        if (next > promised) {
            promised = next;
            // A file that waits for its first turn has no writer yet.
            (isOpen() ? writer() : lane.writer()).advanceWatermark(promised);
        }
    }

    private void requirePromiseKept(long time) {
        if (time <= promised && promised > Long.MIN_VALUE) {
            throw new InputException(
                    "{} has changed while it was being read: on or before line {}, it has a row older than results that have been written. Read it again once it is whole.",
                    input.name(),
                    records.line());
        }
    }

    /** Reads the record in hand into a writer of its own, and leaves it out of the lane's position. */
    private void holdLastLine(PipeEnd end) throws IOException {
        RowWriter last = lane.writer();
        Reject reject = copier.copy(records, last);
        boolean isRow = reject == null && !copier.isPassedOver();
        if (reject != null && copier.isStrict()) {
            throw stopAt(reject);
        }
        long line = records.line();
        String text = records.text();
        records.giveBack();
        writer().flush();
        Runnable publish = () -> {
            if (isRow) {
                last.append();
            } else if (reject != null) {
                last.reject(reject);
            }
            last.flush();
        };
        if (input.isPipe()) {
            end.hold(line, text, publish);
        } else {
            end.holdRow(publish);
        }
    }

    /** Returns false if the next record must be copied alone. */
    private boolean copyRun(Runs from, RowWriter writer) throws IOException {
        int taken = from.next(Math.min(TURN_RECORDS - (int) (position.records % TURN_RECORDS), writer.room()));
        if (taken > 0) {
            if (timesToCome != null) {
                requirePromiseKept(from.leastTime());
            }
            position.records += taken;
            position.line = records.line();
            position.greatestTime = Math.max(position.greatestTime, from.greatestTime());
            from.appendTo(writer);
        }
        return taken > 0;
    }

    private void closeRuns() {
        if (runs != null) {
            runs.close();
            runs = null;
        }
    }

    private void copyRecord(RowWriter writer) {
        Reject reject = copier.copy(records, writer);
        if (reject != null && copier.isStrict()) {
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
            requirePromiseKept(copier.time());
            position.greatestTime = Math.max(position.greatestTime, copier.time());
            writer.append();
            if (unsorted != null) {
                unsorted.check(copier.time(), position.line, writer);
            }
        } else {
            writer.reject(reject);
        }
        if (beyondRange != null) {
            beyondRange.note(writer);
        }
    }

    /** Journals the rows before an unreadable one, so that the run can go on from it once it is mended. */
    private InputException stopAt(Reject reject) {
        writer().discard();
        records.giveBack();
        writer().flush();
        return strictFailure(reject);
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

    void close() {
        try {
            closeRuns();
            records.close();
            records = RecordView.NONE;
            openWriter = null;
        } catch (IOException e) {
            throw InputException.reading(input.name(), e);
        }
    }
}
