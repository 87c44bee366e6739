package io.millrace.connectors.internal.kafka;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import org.apache.kafka.common.utils.Utils;

/** A topic that is written to, as it was found at the start. Any thread may use it. */
final class OutputTopic implements Closeable {
    private static final Duration LAST_LOOK = Duration.ofSeconds(2);

    final KafkaTopic address;
    final Clients clients;
    final TopicWatch watch;
    final TopicWatch.TopicInfo info;
    final TopicWatch.Policy policy;

    /** Looks the topic up. This comes before any producer, which would have the broker create a missing topic. */
    OutputTopic(KafkaTopic address) throws IOException {
        this.address = address;
        watch = new TopicWatch(address);
        clients = watch.clients;
        try {
            info = watch.info();
            policy = watch.policy();
        } catch (IOException | RuntimeException e) {
            watch.close();
            throw e;
        }
    }

    /** The partition that Kafka's producer gives to a key by default. */
    int partitionOf(byte[] key) {
        return Utils.toPositive(Utils.murmur2(key)) % info.partitions();
    }

    /** Whether another topic has taken its name. */
    boolean isReplaced() throws IOException {
        return !watch.info().id().equals(info.id());
    }

    /** Like {@link #isReplaced}, but false if the brokers do not answer soon, since they already have all that was sent. */
    boolean isKnownToBeReplaced() throws IOException {
        try {
            return !watch.await(watch.describe(), LAST_LOOK).id().equals(info.id());
        } catch (NoAnswerException e) {
            return false;
        }
    }

    @Override
    public void close() {
        watch.close();
    }
}
