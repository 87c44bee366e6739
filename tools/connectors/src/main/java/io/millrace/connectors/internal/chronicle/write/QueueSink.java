package io.millrace.connectors.internal.chronicle.write;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.internal.chronicle.FieldNames;
import io.millrace.connectors.internal.chronicle.QueueCursor;
import io.millrace.connectors.internal.sink.QueuePosition;
import io.millrace.connectors.output.OutputException;
import io.millrace.connectors.output.OutputMismatchException;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import io.millrace.extension.Reject;
import io.millrace.extension.Sink;
import io.millrace.extension.SinkPosition;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import java.io.IOException;
import java.util.zip.CRC32C;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;

/**
 * Appends a document for each result to a Chronicle queue, exactly once. A tailer may have read whatever was appended, so nothing is ever
 * taken back. A checkpoint names the last document so far, and after a restart the results that come again are compared with those after
 * it, and skipped.
 */
public final class QueueSink<T> implements Sink<T> {
    private final DocumentEncoder<T> encoder;
    private final QueueOptions options;
    private final Schema columns;
    private final byte[] firstField;
    private final DocumentBuffer document = new DocumentBuffer();

    private @Nullable QueueWriter writer;

    /** Null once a result has been new. */
    private @Nullable HeldResults held;

    /** Whether no checkpoint ties the queue to this run, so that only the journal can show that its documents are this run's. */
    private boolean isUnclaimed;

    private boolean provisional;
    private QueuePosition position = QueuePosition.BEGINNING;

    /** The index of {@link #document}, if that is a later one than the position has. */
    private long lastIndex = QueueCursor.NO_INDEX;

    private QueueSink(DocumentEncoder<T> encoder, QueueOptions options) {
        this.encoder = encoder;
        this.options = options;
        columns = encoder.columns();
        if (columns.has(FieldNames.PROVISIONAL)) {
            throw new IllegalArgumentException("A queue's documents keep the name '" + FieldNames.PROVISIONAL
                    + "' for a mark of their own. Give that column another.");
        }
        firstField = DocumentBuffer.field(columns.columns().get(0).name());
    }

    public static Sink<Row> ofRows(Schema schema, boolean withKind, QueueOptions options) {
        return new QueueSink<>(new RowEncoder(schema, withKind), options);
    }

    public static Sink<Reject> ofRejects(QueueOptions options) {
        return new QueueSink<>(new RejectEncoder(), options);
    }

    @Override
    public long open(SinkPosition checkpointed) throws IOException {
        try {
            run(() -> {
                writer = new QueueWriter(options.address(), options.disk(), options.clock());
                resume(
                        checkpointed.results(),
                        QueuePosition.read(checkpointed.bytes()).orElse(null));
            });
        } catch (IOException e) {
            close();
            throw e;
        }
        return checkpointed.results();
    }

    private void resume(long results, @Nullable QueuePosition stored) throws IOException {
        if (stored == null && results == 0 && !options.appends()) {
            isUnclaimed = true;
            fromOldest();
        } else if (stored == null && results == 0) {
            goToEnd();
        } else if (stored == null || !find(results, stored)) {
            String words = stored == null
                    ? "{} would lack the results so far ({}), which went elsewhere."
                    : "{} lacks the results so far ({}): it has been removed or replaced, or the file with the last of them has.";
            disagree(Message.of(words, options.address(), results), stored != null && writer().lastIndex() < 0);
        }
    }

    /** Moves to the last document before a checkpoint, and returns whether the queue has it. */
    private boolean find(long results, QueuePosition stored) {
        QueueCursor cursor = fromOldest().cursor();
        if (stored.index() >= 0 && !(cursor.moveTo(stored.index()) && cursor.checksum() == stored.checksum())) {
            // A replay that has written the queue anew has given the results other indexes.
            HeldResults again = fromOldest();
            if (!again.skipTo(results, stored)) {
                return false;
            }
            cursor = again.cursor();
        }
        position = new QueuePosition(cursor.index(), cursor.checksum());
        writer().mendTail(cursor, firstField);
        return true;
    }

    private HeldResults fromOldest() {
        forgetHeld();
        HeldResults all = new HeldResults(writer().newCursor(), firstField);
        held = all;
        return all;
    }

    private void goToEnd() {
        forgetHeld();
        try (QueueCursor last = writer().newCursor()) {
            writer().mendTail(last, firstField);
            long index = writer().lastIndex();
            position = index >= 0 && last.moveTo(index)
                    ? new QueuePosition(index, last.checksum())
                    : QueuePosition.BEGINNING;
        }
    }

    private void forgetHeld() {
        if (held != null) {
            held.close();
            held = null;
        }
    }

    /** @param suitsReplay whether a replay into the queue would let the run resume */
    private void disagree(Message finding, boolean suitsReplay) throws OutputMismatchException {
        if (!options.appends()) {
            Message advice =
                    Message.of(" To write on after what it holds, add ?{} to its address.", QueueOptions.APPEND);
            throw new OutputMismatchException(
                    finding.then("{}", advice), suitsReplay ? options.address().path() : null);
        }
        Message warning = finding.then(" The results go on after what it holds.");
        options.diagnostics()
                .accept(Diagnostic.of(
                        Diagnostic.Kind.OUTPUT_DISTURBED, options.address().toString(), warning));
        goToEnd();
    }

    @Override
    public void accept(T result) throws IOException {
        document.clear();
        encoder.encode(result, document);
        if (provisional) {
            HeldResults.markProvisional(document);
        }
        document.end();
        try {
            long index = held != null && isHeld(held) ? held.cursor().index() : append();
            lastIndex = provisional ? QueueCursor.NO_INDEX : index;
        } catch (IOException | RuntimeException | InternalError e) {
            throw failure(e);
        }
    }

    private long append() throws IOException {
        writer().begin(columns);
        return writer().append(document);
    }

    private boolean isHeld(HeldResults results) throws IOException {
        boolean hadMore = results.hasMore();
        HeldResults.Match match = results.match(document);
        // A provisional result that came after later ones would seem to replace them.
        if (match == HeldResults.Match.HELD || (match == HeldResults.Match.DIFFERENT && provisional)) {
            return true;
        }
        if (isUnclaimed && hadMore) {
            throw notThisRuns();
        }
        if (match == HeldResults.Match.DIFFERENT) {
            String words =
                    "{} has another result at index {} than the job now gives, so the job has changed, or input was lost, as in a power cut.";
            disagree(
                    Message.of(
                            words,
                            options.address(),
                            QueueCursor.spell(results.cursor().index())),
                    false);
        }
        forgetHeld();
        return false;
    }

    private OutputException notThisRuns() {
        String words =
                "{} holds documents that this run did not write. Name another queue; or, to write on after them, add ?{} to its address.";
        return new OutputMismatchException(Message.of(words, options.address(), QueueOptions.APPEND), null);
    }

    @Override
    public void recovered() throws IOException {
        run(() -> {
            if (isUnclaimed && held != null && held.hasMore()) {
                throw notThisRuns();
            }
            isUnclaimed = false;
            writer().begin(columns);
        });
    }

    @Override
    public void beginProvisional() {
        notePosition();
        provisional = true;
    }

    @Override
    public byte[] checkpoint() throws IOException {
        writer().requireInPlace();
        notePosition();
        return position.bytes();
    }

    private void notePosition() {
        if (lastIndex != QueueCursor.NO_INDEX) {
            CRC32C checksum = new CRC32C();
            checksum.update(document.bytes(), 0, document.length());
            position = new QueuePosition(lastIndex, (int) checksum.getValue());
            lastIndex = QueueCursor.NO_INDEX;
        }
    }

    @Override
    public void force() throws IOException {
        run(writer()::force);
    }

    @Override
    public void close() throws IOException {
        try (QueueWriter closing = writer) {
            forgetHeld();
        }
    }

    private QueueWriter writer() {
        return requireNonNull(writer, "The sink has not been opened.");
    }

    private void run(IORunnable step) throws IOException {
        try {
            step.run();
        } catch (IOException | RuntimeException | InternalError e) {
            throw failure(e);
        }
    }

    private OutputException failure(Throwable cause) {
        String words =
                "Cannot write to {}: {}. Check the folder and its disk; if the queue is damaged, move it away and replay the run into a new one.";
        return cause instanceof OutputException explained
                ? explained
                : new OutputException(Message.of(words, options.address(), cause.toString()), cause);
    }
}
