package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Stream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;

/** A real broker in this process, on loopback, with one open port and one that asks for a password. */
final class Broker implements AutoCloseable {
    static final String PASSWORD = "swordfish-4417";
    static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required";

    final String open = "127.0.0.1:" + freePort();
    final String guarded = "127.0.0.1:" + freePort();
    final Admin admin;

    private static Broker shared;

    private final KafkaConfig config;
    private KafkaRaftServer server;
    private final KafkaProducer<String, String> producer;

    /** The broker of all tests that only make topics of their own. It is stopped as the process ends. */
    static synchronized Broker shared() throws IOException {
        if (shared == null) {
            Path dir = Files.createTempDirectory("broker");
            Broker started = new Broker(dir);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                started.close();
                delete(dir);
            }));
            shared = started;
        }
        return shared;
    }

    static void delete(Path dir) {
        try {
            Utils.delete(dir.toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** @param more lines of the broker's settings */
    Broker(Path dir, String... more) throws IOException {
        String controller = "127.0.0.1:" + freePort();
        String settings =
                """
                process.roles=broker,controller
                node.id=1
                controller.quorum.voters=1@%3$s
                listeners=PLAINTEXT://%1$s,GUARDED://%2$s,CONTROLLER://%3$s
                advertised.listeners=PLAINTEXT://%1$s,GUARDED://%2$s
                listener.security.protocol.map=PLAINTEXT:PLAINTEXT,GUARDED:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT
                controller.listener.names=CONTROLLER
                inter.broker.listener.name=PLAINTEXT
                sasl.enabled.mechanisms=PLAIN
                listener.name.guarded.plain.sasl.jaas.config=%4$s user_desk="%5$s";
                log.dirs=%6$s
                auto.create.topics.enable=true
                offsets.topic.replication.factor=1
                offsets.topic.num.partitions=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                transaction.state.log.num.partitions=1
                log.cleaner.dedupe.buffer.size=2097152
                controlled.shutdown.enable=false
                authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
                allow.everyone.if.no.acl.found=true
                super.users=User:ANONYMOUS
                """.formatted(open, guarded, controller, LOGIN, PASSWORD, dir.resolve("log")) + String.join("\n", more);
        Path file = Files.writeString(dir.resolve("server.properties"), settings);
        String[] format = {"format", "--cluster-id=" + Uuid.randomUuid(), "--config", file.toString()};
        assertThat(StorageTool.execute(
                        format, new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8)))
                .isZero();
        Properties properties = new Properties();
        properties.load(new StringReader(settings));
        config = KafkaConfig.fromProps(properties);
        start();
        admin = Admin.create(Map.of("bootstrap.servers", open));
        producer = producer(Map.of("batch.size", "262144", "retry.backoff.ms", "10"));
    }

    void start() {
        server = new KafkaRaftServer(config, Time.SYSTEM);
        server.startup();
    }

    void stop() {
        server.shutdown();
        server.awaitShutdown();
    }

    /** A port of loopback that was open a moment ago, and is closed now. */
    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    KafkaProducer<String, String> producer(Map<String, String> more) {
        Map<String, Object> settings = new HashMap<>(more);
        settings.put("bootstrap.servers", open);
        return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
    }

    /** Creates a topic, and returns its address. */
    String create(String topic, int partitions) throws Exception {
        return create(topic, partitions, Map.of());
    }

    String create(String topic, int partitions, Map<String, String> settings) throws Exception {
        admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1).configs(settings)))
                .all()
                .get();
        while (!admin.listTopics().names().get().contains(topic)) {
            Thread.sleep(10);
        }
        return "kafka://" + open + "/" + topic;
    }

    /** Deletes a topic, and makes another of its name, with one partition. */
    void remake(String topic) throws Exception {
        admin.deleteTopics(List.of(topic)).all().get();
        while (admin.listTopics().names().get().contains(topic)) {
            Thread.sleep(10);
        }
        create(topic, 1);
    }

    /** Removes the records before an offset, as retention does. */
    void trim(String topic, int partition, long offset) throws Exception {
        admin.deleteRecords(Map.of(new TopicPartition(topic, partition), RecordsToDelete.beforeOffset(offset)))
                .all()
                .get();
    }

    /** A producer that has sent these values in a transaction, which is still open. */
    KafkaProducer<String, String> begin(String topic, int partition, String... values) throws Exception {
        KafkaProducer<String, String> sender =
                producer(Map.of("transactional.id", UUID.randomUUID().toString(), "retry.backoff.ms", "10"));
        sender.initTransactions();
        sender.beginTransaction();
        for (String value : values) {
            sender.send(new ProducerRecord<>(topic, partition, null, value)).get();
        }
        return sender;
    }

    void send(String topic, int partition, String... values) throws Exception {
        send(Arrays.stream(values).map(value -> new ProducerRecord<String, String>(topic, partition, null, value)));
    }

    void send(Stream<ProducerRecord<String, String>> records) throws Exception {
        for (var sent : records.map(producer::send).toList()) {
            sent.get();
        }
    }

    /** All that a consumer of committed records finds in a topic, partition by partition, once no transaction is open. */
    List<ConsumerRecord<String, String>> committed(String topic) {
        List<ConsumerRecord<String, String>> found = new ArrayList<>();
        KafkaConsumer<String, String> consumer = new KafkaConsumer<>(
                Map.of("bootstrap.servers", open, "isolation.level", "read_committed", "fetch.max.wait.ms", "10"),
                new StringDeserializer(),
                new StringDeserializer());
        try {
            for (int i = 0; i < consumer.partitionsFor(topic).size(); i++) {
                TopicPartition partition = new TopicPartition(topic, i);
                consumer.assign(List.of(partition));
                consumer.seek(partition, 0);
                long end = consumer.endOffsets(List.of(partition)).get(partition);
                while (consumer.position(partition) < end) {
                    consumer.poll(Duration.ofMillis(20)).forEach(found::add);
                }
            }
        } finally {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
        return found;
    }

    /** The values that are committed, once there are at least so many. The marks of a commit follow it by a moment. */
    List<String> awaitValues(String topic, int count) throws InterruptedException {
        List<ConsumerRecord<String, String>> found = committed(topic);
        for (int tries = 0; found.size() < count && tries < 600; tries++) {
            Thread.sleep(50);
            found = committed(topic);
        }
        return found.stream().map(ConsumerRecord::value).toList();
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
        admin.close(Duration.ZERO);
        stop();
    }
}
