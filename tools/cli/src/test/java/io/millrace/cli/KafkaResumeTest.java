package io.millrace.cli;

import static io.millrace.cli.KafkaRun.BARS;
import static io.millrace.cli.KafkaRun.bar;
import static io.millrace.cli.KafkaRun.bars;
import static io.millrace.cli.KafkaRun.lines;
import static io.millrace.cli.KafkaRun.trade;
import static io.millrace.cli.KafkaRun.trades;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.cli.render.Exit;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A run whose topics, or whose own directory, are not as it left them. */
class KafkaResumeTest {
    private static final String APPEND = "--kafka-append";
    private static final String REMADE = "has been deleted and made again";

    private static Broker broker;

    @TempDir
    Path dir;

    @BeforeAll
    static void startBroker() throws IOException {
        broker = Broker.shared();
    }

    private Path run() {
        return dir.resolve("run");
    }

    private String writing(String input, String out) {
        return "bars " + input + " " + BARS + " --checkpoint-every 50ms --dir " + run() + " --out " + out;
    }

    /** Pipes trades in until the topic has so many records, and stops the run. Returns its stderr. */
    private static String feed(String command, String topic, int records, String... trades) throws Exception {
        try (KafkaRun run = new KafkaRun(command)) {
            if (trades.length > 0) {
                run.send(trades);
            }
            assertThat(broker.awaitValues(topic, records)).as(run.err()).hasSize(records);
            run.stop().results();
            return run.err();
        }
    }

    private static Outcome refused(String command, String... trades) throws IOException {
        try (KafkaRun run = new KafkaRun(command)) {
            run.send(trades);
            Outcome outcome = run.awaitEnd();
            assertThat(outcome.exit()).as(outcome.err()).isEqualTo(Exit.FAILED);
            return outcome;
        }
    }

    private void backUp() throws Exception {
        assertThat(new ProcessBuilder("cp", "-R", "run", "backup")
                        .directory(dir.toFile())
                        .start()
                        .waitFor())
                .isZero();
    }

    private void restore() throws IOException {
        Broker.delete(run());
        Files.move(dir.resolve("backup"), run());
    }

    @Test
    void retentionMayRemoveTheMarksOfTransactionsThatHaveBeenRead() throws Exception {
        String command = "bars " + broker.create("marked", 2) + " " + BARS + " --idle 200ms --dir " + run();
        try (KafkaProducer<String, String> producer = broker.begin("marked", 0, trades(0, 3, "A"))) {
            producer.commitTransaction();
        }
        try (KafkaProducer<String, String> producer = broker.begin("marked", 1, trade(0, "UNDONE"))) {
            producer.abortTransaction();
        }
        try (KafkaRun run = new KafkaRun(command)) {
            run.awaitOut(bar(2, "A"));
            run.stop().results();
        }
        broker.trim("marked", 0, 4);
        broker.trim("marked", 1, 2);
        broker.send("marked", 0, trades(600, 604, "A"));

        try (KafkaRun run = new KafkaRun(command)) {
            run.awaitErr("Recovered");
            broker.send("marked", 1, "debris");
            run.awaitErr("partition 1 offset 2");
            run.awaitOut(bar(600, "A"));
            assertThat(run.stop().err()).contains("8 rows read, 0 late, 1 rejected");
        }
    }

    @Test
    void anOutputThatWasMadeAgainIsRefusedAndTheAdviceWorks() throws Exception {
        String command = writing("-", broker.create("reborn", 1));
        feed(command, "reborn", 2, trades(0, 3, "A"));
        broker.remake("reborn");

        assertThat(refused(command, trade(3, "A")).err()).contains(REMADE, APPEND, "A replay");
        assertThat(broker.committed("reborn")).isEmpty();

        assertThat(feed(command + " " + APPEND, "reborn", 1, trade(3, "A"))).contains(REMADE);
        assertThat(feed(command, "reborn", 2, trade(4, "A"))).doesNotContain("Warning");
        assertThat(broker.awaitValues("reborn", 2)).isEqualTo(bars(2, 4, "A"));
        Outcome.of("replay", run(), "--format csv --out", broker.create("reborn-whole", 1))
                .results();
        assertThat(broker.awaitValues("reborn-whole", 4))
                .startsWith(bars(0, 4, "A").toArray(String[]::new));
    }

    @Test
    void anOutputThatIsMadeAgainUnderARunStopsIt() throws Exception {
        String out = broker.create("swapped", 1);
        try (KafkaRun once = new KafkaRun(writing("-", out));
                KafkaRun direct = new KafkaRun("bars -", BARS, "--out", out)) {
            once.send(trades(0, 2, "A"));
            direct.send(trades(0, 2, "B"));
            assertThat(broker.awaitValues("swapped", 2)).hasSize(2);
            broker.remake("swapped");
            once.send(trade(2, "A"));

            assertThat(List.of(once.awaitEnd(), direct.stop())).allSatisfy(outcome -> {
                assertThat(outcome.err()).contains(REMADE);
                assertThat(outcome.exit()).isEqualTo(Exit.FAILED);
            });
        }
    }

    @Test
    void aRestoredDirectoryReadsOnAndSkipsWhatTheTopicHas() throws Exception {
        String command = writing(broker.create("again", 1), broker.create("again-bars", 3));
        for (int second : List.of(0, 3)) {
            for (int at = second; at < second + 3; at++) {
                broker.send("again", 0, trade(at, "A"), trade(at, "B"), trade(at, "C"));
            }
            feed(command, "again-bars", 3 * (second + 2));
            if (second == 0) {
                backUp();
            }
        }
        restore();
        broker.send("again-bars", 0, "another writer's");
        broker.send("again", 0, trade(6, "A"));

        assertThat(feed(command, "again-bars", 19)).contains("has 15 results of this run, and its journal gives 6");
        assertThat(broker.awaitValues("again-bars", 19))
                .containsExactlyInAnyOrderElementsOf(
                        Stream.of(bars(0, 6, "A"), bars(0, 6, "B"), bars(0, 6, "C"), List.of("another writer's"))
                                .flatMap(List::stream)
                                .toList());
    }

    @Test
    void aRestoredDirectoryStopsAtTheFirstResultThatDiffersAndTheAdviceWorks() throws Exception {
        String command = writing("-", broker.create("forked", 1));
        feed(command, "forked", 1, trades(0, 2, "A"));
        backUp();
        feed(command, "forked", 5, trades(2, 6, "A"));
        restore();
        // A stop halfway through the check is no way around it.
        try (KafkaRun run = new KafkaRun(command)) {
            run.send(trade(2, "A"), "debris");
            run.awaitErr("line 2");
            run.stop().results();
        }

        assertThat(refused(command, trade(3, "OTHER"), trade(4, "A")).err())
                .contains("no record equal to result 4, which is now " + bar(3, "OTHER"), APPEND);
        assertThat(broker.awaitValues("forked", 5)).isEqualTo(bars(0, 5, "A"));

        feed(command + " " + APPEND, "forked", 7, trade(5, "A"));
        assertThat(feed(command, "forked", 8, trade(6, "A"))).doesNotContain("of this run");
        assertThat(broker.awaitValues("forked", 8).subList(5, 8))
                .containsExactly(bar(3, "OTHER"), bar(4, "A"), bar(5, "A"));
    }

    @Test
    void aResultIsNotSkippedForAnEqualOneThatIsOlderThanTheBackup() throws Exception {
        String command =
                "sql SELECT/**/symbol/**/FROM/**/t t=- --columns time,symbol,price,size --format csv --sync --dir "
                        + run() + " --out " + broker.create("repeating", 1);
        feed(command, "repeating", 1, trade(0, "A"));
        backUp();
        feed(command, "repeating", 2, trade(1, "B"));
        restore();

        assertThat(refused(command, trade(1, "A")).err()).contains("no record equal to result 2, which is now A");
    }

    @Test
    void theLastWindowsOfABrokenPipeComeAgainComplete() throws Exception {
        String command = writing("-", broker.create("broken", 1));
        Outcome.fed(lines(trades(0, 2, "A")), command).results();
        assertThat(broker.awaitValues("broken", 2)).isEqualTo(bars(0, 2, "A"));

        Outcome.fed(lines(trades(1, 3, "A")), command).results();

        assertThat(broker.awaitValues("broken", 4))
                .containsExactly(bar(0, "A"), bar(1, "A"), bar(1, "A").replace(",1,10,1", ",2,10,2"), bar(2, "A"));
    }

    @Test
    void aTopicThatIsBehindTheCheckpointIsRefusedAndTheAdviceWorks() throws Exception {
        String command = writing("-", broker.create("behind", 1));
        feed(command, "behind", 3, trades(0, 4, "A"));
        broker.admin
                .alterConsumerGroupOffsets(
                        groupOf("behind"), Map.of(new TopicPartition("behind", 0), new OffsetAndMetadata(1)))
                .all()
                .get();

        assertThat(refused(command, trade(4, "A")).err()).contains("has only 1 of the run's 3 results", APPEND);
        feed(command + " " + APPEND, "behind", 4, trade(4, "A"));
        assertThat(broker.awaitValues("behind", 4)).isEqualTo(bars(0, 4, "A"));
    }

    /** The group whose offset is the count of a topic's results. */
    private static String groupOf(String topic) throws Exception {
        for (GroupListing group : broker.admin.listGroups().all().get()) {
            var offsets = broker.admin.listConsumerGroupOffsets(group.groupId()).partitionsToOffsetAndMetadata();
            if (offsets.get().containsKey(new TopicPartition(topic, 0))) {
                return group.groupId();
            }
        }
        throw new AssertionError("No group has an offset for " + topic);
    }

    @Test
    void aDirectoryThatIsRestoredAfterTheBrokerHasForgottenItsCountDoublesNothing() throws Exception {
        String command = writing("-", broker.create("lapsed", 1));
        feed(command, "lapsed", 1, trades(0, 2, "A"));
        backUp();
        feed(command, "lapsed", 3, trades(2, 4, "A"));
        restore();
        broker.admin.deleteConsumerGroups(List.of(groupOf("lapsed"))).all().get();
        try (KafkaRun run = new KafkaRun(command)) {
            run.send(trade(2, "A"), "debris");
            run.awaitErr("line 2");
            run.stop().results();
        }

        feed(command, "lapsed", 4, trades(3, 5, "A"));

        assertThat(broker.awaitValues("lapsed", 4)).isEqualTo(bars(0, 4, "A"));
    }

    @Test
    void aNewResultIsNotTakenForAnEqualOneFromJustBeforeTheCheckpoint() throws Exception {
        String command =
                "sql SELECT/**/symbol/**/FROM/**/t t=- --columns time,symbol,price,size --format csv --sync --dir "
                        + run() + " --out "
                        + broker.create("restamped", 1, Map.of("message.timestamp.type", "LogAppendTime"));
        feed(command, "restamped", 1, trade(0, "A"));
        broker.admin.deleteConsumerGroups(List.of(groupOf("restamped"))).all().get();
        feed(command, "restamped", 2, trade(1, "A"));
    }

    @Test
    void theProvisionalEndOfARestoredDirectoryDoesNotFollowLaterResults() throws Exception {
        String command = writing("-", broker.create("overtaken", 1));
        feed(command, "overtaken", 1, trades(0, 2, "A"));
        backUp();
        feed(command, "overtaken", 4, trades(2, 5, "A"));
        restore();
        Outcome.fed(lines(trade(2, "A")), command).results();
        feed(command, "overtaken", 5, trades(3, 6, "A"));
        assertThat(broker.awaitValues("overtaken", 5)).isEqualTo(bars(0, 5, "A"));
    }

    @Test
    void aLedgerOfVersion1OpensAndLearnsItsTopic() throws Exception {
        String command = writing("-", broker.create("aged", 1));
        feed(command, "aged", 3, trades(0, 4, "A"));

        putBackOldLedger();
        feed(command, "aged", 4, trade(4, "A"));
        assertThat(broker.awaitValues("aged", 4)).isEqualTo(bars(0, 4, "A"));

        broker.remake("aged");
        assertThat(refused(command, trade(5, "A")).err()).contains(REMADE);
        putBackOldLedger();
        assertThat(refused(command, trade(5, "A")).err()).contains(REMADE);
    }

    /** The first release wrote it, after three results. */
    private void putBackOldLedger() throws IOException {
        try (InputStream old = KafkaResumeTest.class.getResourceAsStream("kafka-ledger-1.out")) {
            Files.copy(old, run().resolve("kafka/aged.out"), StandardCopyOption.REPLACE_EXISTING);
        }
    }
}
