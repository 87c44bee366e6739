package io.millrace.connectors.internal.pump;

import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.stream.Waiting;
import io.millrace.connectors.internal.table.InputPosition;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.diagnostic.Setting;
import java.io.IOException;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * Skips what the journal has of an input, and checks that the input is still the same up to there.
 *
 * @param position moved along with the records
 * @param stopped cuts the work short
 */
record ResumeCheck(InputSource input, InputPosition position, InputPosition journaled, BooleanSupplier stopped) {

    /**
     * Opens a table after what the journal has if it can do so cheaply, and otherwise at its start. It sets the position to match.
     */
    Records open(InputTable table, Waiting waiting) throws IOException {
        table.follow(position, journaled);
        Optional<Records> rest =
                journaled.records > 0 ? table.readAfter(journaled, waiting, stopped) : Optional.empty();
        if (rest.isEmpty()) {
            return table.read(waiting);
        }
        position.records = journaled.records;
        return rest.get();
    }

    /**
     * @param ended whether the journal has the file's end
     * @param passedOver the records that leave no trace in the journal, and so may follow its last position
     */
    void resume(Records records, boolean ended, Predicate<Records> passedOver) throws IOException {
        if (input.isLive()) {
            // A live source of batches is already past what the journal has.
            position.goOnFrom(journaled);
            return;
        }
        if (journaled.records > 0 && journaled.layoutChecksum != position.layoutChecksum) {
            throw new InputException(
                    "{} has other columns, another name or other reading options than in the run that wrote the journal. Resume with the same file and "
                            + "options, or use another {}.",
                    input.name(),
                    Setting.DIR);
        }
        if (passOver(records) && ended && hasMore(records, passedOver)) {
            throw new InputException(
                    "{} has grown since it was read to its end: line {} is new. Use another {}.",
                    input.name(),
                    records.line(),
                    Setting.DIR);
        }
    }

    private static boolean hasMore(Records records, Predicate<Records> passedOver) throws IOException {
        while (records.next()) {
            if (!passedOver.test(records)) {
                return true;
            }
        }
        return false;
    }

    /** Returns false if it was cut short. */
    boolean passOver(Records records) throws IOException {
        while (position.records < journaled.records && records.next()) {
            if (++position.records % LaneFeed.TURN_RECORDS == 0 && stopped.getAsBoolean()) {
                return false;
            }
        }
        if (position.records < journaled.records && input.isLive()) {
            throw new InputException(
                    "{} was sent again and ended before line {}, which the journal has reached. Nothing has changed. Send it in full, or only its header and the new rows.",
                    input.name(),
                    journaled.line);
        }
        if (position.records < journaled.records
                || (journaled.records > 0 && !records.fingerprint().matches(journaled.last))) {
            throw new InputException(
                    "{} is not what the journal has read: it differs on or before line {}. Resume with the input as it was, or use another {}.",
                    input.name(),
                    journaled.line,
                    Setting.DIR);
        }
        position.goOnFrom(journaled);
        return true;
    }
}
