package io.millrace.connectors.internal.kafka;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** For a run that cannot resume: records are sent as they come, with no transaction. Retries double none. */
final class DirectDelivery implements Delivery {
    private static final long LOOK_EVERY_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final OutputTopic topic;
    private final KafkaProducer<byte[], byte[]> producer;
    private final AtomicReference<@Nullable IOException> failure = new AtomicReference<>();
    private long lookedNanos = System.nanoTime();

    DirectDelivery(OutputTopic topic) throws IOException {
        this.topic = topic;
        producer = topic.clients.producer(null);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The callback has the outcome.
    public void add(@Nullable Integer partition, byte @Nullable [] key, byte[] value) throws IOException {
        try {
            producer.send(
                    new ProducerRecord<>(topic.address.name(), partition, key, value),
                    (sent, fault) -> failure.compareAndSet(null, fault == null ? null : topic.clients.explain(fault)));
        } catch (KafkaException e) {
            throw topic.clients.explain(e);
        }
        check();
    }

    @Override
    public void flush() throws IOException {
        awaitSent();
        if (System.nanoTime() - lookedNanos > LOOK_EVERY_NANOS) {
            requireSameTopic();
        }
    }

    private void requireSameTopic() throws IOException {
        lookedNanos = System.nanoTime();
        if (topic.isKnownToBeReplaced()) {
            failure.set(new IOException(
                    "it has been deleted and made again, and lacks the run's results so far. Run it again"));
        }
        check();
    }

    private void awaitSent() throws IOException {
        try {
            producer.flush();
        } catch (KafkaException e) {
            throw topic.clients.explain(e);
        }
        check();
    }

    private void check() throws IOException {
        IOException fault = failure.get();
        if (fault != null) {
            throw fault;
        }
    }

    @Override
    public void close() throws IOException {
        try {
            if (failure.get() == null) {
                awaitSent();
                requireSameTopic();
            }
        } finally {
            producer.close(Duration.ZERO);
        }
    }
}
