package io.millrace.connectors.internal.sink;

import io.millrace.connectors.internal.kafka.Ledger;
import io.millrace.connectors.internal.kafka.Clients;
import io.millrace.connectors.internal.kafka.Delivery;
import io.millrace.connectors.internal.kafka.DirectDelivery;
import io.millrace.connectors.internal.kafka.OnceDelivery;
import io.millrace.connectors.internal.kafka.Transactions;
import io.millrace.connectors.internal.output.Cells;
import io.millrace.connectors.internal.output.KeyedEncoder;
import io.millrace.connectors.internal.output.LineBuffer;
import io.millrace.extension.Sink;
import io.millrace.extension.SinkPosition;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes a record of each result: its line without the line feed, keyed by its symbol. */
final class TopicSink<T> implements Sink<T> {
    /** Marks a checkpoint as having results in a topic. The count is all the position there is. */
    private static final byte[] POSITION = {'M', 'R', 'K', 'O', 1, 0, 0, 0};

    private final Cells<T> cells;
    private final KeyedEncoder encoder;
    private final LineBuffer line;
    private final TopicDestination destination;
    private @Nullable Delivery delivery;

    private interface Step {
        void run() throws IOException;
    }

    TopicSink(Cells<T> cells, KeyedEncoder encoder, LineBuffer line, TopicDestination destination) {
        this.cells = cells;
        this.encoder = encoder;
        this.line = line;
        this.destination = destination;
    }

    static boolean wrote(SinkPosition position) {
        return Arrays.equals(position.bytes(), POSITION);
    }

    @Override
    public long open(SinkPosition checkpointed) throws IOException {
        Path ledger = destination.directory() == null ? null : Ledger.path(destination.directory(), destination.topic());
        if (ledger == null) {
            Output.requireNoFile(checkpointed);
        } else if (checkpointed.results() > 0 && !(wrote(checkpointed) && Files.exists(ledger))) {
            throw OutputMismatchException.wasNotThisTopic(destination.topic(), checkpointed.results());
        }
        try {
            Clients clients = new Clients(destination.topic());
            if (ledger == null) {
                delivery = new DirectDelivery(clients);
                return checkpointed.results();
            }
            Transactions transactions = Transactions.open(clients, ledger, checkpointed.results());
            delivery = new OnceDelivery(transactions, Objects.requireNonNull(ledger.getParent()), destination.isSync());
            return transactions.committed();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public void accept(T result) throws IOException {
        line.clear();
        cells.write(result, encoder);
        encoder.endRow();
        try {
            delivery().add(encoder.key(), Arrays.copyOf(line.array(), line.length() - 1));
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public void flush() throws IOException {
        run(delivery()::flush);
    }

    @Override
    public byte[] checkpoint() throws IOException {
        run(delivery()::checkpoint);
        return destination.directory() != null ? POSITION.clone() : new byte[0];
    }

    @Override
    public void force() throws IOException {
        run(delivery()::force);
    }

    @Override
    public void close() throws IOException {
        run(delivery()::close);
    }

    private Delivery delivery() {
        return Objects.requireNonNull(delivery, "The sink has not been opened.");
    }

    private void run(Step step) throws IOException {
        try {
            step.run();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private IOException failure(IOException cause) {
        String reason = cause instanceof FileSystemException ? cause.toString() : cause.getMessage();
        return new IOException("Cannot write to " + destination.topic() + ": " + reason + ".", cause);
    }
}
