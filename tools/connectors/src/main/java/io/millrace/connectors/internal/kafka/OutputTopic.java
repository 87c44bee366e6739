package io.millrace.connectors.internal.kafka;

import java.io.IOException;
import java.time.Duration;
import org.apache.kafka.common.utils.Utils;

/** A topic that is written to, as it was found at the start. Any thread may use it. */
final class OutputTopic implements AutoCloseable {
    private static final Duration LAST_LOOK = Duration.ofSeconds(2);

    final Clients clients;
    final TopicWatch watch;
    final TopicWatch.Shape shape;
    final TopicWatch.Policy policy;

    private OutputTopic(Clients clients, TopicWatch watch) throws IOException {
        this.clients = clients;
        this.watch = watch;
        shape = watch.shape();
        policy = watch.policy();
    }

    /** It comes before any producer, which would have the broker create a missing topic. */
    static OutputTopic open(KafkaTopic topic) throws IOException {
        Clients clients = new Clients(topic);
        TopicWatch watch = new TopicWatch(clients);
        try {
            return new OutputTopic(clients, watch);
        } catch (IOException | RuntimeException e) {
            watch.close();
            throw e;
        }
    }

    String name() {
        return clients.topic().name();
    }

    boolean isCompacted() {
        return policy.compacts();
    }

    /** The partition that Kafka's producer gives to a key by default. */
    int partitionOf(byte[] key) {
        return Utils.toPositive(Utils.murmur2(key)) % shape.partitions();
    }

    /** Whether another topic has taken its name. */
    boolean isReplaced() throws IOException {
        return !watch.shape().id().equals(shape.id());
    }

    /** The same, for a run that ends. Brokers that have taken all of its results and are away now are no fault of it. */
    boolean isKnownToBeReplaced() throws IOException {
        try {
            return !watch.await(watch.describe(), LAST_LOOK).id().equals(shape.id());
        } catch (NoAnswerException e) {
            return false;
        }
    }

    @Override
    public void close() {
        watch.close();
    }
}
