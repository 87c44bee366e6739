package io.millrace.connectors.internal.sink;

import io.millrace.extension.Sink;
import io.millrace.extension.SinkPosition;
import io.millrace.row.Row;
import io.millrace.row.RowBatch;
import java.io.IOException;

/** Gives a sink of rows each row of each batch. */
public record RowsOfBatches(Sink<Row> rows) implements Sink<RowBatch> {
    @Override
    public void accept(RowBatch batch) throws IOException {
        for (int i = 0, count = batch.count(); i < count; i++) {
            rows.accept(batch.row(i));
        }
    }

    @Override
    public long open(SinkPosition checkpointed) throws IOException {
        return rows.open(checkpointed);
    }

    @Override
    public byte[] checkpoint() throws IOException {
        return rows.checkpoint();
    }

    @Override
    public void flush() throws IOException {
        rows.flush();
    }

    @Override
    public void recovered() throws IOException {
        rows.recovered();
    }

    @Override
    public void beginProvisional() throws IOException {
        rows.beginProvisional();
    }

    @Override
    public void endOfResults() throws IOException {
        rows.endOfResults();
    }

    @Override
    public void force() throws IOException {
        rows.force();
    }

    @Override
    public void close() throws IOException {
        rows.close();
    }
}
