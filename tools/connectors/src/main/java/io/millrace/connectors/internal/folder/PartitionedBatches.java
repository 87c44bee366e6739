package io.millrace.connectors.internal.folder;

import io.millrace.connectors.input.BatchReader;
import io.millrace.connectors.input.BatchSource;
import io.millrace.connectors.internal.table.ForwardingReader;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;
import io.millrace.row.Schema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.*;
import org.jspecify.annotations.Nullable;

/** A source of batches, with the columns of its folders after its own. */
public final class PartitionedBatches implements BatchSource {
    private final BatchSource source;
    private final List<Column> own;
    private final List<PartitionColumn> added;
    private final Schema schema;

    public PartitionedBatches(BatchSource source, List<PartitionColumn> partitions) throws IOException {
        this.source = source;
        own = source.schema().columns();
        added = PartitionColumn.beyond(
                partitions, own.stream().map(Column::name).toList());
        Schema.Builder all = Schema.builder();
        own.forEach(column -> all.column(column.name(), column.type()));
        added.forEach(column -> all.column(
                column.name(),
                column.isWhole() ? ColumnType.INT64 : ColumnType.text(Math.max(1, column.utf8().length))));
        schema = all.build();
    }

    @Override
    public String name() {
        return source.name();
    }

    @Override
    public boolean isLive() {
        return source.isLive();
    }

    @Override
    public Optional<Path> path() {
        return source.path();
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public boolean isLocal(Column column) {
        return column.index() < own.size() && source.isLocal(own.get(column.index()));
    }

    @Override
    public Optional<String> whyUnreadable(Column column) {
        return column.index() < own.size() ? source.whyUnreadable(own.get(column.index())) : Optional.empty();
    }

    @Override
    public BatchReader read(ByteBuffer position) throws IOException {
        return new Reader(source.read(position));
    }

    /** Answers for the added columns itself, and asks the source's reader for the others, by the columns of the source's own schema. */
    private final class Reader extends ForwardingReader {
        private final int width = own.size();
        private final ByteBuffer[] texts =
                added.stream().map(column -> ByteBuffer.wrap(column.utf8())).toArray(ByteBuffer[]::new);
        private final long[] numbers = added.stream()
                .mapToLong(column -> column.isWhole() && !column.value().isEmpty() ? Long.parseLong(column.value()) : 0)
                .toArray();

        Reader(BatchReader reader) {
            super(reader);
        }

        private boolean isOwn(Column column) {
            return column.index() < width;
        }

        private Column inSource(Column column) {
            return own.get(column.index());
        }

        @Override
        public void narrow(Column column, long least, long greatest) {
            if (isOwn(column)) {
                reader.narrow(inSource(column), least, greatest);
            }
        }

        @Override
        public boolean isNull(Column column, int row) {
            return isOwn(column) ? reader.isNull(inSource(column), row) : texts[column.index() - width].capacity() == 0;
        }

        @Override
        public long getLong(Column column, int row) {
            return isOwn(column) ? reader.getLong(inSource(column), row) : numbers[column.index() - width];
        }

        @Override
        public double getDouble(Column column, int row) {
            return reader.getDouble(inSource(column), row);
        }

        @Override
        public void getDecimal(Column column, int row, Decimal into) {
            reader.getDecimal(inSource(column), row, into);
        }

        @Override
        public ByteBuffer getText(Column column, int row) {
            return isOwn(column) ? reader.getText(inSource(column), row) : texts[column.index() - width].clear();
        }

        @Override
        public boolean getLongs(Column column, int from, int count, long[] into) {
            if (isOwn(column)) {
                return reader.getLongs(inSource(column), from, count, into);
            }
            Arrays.fill(into, 0, count, getLong(column, from));
            return !isNull(column, from);
        }

        @Override
        public byte @Nullable [] getTexts(Column column, int from, int count, int[] starts, int[] ends) {
            if (isOwn(column)) {
                return reader.getTexts(inSource(column), from, count, starts, ends);
            }
            byte[] text = texts[column.index() - width].array();
            Arrays.fill(starts, 0, count, 0);
            Arrays.fill(ends, 0, count, text.length);
            return text;
        }
    }
}
