package io.millrace.connectors.internal.kafka;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Makes the clients of one topic: from Millrace's defaults, then the user's properties, then what the guarantees need. */
public final class Clients {
    private static final String PATIENCE = "default.api.timeout.ms";
    private static final String TRANSACTIONAL_ID = "transactional.id";
    private static final Map<String, String> DEFAULTS = Map.ofEntries(
            Map.entry(PATIENCE, "15000"),
            Map.entry("max.block.ms", "30000"),
            Map.entry("fetch.max.wait.ms", "100"),
            Map.entry("max.poll.records", "2048"),
            Map.entry("enable.metrics.push", "false"));

    private final KafkaTopic topic;

    /** How long the brokers may take to answer. */
    final Duration patience;

    Clients(KafkaTopic topic) throws IOException {
        this.topic = topic;
        String millis = String.valueOf(settings().get(PATIENCE)).strip();
        if (!millis.matches("[1-9]\\d{0,8}")) {
            throw ClientFailures.badProperty(PATIENCE);
        }
        patience = Duration.ofMillis(Long.parseLong(millis));
    }

    /** What a client's failure means, as the end of a sentence. It has no cause, whose text could hold a secret. */
    public IOException explain(Throwable failure) {
        return ClientFailures.explain(topic, failure);
    }

    /** What the names of a run's transactions and group start with, which brokers may grant rights by. */
    String idPrefix() {
        return topic.properties().getOrDefault(TRANSACTIONAL_ID, "millrace").strip();
    }

    /** A consumer of committed records that joins no group, commits nothing, and never moves its own position. */
    public KafkaConsumer<byte[], byte[]> consumer(@Nullable String group) throws IOException {
        Map<String, Object> settings = settings();
        settings.keySet().removeIf(name -> name.startsWith("group."));
        if (group != null) {
            settings.put("group.id", group);
        }
        settings.put("isolation.level", "read_committed");
        settings.put("enable.auto.commit", "false");
        settings.put("auto.offset.reset", "none");
        settings.put("allow.auto.create.topics", "false");
        return make(() -> new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
    }

    /** Closes a consumer without waiting for brokers, which it has nothing to tell. */
    public static void close(KafkaConsumer<byte[], byte[]> consumer) {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }

    KafkaProducer<byte[], byte[]> producer(@Nullable String transactionalId) throws IOException {
        Map<String, Object> settings = settings();
        settings.remove(TRANSACTIONAL_ID);
        if (transactionalId != null) {
            settings.put(TRANSACTIONAL_ID, transactionalId);
        }
        settings.put("enable.idempotence", "true");
        settings.put("acks", "all");
        return make(() -> new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer()));
    }

    Admin admin() throws IOException {
        Map<String, Object> settings = settings();
        // An admin client refuses one below its request timeout, so each call is given its own.
        settings.remove(PATIENCE);
        return make(() -> Admin.create(settings));
    }

    private Map<String, Object> settings() {
        Map<String, Object> settings = new HashMap<>(DEFAULTS);
        settings.putAll(topic.properties());
        settings.put("bootstrap.servers", topic.brokers());
        return settings;
    }

    private <C> C make(Supplier<C> client) throws IOException {
        try {
            return client.get();
        } catch (KafkaException | IllegalArgumentException e) {
            throw ClientFailures.explainSetup(topic, e);
        }
    }
}
