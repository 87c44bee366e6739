package io.millrace.connectors.internal.table;

import io.millrace.connectors.input.BatchReader;
import io.millrace.connectors.input.BatchSource;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.internal.records.BatchRecords;
import io.millrace.connectors.internal.records.Fingerprint;
import io.millrace.connectors.internal.records.RecordView;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.stream.Waiting;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An opened {@link BatchSource}, such as the journal of an earlier run. */
public final class BatchTable implements InputTable {
    private final BatchSource input;
    private final Schema schema;
    private final ReadSettings settings;
    private final List<String> columns;
    private int[] hashedCells = {};
    private Consumer<BatchReader> narrowing = reader -> {};
    private @Nullable Boolean hasPositions;
    private InputPosition position = new InputPosition(0, 0);

    public BatchTable(BatchSource input, ReadSettings settings) throws IOException {
        this.settings = settings;
        this.input = input;
        schema = input.schema();
        columns = schema.columns().stream().map(Column::name).toList();
    }

    /** Says which cells the job takes, so that a resumed run checks those and decodes no others. */
    public void take(int[] cells) {
        hashedCells = cells;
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
        return Optional.of(schema.columns().get(column).type());
    }

    @Override
    public Optional<String> whyUnreadable(int column) {
        return input.whyUnreadable(schema.columns().get(column));
    }

    @Override
    public void narrow(int cell, long least, long greatest) {
        narrowing = reader -> reader.narrow(schema.columns().get(cell), least, greatest);
    }

    private BatchReader reader(ByteBuffer from) throws IOException {
        BatchReader reader = zoned(input.read(from));
        narrowing.accept(reader);
        return reader;
    }

    private BatchReader zoned(BatchReader reader) {
        boolean[] isLocal = new boolean[columns.size()];
        List<Column> local = schema.columns().stream().filter(input::isLocal).toList();
        local.forEach(column -> isLocal[column.index()] = true);
        Column[] checked = IntStream.of(hashedCells)
                .filter(cell -> isLocal[cell])
                .mapToObj(schema.columns()::get)
                .toArray(Column[]::new);
        return local.isEmpty() || settings.zone().normalized().equals(ZoneOffset.UTC)
                ? reader
                : new ZonedReader(reader, settings, isLocal, checked);
    }

    /** A live source is read only once, and its schema says all that is known of it. */
    @Override
    public Records preview() throws IOException {
        return input.isLive()
                ? RecordView.NONE
                : new BatchRecords(reader(ByteBuffer.allocate(0)), schema, (records, silent) -> {});
    }

    @Override
    public void follow(InputPosition moving, InputPosition journaled) {
        position = moving;
        position.isTyped = journaled.records == 0 || journaled.isTyped;
    }

    @Override
    public Records read(Waiting waiting) throws IOException {
        BatchRecords records = open(ByteBuffer.allocate(0), waiting);
        return position.isTyped
                ? records.hashing(position.isKept ? hashedCells : new int[0], new Fingerprint(), 0)
                : records.hashingText();
    }

    @Override
    public Optional<Records> readAfter(InputPosition known, Waiting waiting, BooleanSupplier stopped)
            throws IOException {
        ByteBuffer own = known.own.duplicate().flip().asReadOnlyBuffer();
        long covered = own.hasRemaining() ? known.records - known.recordsBeforeOwn : 0;
        return own.hasRemaining() || input.isLive()
                ? Optional.of(open(own, waiting).hashing(hashedCells, known.last, covered))
                : Optional.empty();
    }

    private BatchRecords open(ByteBuffer from, Waiting waiting) throws IOException {
        BatchReader reader = reader(from);
        return new BatchRecords(reader, schema, (records, silent) -> {
            reader.position(position.own.clear());
            requireSteadyPositions(position.own.position() > 0);
            position.recordsBeforeOwn = records;
            if (input.isLive()) {
                waiting.beforeWait(silent);
            }
        });
    }

    /** No bytes mean that the source has no positions, so the rows of a batch without one could come twice after a restart. */
    private void requireSteadyPositions(boolean hasOne) {
        if (hasPositions != null && hasPositions != hasOne) {
            throw new InputException(
                    "The reader of {} gives a position before only some batches. It must give at least one byte each time, or never any.",
                    input.name());
        }
        hasPositions = hasOne;
    }
}
