package io.millrace.connectors.internal.chronicle.read;

import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.internal.chronicle.ColumnsFile;
import io.millrace.connectors.internal.chronicle.QueueCursor;
import io.millrace.connectors.internal.chronicle.QueueFiles;
import io.millrace.connectors.internal.layout.ColumnHints;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.stream.Waiting;
import io.millrace.connectors.internal.table.InputPosition;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.connectors.internal.table.ReadSettings;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.error.MillraceException;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import net.openhft.chronicle.queue.ChronicleQueue;

/** A Chronicle queue, which is only ever read. Its columns are those of its decoder, or of the job that writes it, or the fields of its oldest documents. */
public final class QueueTable implements InputTable {
    private static final int SAMPLED_DOCUMENTS = 2048;
    private static final long POLL_NANOS = 10_000_000;

    private final QueueSource input;
    private final ChronicleQueue queue;
    private final ColumnHints hints;
    private final Optional<Schema> typed;
    private final List<String> columns;
    private final AtomicLong readBytes = new AtomicLong();

    /** The index of the last document of a bounded input, or of the sample of a live one. */
    private final long lastIndex;

    private QueueTable(QueueSource input, ReadSettings settings, ChronicleQueue queue) throws IOException {
        this.input = input;
        this.queue = queue;
        hints = new ColumnHints(input, settings);
        typed = awaitColumns();
        List<String> found;
        try (QueueCursor sample = new QueueCursor(queue)) {
            found = NamedFields.find(sample, SAMPLED_DOCUMENTS);
            lastIndex = input.untilEnd() ? queue.lastIndex() : sample.index();
        }
        if (typed.isEmpty() && found.isEmpty() && lastIndex >= 0) {
            throw new LayoutException(
                    "The documents of {} do not name their fields, so nothing tells what they hold. Read it from Java, with a DocumentDecoder.",
                    input.name());
        }
        List<String> own = typed.map(
                        schema -> schema.columns().stream().map(Column::name).toList())
                .orElse(found);
        columns = input.decoding() != null || own.isEmpty()
                ? own
                : Stream.concat(own.stream(), hints.chosenBeyond(own).stream()).toList();
    }

    /** It waits for the first document of a live queue whose columns nothing else tells. */
    public static InputTable open(QueueSource input, ReadSettings settings) throws IOException {
        ChronicleQueue queue = null;
        try {
            queue = input.found().address().builder().readOnly(true).build();
            return new QueueTable(input, settings, queue);
        } catch (IOException | RuntimeException e) {
            if (queue != null) {
                queue.close();
            }
            if (e instanceof IOException || e instanceof MillraceException) {
                throw e;
            }
            throw new IOException(
                    "Chronicle cannot open it (" + e + "). Check that it is a sound queue that you may read", e);
        }
    }

    private Optional<Schema> awaitColumns() throws IOException {
        if (input.decoding() != null) {
            return Optional.of(input.decoding().columns());
        }
        try (QueueCursor first = new QueueCursor(queue)) {
            while (input.isLive() && ColumnsFile.read(input.address().path()).isEmpty() && !first.next()) {
                LockSupport.parkNanos(POLL_NANOS);
                if (Thread.currentThread().isInterrupted()) {
                    throw new InputException("Reading was interrupted.");
                }
            }
        }
        return ColumnsFile.read(input.address().path());
    }

    @Override
    public InputSource input() {
        return input;
    }

    @Override
    public List<String> columns() {
        return columns;
    }

    @Override
    public Optional<ColumnType> type(int column) {
        return typed.filter(schema -> column < schema.columns().size())
                .map(schema -> schema.columns().get(column).type());
    }

    @Override
    public boolean hasExactTypes() {
        return typed.isPresent();
    }

    @Override
    public List<Message> notes() {
        return hints.notes();
    }

    @Override
    public AtomicLong readBytes() {
        return readBytes;
    }

    @Override
    public Records preview() {
        return new DocumentRecords(
                new QueueCursor(queue),
                new QueueFiles(input.address()),
                newCutter(),
                lastIndex,
                cursor -> false,
                new AtomicLong());
    }

    @Override
    public Records read(Waiting waiting) throws IOException {
        return records(new QueueCursor(queue), waiting);
    }

    @Override
    public Optional<Records> readAfter(InputPosition known, Waiting waiting, BooleanSupplier stopped)
            throws IOException {
        QueueCursor cursor = new QueueCursor(queue);
        long index = known.last.lengthBytes();
        if (!cursor.moveTo(index) || cursor.checksum() != known.last.checksum()) {
            cursor.close();
            throw new InputException(
                    "{} no longer has the last document that the journal has read, at index {}, so nothing tells where to go on. Put back the queue or that file, or begin a new run with another {}.",
                    name(),
                    QueueCursor.spell(index),
                    Setting.DIR);
        }
        return Optional.of(records(cursor, waiting).after(known.records));
    }

    private DocumentRecords records(QueueCursor cursor, Waiting waiting) throws IOException {
        DocumentRecords.Ending ending = input.isLive()
                ? new QueueFollower(queue, input.address(), waiting)
                : stalled -> {
                    throw DocumentRecords.damagedAfter(stalled, null);
                };
        return new DocumentRecords(
                cursor,
                new QueueFiles(input.address()),
                newCutter(),
                input.isLive() ? Long.MAX_VALUE : lastIndex,
                ending,
                readBytes);
    }

    private DocumentCutter newCutter() {
        return input.decoding() != null ? new DecodedRow(input.decoding()) : new NamedFields(columns, hints);
    }

    @Override
    public void close() {
        queue.close();
    }
}
