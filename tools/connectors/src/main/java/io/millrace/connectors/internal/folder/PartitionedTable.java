package io.millrace.connectors.internal.folder;

import io.millrace.connectors.internal.records.CopiedCells;
import io.millrace.connectors.internal.records.MutableBytes;
import io.millrace.connectors.internal.records.RecordView;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.stream.Waiting;
import io.millrace.connectors.internal.table.ForwardingTable;
import io.millrace.connectors.internal.table.InputPosition;
import io.millrace.connectors.internal.table.InputTable;
import java.io.IOException;
import java.util.*;
import java.util.function.*;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A file of text, with the columns of its folders after its own. */
public final class PartitionedTable extends ForwardingTable {
    private final List<PartitionColumn> added;
    private final List<String> columns;

    private PartitionedTable(InputTable table, List<PartitionColumn> added) {
        super(table);
        this.added = added;
        columns = Stream.concat(table.columns().stream(), added.stream().map(PartitionColumn::name))
                .toList();
    }

    /** The table with those of the columns that it lacks. An empty file stays without columns. */
    public static InputTable of(InputTable table, List<PartitionColumn> partitions) {
        List<PartitionColumn> added = PartitionColumn.beyond(partitions, table.columns());
        return added.isEmpty() || table.columns().isEmpty() ? table : new PartitionedTable(table, added);
    }

    @Override
    public List<String> columns() {
        return columns;
    }

    @Override
    public UnaryOperator<Records> newCompleter() {
        return new View()::of;
    }

    @Override
    public Records preview() throws IOException {
        return new View().over(table.preview());
    }

    @Override
    public Optional<Records> readAfter(InputPosition known, Waiting waiting, BooleanSupplier stopped)
            throws IOException {
        return table.readAfter(known, waiting, stopped);
    }

    private final class View extends RecordView {
        private final int ownWidth = table.width();
        private final CopiedCells cells = new CopiedCells();
        private final MutableBytes[] values = added.stream().map(View::bytesOf).toArray(MutableBytes[]::new);
        private @Nullable String fault;

        private static MutableBytes bytesOf(PartitionColumn column) {
            MutableBytes bytes = new MutableBytes();
            bytes.add(column.value());
            return bytes;
        }

        @Override
        protected void onRecord(Records record) {
            fault = record.fault();
            if (fault == null && record.cells() != ownWidth) {
                fault = "has " + record.cells() + (record.cells() == 1 ? " field" : " fields") + " instead of "
                        + ownWidth;
            } else if (fault == null) {
                cells.copy(record, ownWidth);
                for (MutableBytes value : values) {
                    cells.add(value);
                }
            }
        }

        @Override
        public @Nullable String fault() {
            return fault;
        }

        @Override
        public int cells() {
            return ownWidth + values.length;
        }

        @Override
        public byte[] bytes() {
            return cells.bytes();
        }

        @Override
        public int start(int cell) {
            return cells.start(cell);
        }

        @Override
        public int end(int cell) {
            return cells.end(cell);
        }
    }
}
