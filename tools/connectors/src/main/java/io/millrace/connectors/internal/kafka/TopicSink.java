package io.millrace.connectors.internal.kafka;

import io.millrace.connectors.internal.output.CellFormatter;
import io.millrace.connectors.internal.output.CellWriter;
import io.millrace.connectors.internal.sink.DiscardingSink;
import io.millrace.connectors.internal.sink.TopicPosition;
import io.millrace.connectors.output.OutputBuffer;
import io.millrace.connectors.output.OutputException;
import io.millrace.connectors.output.OutputMismatchException;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.HealthCheck;
import io.millrace.diagnostic.Message;
import io.millrace.extension.Sink;
import io.millrace.extension.SinkPosition;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;

/** Makes a record of each result: its line without the line feed, under its key. */
public final class TopicSink<T> implements Sink<T>, CellWriter, HealthCheck {
    private final CellFormatter<T> cells;
    private final CellWriter encoder;
    private final OutputBuffer line;
    private final KeyFormatter keys;
    private final TopicOptions options;
    private final Outage outage;
    private @Nullable OutputTopic topic;
    private @Nullable Delivery delivery;
    private long number;

    /** Takes an encoder that writes to {@code line}, and whether a row may replace an earlier one. */
    public TopicSink(
            CellFormatter<T> cells, CellWriter encoder, OutputBuffer line, TopicOptions options, boolean canUpdate) {
        this.cells = cells;
        this.encoder = encoder;
        this.line = line;
        this.options = options;
        outage = new Outage(options.topic(), options.waits());
        keys = new KeyFormatter(cells.headings(), options.key(), canUpdate);
    }

    /** Whether the run in a directory writes its own results to a topic of this name. */
    public static boolean hasWritten(Path directory, KafkaTopic topic) {
        return Files.exists(CommitLedger.path(directory, topic));
    }

    @Override
    public long open(SinkPosition checkpointed) throws IOException {
        Path directory = options.directory();
        Path ledger = directory == null ? null : CommitLedger.path(directory, options.topic());
        if (ledger == null) {
            DiscardingSink.openWithoutPosition(checkpointed);
        } else if (checkpointed.results() > 0
                && !(TopicPosition.read(checkpointed.bytes()).isPresent() && Files.exists(ledger))) {
            String words =
                    "{} would lack the rows so far ({}), which went elsewhere. Resume with the output that the run had; a replay writes them all.";
            throw new OutputMismatchException(Message.of(words, options.topic(), checkpointed.results()), null);
        }
        run(() -> {
            try {
                topic = new OutputTopic(options.topic());
                delivery = ledger == null
                        ? new DirectDelivery(topic)
                        : new ExactlyOnceDelivery(topic, ledger, options, outage);
                delivery.open(checkpointed);
            } catch (IOException | RuntimeException e) {
                IOUtils.closeQuietly(delivery, topic);
                throw e;
            }
        });
        number = checkpointed.results();
        return number;
    }

    @Override
    public Optional<Diagnostic> check() {
        return outage.check();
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
        OutputTopic to = Objects.requireNonNull(topic);
        try {
            if (to.policy.compacts()) {
                // A symbol's windows have keys of their own, and still share a partition, which keeps them in order.
                delivery().add(key == null ? null : to.partitionOf(key), keys.uniqueKey(number, value), value);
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
        try (OutputTopic closing = topic) {
            run(delivery()::close);
        }
    }

    private Delivery delivery() {
        return Objects.requireNonNull(delivery, "The sink has not been opened.");
    }

    private void run(IORunnable step) throws IOException {
        try {
            step.run();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private IOException failure(IOException cause) {
        Object reason = cause instanceof FileSystemException ? cause.toString() : cause;
        return new OutputException(Message.of("Cannot write to {}: {}.", options.topic(), reason), cause);
    }
}
