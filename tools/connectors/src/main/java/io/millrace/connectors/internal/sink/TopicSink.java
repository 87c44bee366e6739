package io.millrace.connectors.internal.sink;

import io.millrace.connectors.internal.kafka.Delivery;
import io.millrace.connectors.internal.kafka.DirectDelivery;
import io.millrace.connectors.internal.kafka.Ledger;
import io.millrace.connectors.internal.kafka.OnceDelivery;
import io.millrace.connectors.internal.kafka.Outage;
import io.millrace.connectors.internal.kafka.OutputPosition;
import io.millrace.connectors.internal.kafka.OutputTopic;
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

/** Makes a record of each result: its line without the line feed, under its key. */
final class TopicSink<T> implements Sink<T> {
    private final Cells<T> cells;
    private final KeyedEncoder encoder;
    private final LineBuffer line;
    private final TopicDestination destination;
    private @Nullable OutputTopic topic;
    private @Nullable Delivery delivery;
    private long number;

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
        return OutputPosition.read(position.bytes()).isPresent();
    }

    @Override
    public long open(SinkPosition checkpointed) throws IOException {
        Path directory = destination.directory();
        Path ledger = directory == null ? null : Ledger.path(directory, destination.topic());
        if (ledger == null) {
            Output.requireNoFile(checkpointed);
        } else if (checkpointed.results() > 0 && !(wrote(checkpointed) && Files.exists(ledger))) {
            throw OutputMismatchException.wasNotThisTopic(destination.topic(), checkpointed.results());
        }
        run(() -> {
            OutputTopic found = OutputTopic.open(destination.topic());
            try {
                delivery = ledger == null ? new DirectDelivery(found) : exactlyOnce(found, ledger, checkpointed);
            } catch (IOException | RuntimeException e) {
                found.close();
                throw e;
            }
            topic = found;
        });
        number = checkpointed.results();
        return number;
    }

    private Delivery exactlyOnce(OutputTopic found, Path ledger, SinkPosition checkpointed) throws IOException {
        Outage outage = new Outage(destination.topic(), destination.waits());
        Transactions transactions =
                Transactions.open(found, ledger, checkpointed.results(), outage, destination.appends());
        try {
            return new OnceDelivery(
                    found,
                    transactions,
                    Objects.requireNonNull(ledger.getParent()),
                    destination.isSync(),
                    checkpointed.results(),
                    OutputPosition.read(checkpointed.bytes()).orElse(OutputPosition.BEGINNING));
        } catch (IOException | RuntimeException e) {
            transactions.close();
            throw e;
        }
    }

    @Override
    public void accept(T result) throws IOException {
        line.clear();
        cells.write(result, encoder);
        encoder.endRow();
        byte[] value = Arrays.copyOf(line.array(), line.length() - 1);
        byte[] key = encoder.key();
        number++;
        try {
            if (topic().isCompacted()) {
                // A symbol's windows have keys of their own, and still share a partition, which keeps them in order.
                delivery().add(key == null ? null : topic().partitionOf(key), encoder.uniqueKey(number, value), value);
            } else {
                delivery().add(null, key, value);
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public void flush() throws IOException {
        run(delivery()::flush);
    }

    @Override
    public void recovered() throws IOException {
        run(delivery()::recovered);
    }

    @Override
    public void beginProvisional() {
        delivery().beginProvisional();
    }

    @Override
    public byte[] checkpoint() {
        return delivery().checkpoint();
    }

    @Override
    public void force() throws IOException {
        run(delivery()::force);
    }

    @Override
    public void close() throws IOException {
        try {
            run(delivery()::close);
        } finally {
            topic().close();
        }
    }

    private OutputTopic topic() {
        return Objects.requireNonNull(topic, "The sink has not been opened.");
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
