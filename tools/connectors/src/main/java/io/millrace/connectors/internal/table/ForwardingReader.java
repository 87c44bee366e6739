package io.millrace.connectors.internal.table;

import io.millrace.connectors.input.BatchReader;
import io.millrace.row.Column;
import io.millrace.row.Decimal;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A reader that is another in all that it does not override. */
public abstract class ForwardingReader implements BatchReader {
    protected final BatchReader reader;

    protected ForwardingReader(BatchReader reader) {
        this.reader = reader;
    }

    @Override
    public int next() throws IOException {
        return reader.next();
    }

    @Override
    public void position(ByteBuffer into) {
        reader.position(into);
    }

    @Override
    public void narrow(Column column, long least, long greatest) {
        reader.narrow(column, least, greatest);
    }

    @Override
    public @Nullable String fault(int row) {
        return reader.fault(row);
    }

    @Override
    public boolean isNull(Column column, int row) {
        return reader.isNull(column, row);
    }

    @Override
    public long getLong(Column column, int row) {
        return reader.getLong(column, row);
    }

    @Override
    public double getDouble(Column column, int row) {
        return reader.getDouble(column, row);
    }

    @Override
    public void getDecimal(Column column, int row, Decimal into) {
        reader.getDecimal(column, row, into);
    }

    @Override
    public ByteBuffer getText(Column column, int row) {
        return reader.getText(column, row);
    }

    @Override
    public boolean getLongs(Column column, int from, int count, long[] into) {
        return reader.getLongs(column, from, count, into);
    }

    @Override
    public byte @Nullable [] getTexts(Column column, int from, int count, int[] starts, int[] ends) {
        return reader.getTexts(column, from, count, starts, ends);
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
