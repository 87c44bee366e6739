package io.millrace.connectors.internal.table;

import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.stream.Waiting;
import io.millrace.diagnostic.Message;
import io.millrace.row.ColumnType;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;

/** A table that is another in all that it does not override. It never skips ahead, and so resumes by reading each record. */
public abstract class ForwardingTable implements InputTable {
    protected final InputTable table;

    protected ForwardingTable(InputTable table) {
        this.table = table;
    }

    @Override
    public InputSource input() {
        return table.input();
    }

    @Override
    public List<String> columns() {
        return table.columns();
    }

    @Override
    public boolean isArchive() {
        return table.isArchive();
    }

    @Override
    public Optional<ColumnType> type(int column) {
        return column < table.columns().size() ? table.type(column) : Optional.empty();
    }

    @Override
    public Optional<String> whyUnreadable(int column) {
        return column < table.columns().size() ? table.whyUnreadable(column) : Optional.empty();
    }

    @Override
    public List<Message> notes() {
        return table.notes();
    }

    @Override
    public AtomicLong readBytes() {
        return table.readBytes();
    }

    @Override
    public OptionalLong sizeBytes() {
        return table.sizeBytes();
    }

    @Override
    public void narrow(int cell, long least, long greatest) {
        if (cell < table.columns().size()) {
            table.narrow(cell, least, greatest);
        }
    }

    @Override
    public Records preview() throws IOException {
        return table.preview();
    }

    @Override
    public void follow(InputPosition moving, InputPosition journaled) {
        table.follow(moving, journaled);
    }

    @Override
    public Records read(Waiting waiting) throws IOException {
        return table.read(waiting);
    }

    @Override
    public void close() {
        table.close();
    }
}
