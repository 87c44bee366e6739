package io.millrace.connectors.internal.kafka;

import io.millrace.connectors.internal.output.CellFormatter;
import io.millrace.connectors.internal.output.CellWriter;
import io.millrace.connectors.internal.sink.DiscardingSink;
import io.millrace.connectors.internal.sink.TopicPosition;
import io.millrace.connectors.output.OutputBuffer;
import io.millrace.connectors.output.OutputException;
import io.millrace.connectors.output.OutputMismatchException;
import io.millrace.connectors.output.RecordKey;
import io.millrace.diagnostic.Message;
import io.millrace.extension.Sink;
import io.millrace.extension.SinkPosition;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Makes a record of each result: its line without the line feed, under its key. */
public final class TopicSink<T> implements Sink<T>, CellWriter {
    private final CellFormatter<T> cells;
    private final CellWriter encoder;
    private final OutputBuffer line;
    private final KeyFormatter keys;
    private final Target target;
    private @Nullable OutputTopic topic;
    private @Nullable Delivery delivery;
    private long number;

    /**
     * Where the records go, and how.
     *
     * @param directory the engine's directory, if each result is to be written exactly once
     * @param isSync whether the engine is in sync mode, so that results are committed as they come and not at checkpoints
     * @param appends whether a run goes on with a topic that lacks its earlier results, or holds others
     * @param waits whether a run with a directory is to go on waiting for brokers that do not answer
     * @param key the records' key, or null to guess it from the names of the columns
     */
    public record Target(
            KafkaTopic topic,
            @Nullable Path directory,
            boolean isSync,
            boolean appends,
            BooleanSupplier waits,
            @Nullable RecordKey key) {}

    private interface Step {
        void run() throws IOException;
    }

    /** Takes an encoder that writes to {@code line}, and whether a row may replace an earlier one. */
    public TopicSink(CellFormatter<T> cells, CellWriter encoder, OutputBuffer line, Target target, boolean canUpdate) {
        this.cells = cells;
        this.encoder = encoder;
        this.line = line;
        this.target = target;
        keys = new KeyFormatter(cells.headings(), target.key, canUpdate);
    }

    /** Whether the run in a directory writes its own results to a topic of this name. */
    public static boolean hasWritten(Path directory, KafkaTopic topic) {
        return Files.exists(CommitLedger.path(directory, topic));
    }

    @Override
    public long open(SinkPosition checkpointed) throws IOException {
        Path directory = target.directory();
        Path ledger = directory == null ? null : CommitLedger.path(directory, target.topic());
        if (ledger == null) {
            DiscardingSink.openWithoutPosition(checkpointed);
        } else if (checkpointed.results() > 0
                && !(TopicPosition.read(checkpointed.bytes()).isPresent() && Files.exists(ledger))) {
            throw new OutputMismatchException(
                    Message.of(
                            "{} would lack the rows so far ({}), which went elsewhere. Resume with the output that the run had; a replay writes them all.",
                            target.topic(),
                            checkpointed.results()),
                    null);
        }
        run(() -> {
            OutputTopic found = OutputTopic.open(target.topic());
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
        Outage outage = new Outage(target.topic(), target.waits());
        Transactions transactions = Transactions.open(found, ledger, checkpointed.results(), outage, target.appends());
        try {
            return new ExactlyOnceDelivery(
                    found,
                    transactions,
                    Objects.requireNonNull(ledger.getParent()),
                    target.isSync(),
                    checkpointed.results(),
                    TopicPosition.read(checkpointed.bytes()).orElse(TopicPosition.BEGINNING));
        } catch (IOException | RuntimeException e) {
            transactions.close();
            throw e;
        }
    }

    @Override
    public void accept(T results) throws IOException {
        cells.write(results, this);
    }

    @Override
    public void cell(int column, byte[] utf8, int length) {
        keys.cell(column, utf8, length);
        encoder.cell(column, utf8, length);
    }

    @Override
    public void nullCell(int column) {
        keys.nullCell(column);
        encoder.nullCell(column);
    }

    @Override
    public void endRow() throws IOException {
        encoder.endRow();
        byte[] value = Arrays.copyOf(line.array(), line.length() - 1);
        line.clear();
        byte[] key = keys.key();
        number++;
        try {
            if (topic().isCompacted()) {
                // A symbol's windows have keys of their own, and still share a partition, which keeps them in order.
                delivery().add(key == null ? null : topic().partitionOf(key), keys.uniqueKey(number, value), value);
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
        return new OutputException(
                Message.of(
                        "Cannot write to {}: {}.",
                        target.topic(),
                        cause instanceof FileSystemException ? cause.toString() : cause),
                cause);
    }
}
