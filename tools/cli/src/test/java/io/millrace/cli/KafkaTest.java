package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.cli.render.Exit;
import io.millrace.cli.render.Messages;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** The command against a real broker. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class KafkaTest {
    private static final String CSV = "--every 1m --columns time,symbol,price,size";
    private static final int KILLED = 137;

    private static Broker broker;
    private static List<DynamicTest> waits;

    @TempDir
    Path dir;

    @BeforeAll
    static void startBroker(@TempDir Path waitsDir) throws IOException {
        broker = Broker.shared();
        waits = new KafkaWaits(broker, waitsDir).start();
    }

    @TestFactory
    @Order(Integer.MAX_VALUE)
    List<DynamicTest> aRunWaitsForWhatItMustAndNothingElse() {
        return waits;
    }

    private static String trade(int minute, String symbol) {
        return "2024-01-02T09:%02d:00Z,%s,10,1".formatted(minute, symbol);
    }

    private static String bar(int minute, String symbol) {
        return "2024-01-02T09:%02d:00Z,2024-01-02T09:%02d:00Z,%s,10,10,10,10,1,10,1"
                .formatted(minute, minute + 1, symbol);
    }

    private Child start(Object... words) throws IOException {
        return Child.start(Child.FLAGS, dir.resolve("err"), words);
    }

    private Path config(String... lines) throws IOException {
        return Files.write(dir.resolve("client.properties"), List.of(lines));
    }

    /** The lines of us-equities, or of a generated market where that is not at hand, with a header. */
    private static List<String> market() throws IOException {
        String data = System.getProperty("millrace.marketData", "");
        if (data.isEmpty()) {
            Random random = new Random(7);
            return Stream.concat(
                            Stream.of("time,symbol,price,size"),
                            IntStream.range(0, 300_000)
                                    .mapToObj(i -> (1381132800000L + 100L * i) + ",S" + random.nextInt(6) + ","
                                            + (100 + random.nextInt(9)) + ".25," + (1 + random.nextInt(500))))
                    .toList();
        }
        InputStream file = new GZIPInputStream(Files.newInputStream(Path.of(data, "us-equities/trades.csv.gz")));
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(file, StandardCharsets.UTF_8))) {
            return lines.lines().toList();
        }
    }

    @Test
    void theTopicHoldsEachBarOnceThoughTheProcessIsKilledTwice() throws Exception {
        List<String> market = market();
        List<String> expected = Outcome.of(
                        "bars", Files.write(dir.resolve("market.csv"), market), "--every 1m --format jsonl")
                .results()
                .lines()
                .toList();
        assertThat(expected)
                .hasSize(System.getProperty("millrace.marketData", "").isEmpty() ? 3000 : 2310);
        String in = broker.create("market", 3) + "?until=end";
        String out = broker.create("bars", 1);
        Map<String, Integer> partitions = new HashMap<>();
        broker.send(market.stream().skip(1).map(line -> {
            String symbol = line.split(",", -1)[1];
            return new ProducerRecord<>(
                    "market", partitions.computeIfAbsent(symbol, first -> partitions.size() % 3), symbol, line);
        }));
        Path run = dir.resolve("run");
        // Each fetch is small and waits, which leaves time for a kill before the end.
        Path slow = config("fetch.min.bytes=9000000", "fetch.max.wait.ms=40", "max.partition.fetch.bytes=1");
        String command = "bars " + in + " " + CSV + " --out " + out + " --checkpoint-every 50ms --dir";

        int held = 0;
        for (String mode : List.of("--workers 1", "--workers 0 --sync")) {
            try (Child child = start(command, run, mode, "--kafka-config", slow)) {
                int wanted = held + 300;
                while (child.process().isAlive() && broker.committed("bars").size() <= wanted) {
                    Thread.sleep(200);
                }
                assertThat(child.kill()).as(child.err()).isEqualTo(KILLED);
            }
            held = broker.committed("bars").size();
            assertThat(held).isLessThan(expected.size());
            broker.send("market", 1, "1381190000000,AFTER,1,1");
        }
        Outcome last = Outcome.of(command, run, "--workers 2");

        assertThat(last.results()).isEmpty();
        assertThat(last.err())
                .contains("Resuming", Messages.grouped(market.size() - 1) + " rows read, 0 late, 0 rejected");
        assertThat(broker.awaitValues("bars", expected.size())).isEqualTo(expected);
        assertThat(broker.committed("bars"))
                .allSatisfy(record -> assertThat(record.value()).contains("\"symbol\":\"" + record.key() + "\""));
        assertThat(Outcome.of("replay", run).results().lines()).isEqualTo(expected);
        Outcome.of("replay", run, "--out", out).assertRefused(Exit.USAGE, "would double");
        assertThat(Outcome.of(command, run).err()).contains("already finished");
        assertThat(broker.committed("bars")).hasSameSizeAs(expected);
    }

    @Test
    void unreadableValuesAreNamedByPartitionAndOffsetAndHarmNoOther() throws Exception {
        String in = broker.create("rough", 3) + "?until=end";
        broker.send(
                "rough",
                1,
                trade(0, "A") + "\r\n",
                null,
                "",
                "x,\"open",
                trade(1, "A"),
                "a\nb",
                "soon,A,1,1",
                trade(2, "A"));
        Path rejects = dir.resolve("rejects.csv");

        assertThat(Outcome.of("bars", in, CSV, "--rejects", rejects)
                        .results()
                        .lines()
                        .skip(1))
                .containsExactly(bar(0, "A"), bar(1, "A"), bar(2, "A"));
        assertThat(Files.readString(rejects))
                .containsPattern("partition 1 offset 1,.*tombstone")
                .containsPattern("partition 1 offset 2,.*empty")
                .containsPattern("partition 1 offset 3,.*quote")
                .containsPattern("partition 1 offset 5,.*more than one line")
                .containsPattern("partition 1 offset 6,.*'soon'");
        Outcome.of("bars", in, "--every 1m").assertRefused(Exit.USAGE, "--columns");
    }

    private static String object(int minute) {
        return "{\"time\":\"2024-01-02T09:%02d:00Z\",\"symbol\":\"A\",\"price\":\"10\",\"size\":1}".formatted(minute);
    }

    @Test
    void jsonObjectsNeedNoOptionsAndABrokenOneDoesNotReachTheNext() throws Exception {
        String in = broker.create("objects", 1) + "?until=end";
        broker.send(
                "objects",
                0,
                "{\"time\":",
                object(0),
                object(1).replace(",", ",\n  "),
                object(2) + object(2),
                object(3),
                "hello",
                object(4) + "\n");

        Outcome outcome = Outcome.of("bars", in, "--every 1m");

        assertThat(outcome.out().lines().skip(1))
                .as(outcome.err())
                .containsExactly(bar(0, "A"), bar(1, "A"), bar(3, "A"), bar(4, "A"));
        assertThat(outcome.err())
                .contains("offset 0", "offset 3: the row has more than one JSON object", "offset 5", "3 rejected");
    }

    private static String array(int minute) {
        return "[\"2024-01-02T09:%02d:00Z\",\"A\",10,1]".formatted(minute);
    }

    @Test
    void aValueWithSeveralJsonArraysIsRejectedAndDisplacesNoOther() throws Exception {
        String in = broker.create("arrays", 1) + "?until=end";
        broker.send("arrays", 0, array(0), array(1) + array(2), array(3));

        Outcome outcome = Outcome.of("bars", in, CSV);

        assertThat(outcome.out().lines().skip(1)).as(outcome.err()).containsExactly(bar(0, "A"), bar(3, "A"));
        assertThat(outcome.err()).contains("offset 1: the row has more than one", "1 rejected");
    }

    @Test
    void abortedRecordsAreLeftOutAndTheEndIsFoundBehindThem() throws Exception {
        String in = broker.create("undone", 1) + "?until=end";
        try (KafkaProducer<String, String> producer = broker.producer(Map.of("transactional.id", "undone"))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>("undone", trade(0, "KEPT"))).get();
            producer.commitTransaction();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>("undone", trade(0, "UNDONE"))).get();
            producer.abortTransaction();
        }
        broker.awaitValues("undone", 1);

        assertThat(Outcome.of("bars", in, CSV, "--kafka-config", config("isolation.level=read_uncommitted"))
                        .results()
                        .lines()
                        .skip(1))
                .containsExactly(bar(0, "KEPT"));
    }

    @Test
    void aLiveRunPublishesAtOnceAndTakesANewPartition() throws Exception {
        String in = broker.create("live", 1);
        try (Child child = start("bars", in, KafkaRun.BARS, "--out", broker.create("live-bars", 1))) {
            broker.send("live", 0, KafkaRun.trade(0, "A"), KafkaRun.trade(1, "A"));
            assertThat(broker.awaitValues("live-bars", 1)).as(child.err()).containsExactly(KafkaRun.bar(0, "A"));

            broker.admin
                    .createPartitions(Map.of("live", NewPartitions.increaseTo(2)))
                    .all()
                    .get();
            try (KafkaProducer<String, String> producer = broker.producer(Map.of())) {
                for (String value : List.of(KafkaRun.trade(2, "B"), KafkaRun.trade(3, "B"), "the last")) {
                    producer.send(new ProducerRecord<>("live", 1, null, value)).get();
                }
            }
            child.await(() -> child.err().contains("partition 1 offset 2"));
            broker.send("live", 0, KafkaRun.trade(3, "A"));

            assertThat(broker.awaitValues("live-bars", 3))
                    .as(child.err())
                    .containsExactly(KafkaRun.bar(0, "A"), KafkaRun.bar(1, "A"), KafkaRun.bar(2, "B"));
        }
    }

    /** Leaves a run that has stopped before offset 3 of a new topic, and returns the command that resumes it. */
    private String stoppedRun(String topic, String more) throws Exception {
        String command = "bars " + broker.create(topic, 1) + "?until=end " + KafkaRun.BARS + more + " --dir";
        broker.send(
                topic,
                0,
                KafkaRun.trade(0, "A"),
                KafkaRun.trade(1, "A"),
                KafkaRun.trade(2, "A"),
                "debris",
                KafkaRun.trade(3, "A"));
        Outcome.of(command, dir.resolve("run"), "--strict")
                .assertRefused(Exit.FAILED, "partition 0 offset 3", "--strict");
        return command;
    }

    @Test
    void anOffsetThatTheBrokerNoLongerHasIsAnError() throws Exception {
        String command = stoppedRun("cut", "");
        broker.trim("cut", 0, 4);

        Outcome resumed = Outcome.of(command, dir.resolve("run"));

        assertThat(resumed.exit()).isEqualTo(Exit.FAILED);
        assertThat(resumed.err()).contains("no longer has offset 3 of partition 0", "another --dir");
        assertThat(Outcome.of(command, dir.resolve("another")).results().lines().skip(1))
                .containsExactly(KafkaRun.bar(3, "A"));
    }

    @Test
    void aTopicThatWasMadeAgainIsRefused() throws Exception {
        String command = stoppedRun("remade", "");
        broker.remake("remade");

        Outcome resumed = Outcome.of(command, dir.resolve("run"));

        assertThat(resumed.exit()).isEqualTo(Exit.FAILED);
        assertThat(resumed.err()).contains("another of that name", "another --dir");
        broker.send("remade", 0, KafkaRun.trade(9, "B"));
        assertThat(Outcome.of(command, dir.resolve("another")).results().lines().skip(1))
                .containsExactly(KafkaRun.bar(9, "B"));
    }

    @Test
    void aTableIsRefusedForATopicAndTheAdvisedFormatIsTaken() throws Exception {
        String command = "bars - " + CSV + " --out " + broker.create("tabled", 1) + " --format";

        Outcome.fed(trade(0, "A") + "\n", command, "table").assertRefused(Exit.USAGE, "--format jsonl or csv");
        Outcome.fed(trade(0, "A") + "\n", command, "csv").results();

        assertThat(broker.awaitValues("tabled", 1)).containsExactly(bar(0, "A"));
    }

    @Test
    void aRunKeepsToItsTopicAndDoublesNothingAfterTheBrokerHasForgottenItsCount() throws Exception {
        String out = broker.create("kept-bars", 1);
        String command = stoppedRun("kept", " --out " + out);
        Path run = dir.resolve("run");
        assertThat(broker.awaitValues("kept-bars", 2)).isEqualTo(KafkaRun.bars(0, 2, "A"));
        List<String> groups = broker.admin.listGroups().all().get().stream()
                .map(GroupListing::groupId)
                .toList();
        assertThat(groups).isNotEmpty();
        broker.admin.deleteConsumerGroups(groups).all().get();

        assertThat(Outcome.of(command.replace(out, out + "-2"), run).err()).contains("would lack the rows so far (2)");
        assertThat(Outcome.of(command.replace(out, "-"), run).err()).contains("gone to a Kafka topic so far");
        assertThat(Outcome.of(command, run).exit()).isEqualTo(Exit.ROWS_LEFT_OUT);
        assertThat(broker.awaitValues("kept-bars", 4))
                .containsExactly(
                        KafkaRun.bar(0, "A"), KafkaRun.bar(1, "A"), KafkaRun.bar(2, "A"), KafkaRun.bar(3, "A"));
    }

    @Test
    void resultsWaitOnDiskForACheckpointAndAreCommittedInOrder() throws Exception {
        Path trades = Files.write(
                dir.resolve("many.csv"),
                IntStream.range(0, 30_000).mapToObj(i -> trade(i % 50, "S" + i)).toList());
        List<String> expected = Outcome.of("bars", trades, CSV, "--format jsonl")
                .results()
                .lines()
                .toList();

        Outcome.of(
                        "bars",
                        trades,
                        CSV,
                        "--checkpoint-every 0s --out",
                        broker.create("many", 1),
                        "--dir",
                        dir.resolve("run"))
                .results();

        assertThat(broker.awaitValues("many", 30_000)).isEqualTo(expected);
        assertThat(dir.resolve("run/kafka").toFile().list()).containsExactly("many.out");
    }

    @Test
    void aBrokerThatIsDownGivesAMessage() throws Exception {
        String nobody = "127.0.0.1:" + Broker.freePort();
        Path brief = config("default.api.timeout.ms=300");

        Outcome.of("bars kafka://" + nobody + "/trades --every 1m --kafka-config", brief)
                .assertRefused(Exit.FAILED, "Cannot read", "no broker has answered", nobody);
        Outcome.of("bars", Outcome.EXAMPLE, "--every 1m --out kafka://" + nobody + "/bars --kafka-config", brief)
                .assertRefused(Exit.FAILED, "Cannot write", "no broker has answered", nobody);
    }

    @Test
    void anUnknownTopicIsAnErrorAndIsNotCreated() throws Exception {
        String missing = "kafka://" + broker.open + "/missing";

        Outcome.of("bars", missing, CSV).assertRefused(Exit.FAILED, missing, "no such topic");
        Outcome.of("bars", Outcome.EXAMPLE, "--every 1m --out", missing).assertRefused(Exit.FAILED, "no such topic");
        Outcome.of("bars", Outcome.EXAMPLE, "--every 1m --out", missing, "--dir", dir.resolve("run"))
                .assertRefused(Exit.FAILED, "no such topic");
        assertThat(broker.admin.listTopics().names().get()).doesNotContain("missing");
    }

    private Path login(String options) throws IOException {
        return config(
                "security.protocol=SASL_PLAINTEXT",
                "sasl.mechanism=PLAIN",
                "sasl.jaas.config=" + Broker.LOGIN + " " + options);
    }

    @Test
    void aPasswordOpensTheBrokerAndIsNeitherShownNorStored() throws Exception {
        String in = broker.create("guarded", 1).replace(broker.open, broker.guarded) + "?until=end";
        String out = broker.create("guarded-bars", 1).replace(broker.open, broker.guarded);
        broker.send("guarded", 0, trade(0, "A"));
        String command = "bars " + in + " " + CSV + " --debug --format csv --out " + out + " --kafka-config";
        Path run = dir.resolve("run");

        Outcome wrong = Outcome.of(command, login("username=\"desk\" password=\"" + Broker.PASSWORD + "0\";"));
        Outcome garbled = Outcome.of(command, login("username=\"desk\" " + Broker.PASSWORD + ";"));
        Outcome misplaced = Outcome.of(command, config("request.timeout.ms=" + Broker.PASSWORD));
        Outcome inAddress = Outcome.of(
                "bars kafka://desk:" + Broker.PASSWORD + "@" + broker.guarded + "/guarded", CSV, "--debug --dir", run);
        Outcome right =
                Outcome.of(command, login("username=\"desk\" password=\"" + Broker.PASSWORD + "\";"), "--dir", run);

        assertThat(wrong.err()).contains("authentication failed");
        assertThat(garbled.err()).contains("sasl.jaas.config");
        assertThat(misplaced.err()).contains("request.timeout.ms");
        assertThat(inAddress.err()).contains("--kafka-config");
        assertThat(right.results()).isEmpty();
        assertThat(broker.awaitValues("guarded-bars", 1)).containsExactly(bar(0, "A"));
        assertThat(List.of(wrong, garbled, misplaced, inAddress, right))
                .allSatisfy(outcome -> assertThat(outcome.err()).doesNotContain("swordfish"));
        try (Stream<Path> stored = Files.walk(run)) {
            assertThat(stored.filter(Files::isRegularFile))
                    .hasSizeGreaterThan(4)
                    .noneMatch(KafkaTest::holdsPassword);
        }
    }

    private static boolean holdsPassword(Path file) {
        try {
            return new String(Files.readAllBytes(file), StandardCharsets.ISO_8859_1).contains("swordfish");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
