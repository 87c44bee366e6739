package io.millrace.connectors.internal.pump;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.input.InputException;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.stream.Waiting;
import io.millrace.connectors.internal.table.InputPosition;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.diagnostic.Setting;
import java.io.IOException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the first record of a pipe that the journal lacks. If the pipe starts as it did before, it is being sent again and the
 * journaled part is skipped. Otherwise it goes on from where the last one broke off. The search may begin before there is an
 * engine, and the pump then takes over. One thread at a time uses it.
 */
final class PipeStart {
    private final InputTable table;
    private final Predicate<Records> passedOver;
    private long openingRecords;
    private Waiting waiting = silent -> {};
    private @Nullable Records records;
    private boolean sought;
    private boolean found;
    private boolean sentAgain;

    /** @param passedOver the records that give no row, such as the greeting that opens each connection to a feed */
    PipeStart(InputTable table, Predicate<Records> passedOver) {
        this.passedOver = passedOver;
        this.table = table;
    }

    /** The pipe's records, which are the same at each call. */
    Records open(Waiting whileWaiting) throws IOException {
        waiting = whileWaiting;
        if (records == null) {
            records = table.read(silent -> waiting.beforeWait(silent));
        }
        return records;
    }

    /**
     * Moves to the first new record, unless it has, and returns whether there is one.
     *
     * @param busy runs the passing over of what is sent again
     */
    boolean seek(InputPosition journaled, BooleanSupplier stopped, Consumer<Runnable> busy) throws IOException {
        if (!sought) {
            sought = true;
            Records opened = requireNonNull(records, "The pipe is not open.");
            found = opened.next();
            if (journaled.records == 0) {
                return found;
            }
            while (found
                    && !opened.fingerprint().matches(journaled.first)
                    && !opened.isCutShort()
                    && passedOver.test(opened)) {
                openingRecords++;
                found = opened.next();
            }
            sentAgain = found && opened.fingerprint().matches(journaled.first);
            if (found && !sentAgain && opened.fingerprint().matches(journaled.origin)) {
                throw new InputException(
                        "{} starts with the job's very first row, and the journal has its rows from several pipes, so it cannot tell where the new ones begin. "
                                + "Send the header and only the new rows, or use another {}.",
                        table.name(),
                        Setting.DIR);
            }
            if (sentAgain) {
                InputPosition passed = new InputPosition(journaled.inputs, journaled.layoutChecksum);
                passed.records = openingRecords + 1;
                busy.accept(() -> passOver(new ResumeCheck(table.input(), passed, journaled, stopped), opened));
                found = passed.records == journaled.records && opened.next();
            }
        }
        return found;
    }

    private void passOver(ResumeCheck check, Records opened) {
        try {
            check.passOver(opened);
        } catch (IOException e) {
            throw InputException.reading(table.name(), e);
        }
    }

    /** How many records that give no row were read before the first that may. */
    long openingRecords() {
        return openingRecords;
    }

    boolean isSentAgain() {
        return sentAgain;
    }
}
