package io.millrace.connectors.internal.pump;

import io.millrace.Checkpoint;
import io.millrace.connectors.input.ByteSource;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.internal.copy.RowCopier;
import io.millrace.connectors.internal.journal.FollowedJournal;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.table.InputPosition;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.extension.Reject;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * An opened input, with all that decides which rows it gives.
 *
 * @param layoutChecksum journaled with its position, so that a resumed run can tell that it reads the input the same way
 * @param laneName the name of its lane, or the start of those of its lanes
 * @param inputs how many inputs the source has, with a folder as one
 * @param startTime stands for its greatest time in the order of turns, until it has had one
 * @param pipeStart used only if it is a pipe
 */
public record PreparedInput(
        InputTable table,
        RowCopier copier,
        int layoutChecksum,
        String laneName,
        int inputs,
        long startTime,
        PipeStart pipeStart) {

    public PreparedInput(
            InputTable table, RowCopier copier, int layoutChecksum, String laneName, int inputs, long startTime) {
        this(table, copier, layoutChecksum, laneName, inputs, startTime, new PipeStart(table, copier::passesOver));
    }

    String name() {
        return table.name();
    }

    /** Whether it is a live stream of bytes, which its producer may send again from the start. */
    boolean isPipe() {
        return table.isLive() && table.input() instanceof ByteSource;
    }

    /** Whether it may end only for now: a pipe, or a followed run, which may be reading one. */
    boolean mayEndProvisionally() {
        return isPipe() || table.input() instanceof FollowedJournal;
    }

    /** The position before its first record. */
    public InputPosition newPosition() {
        return new InputPosition(inputs, layoutChecksum);
    }

    InputPosition journaled(Optional<ByteBuffer> stored) {
        return stored.map(InputPosition::read).orElseGet(this::newPosition);
    }

    private Optional<Checkpoint.LaneState> laneIn(Checkpoint checkpoint, String source) {
        return checkpoint.lanes().stream()
                .filter(lane -> lane.source().equals(source) && lane.name().equals(laneName()))
                .findFirst();
    }

    /** Checks a bounded input against what a checkpoint's run had read of it. */
    public void requireUnchangedSince(Checkpoint checkpoint, String source, BooleanSupplier stopped) {
        laneIn(checkpoint, source).filter(lane -> !table.isLive()).ifPresent(lane -> {
            ResumeCheck check = new ResumeCheck(table.input(), newPosition(), journaled(lane.position()), stopped);
            try (Records records = check.open(table, silent -> {})) {
                check.resume(records, lane.ended(), copier::passesOver);
            } catch (IOException e) {
                throw InputException.reading(name(), e);
            }
        });
    }

    /** Waits until a pipe brings a record that a checkpoint's run had not read, or ends, and returns whether one came. */
    public boolean bringsNewRecord(Path directory, Checkpoint checkpoint, String source) {
        Checkpoint.LaneState lane = laneIn(checkpoint, source).orElse(null);
        if (lane == null || !mayEndProvisionally()) {
            return false;
        }
        InputPosition journaled = journaled(lane.position());
        try {
            if (!isPipe()) {
                try (Records records = new ResumeCheck(table.input(), newPosition(), journaled, () -> false)
                        .open(table, silent -> {})) {
                    return records.next() && !records.isCutShort();
                }
            }
            Records records = pipeStart.open(silent -> {});
            if (!pipeStart.seek(journaled, () -> false, Runnable::run)) {
                return false;
            }
            Optional<Reject> cutLine = new CutLineFile(directory, source, lane.name(), name()).after(journaled);
            return !records.isCutShort() || !cutLine.map(Reject::text).equals(Optional.of(records.text()));
        } catch (IOException e) {
            throw InputException.reading(name(), e);
        }
    }
}
