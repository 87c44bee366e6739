package io.millrace.cli;

import static io.millrace.cli.KafkaRun.BARS;
import static io.millrace.cli.KafkaRun.bar;
import static io.millrace.cli.KafkaRun.bars;
import static io.millrace.cli.KafkaRun.trade;
import static io.millrace.cli.KafkaRun.trades;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.DynamicTest;

/** What a run waits for, and what it does not. These cases mostly pass time, so they run beside each other and {@link KafkaTest}. */
final class KafkaWaits {
    private static final String OPEN_TRANSACTION = "has records behind an open transaction";
    private static final String AWAY = "No broker answers";
    private static final String BACK = "answer again";

    private final Broker broker;
    private final Path dir;

    KafkaWaits(Broker broker, Path dir) {
        this.broker = broker;
        this.dir = dir;
    }

    private interface Case {
        void run() throws Exception;
    }

    private static DynamicTest started(String name, Case body) {
        FutureTask<Void> task = new FutureTask<>(() -> {
            body.run();
            return null;
        });
        new Thread(task, name).start();
        return DynamicTest.dynamicTest(name, task::get);
    }

    /** Starts all cases, and returns a test for each that waits for its outcome. */
    List<DynamicTest> start() {
        return List.of(
                started("an empty partition holds no other back", this::emptyPartition),
                started("a partition whose records give no rows holds no other back", this::barrenPartition),
                started("an added partition holds no other back", this::addedPartition),
                started("a partition that has had a row is waited for, also after a restart", this::quietPartition),
                started("with --idle, a partition whose last row is old holds no other back", this::idlePartition),
                started("with --idle, the rows of a long transaction are not late", this::longTransaction),
                started("an idle partition is waited for once it has an open transaction", this::wokenPartition),
                started("until=end waits for a transaction, and says so", () -> transactionAtEnd(1)),
                started("until=end waits for a transaction that has all rows", () -> transactionAtEnd(0)),
                started("runs with a directory sit out a restart of the broker", this::brokerRestart));
    }

    private void emptyPartition() throws Exception {
        try (KafkaRun run = new KafkaRun("bars", broker.create("half-empty", 2), BARS)) {
            broker.send("half-empty", 0, trades(0, 3, "A"));
            run.awaitOut(bar(1, "A"));

            assertThat(run.stop().results().lines().skip(1)).isEqualTo(bars(0, 2, "A"));
        }
    }

    private void barrenPartition() throws Exception {
        String in = broker.create("barren", 2);
        broker.send("barren", 0, trades(0, 3, "A"));
        ScheduledExecutorService sender = Executors.newSingleThreadScheduledExecutor();
        try (KafkaProducer<String, String> producer = broker.producer(Map.of());
                KafkaRun run = new KafkaRun("bars", in, BARS)) {
            Future<?> sending = sender.scheduleAtFixedRate(
                    () -> {
                        var unused = producer.send(new ProducerRecord<>("barren", 1, null, "debris"));
                    },
                    2000,
                    10,
                    TimeUnit.MILLISECONDS);
            run.awaitOut(bar(1, "A"));

            assertThat(sending).isNotDone();
            assertThat(run.stop().out().lines().skip(1)).isEqualTo(bars(0, 2, "A"));
        } finally {
            sender.shutdownNow();
        }
    }

    private void addedPartition() throws Exception {
        try (KafkaRun run = new KafkaRun("bars", broker.create("growing", 1), BARS)) {
            broker.send("growing", 0, trades(0, 2, "A"));
            run.awaitOut(bar(0, "A"));
            broker.admin
                    .createPartitions(Map.of("growing", NewPartitions.increaseTo(2)))
                    .all()
                    .get();
            // What is unreadable is no row, and shows that the partition has been found.
            try (KafkaProducer<String, String> producer = broker.producer(Map.of())) {
                producer.send(new ProducerRecord<>("growing", 1, null, "debris"))
                        .get();
            }
            run.awaitErr("partition 1 offset 0");
            broker.send("growing", 0, trades(2, 4, "A"));
            run.awaitOut(bar(2, "A"));

            assertThat(run.stop().results().lines().skip(1)).isEqualTo(bars(0, 3, "A"));
        }
    }

    private void quietPartition() throws Exception {
        String command = "bars " + broker.create("thin", 2) + " " + BARS + " --dir " + dir.resolve("thin");
        broker.send("thin", 0, trades(0, 6, "A"));
        broker.send("thin", 1, trade(1, "B"));
        try (KafkaRun run = new KafkaRun(command)) {
            run.awaitOut(bar(0, "A"));
            run.stop().results();
        }
        try (KafkaRun run = new KafkaRun(command)) {
            run.awaitErr("Partition 1 of", "has been quiet");
            broker.send("thin", 1, trades(2, 4, "B"));
            run.awaitOut(bar(2, "B"));

            assertThat(run.stop().err()).contains(" 0 late");
        }
    }

    private void idlePartition() throws Exception {
        String in = broker.create("stale", 2);
        broker.send("stale", 0, trades(3600, 3602, "A"));
        broker.send("stale", 1, trade(0, "B"));
        try (KafkaRun run = new KafkaRun("bars", in, BARS, "--idle 300ms")) {
            run.awaitOut(bar(3601, "A"));

            assertThat(run.stop().results().lines().skip(1))
                    .containsExactly(bar(0, "B"), bar(3600, "A"), bar(3601, "A"));
        }
    }

    private void longTransaction() throws Exception {
        String in = broker.create("slow", 1);
        broker.send("slow", 0, trade(0, "A"));
        try (KafkaProducer<String, String> producer = broker.begin("slow", 0, trades(1, 21, "A"));
                KafkaRun run = new KafkaRun("bars", in, BARS, "--idle 2s")) {
            run.awaitErr(OPEN_TRANSACTION);
            producer.commitTransaction();
            run.awaitOut(bar(20, "A"));

            assertThat(run.stop().results().lines().skip(1)).isEqualTo(bars(0, 21, "A"));
        }
    }

    private void wokenPartition() throws Exception {
        String in = broker.create("woken", 2);
        broker.send("woken", 0, trade(0, "A"));
        broker.send("woken", 1, trade(0, "B"));
        try (KafkaRun run = new KafkaRun("bars", in, BARS, "--idle 300ms")) {
            run.awaitOut(bar(0, "B"));
            try (KafkaProducer<String, String> producer = broker.begin("woken", 1, trades(600, 604, "B"))) {
                run.awaitErr(OPEN_TRANSACTION);
                broker.send("woken", 0, trades(900, 905, "A"));
                broker.send("woken", 0, "debris");
                run.awaitErr("partition 0 offset 6");
                producer.commitTransaction();
            }
            run.awaitOut(bar(904, "A"));

            assertThat(run.stop().results().lines()).containsAll(bars(600, 604, "B"));
        }
    }

    private void transactionAtEnd(int committedRows) throws Exception {
        String topic = "undecided-" + committedRows;
        String in = broker.create(topic, 1) + "?until=end";
        broker.send(topic, 0, trades(0, committedRows, "A"));
        try (KafkaProducer<String, String> producer = broker.begin(topic, 0, trades(committedRows, 50, "A"))) {
            broker.send(topic, 0, trades(50, 101, "A"));
            try (KafkaRun run = new KafkaRun("bars", in, BARS)) {
                run.awaitErr("Partition 0 of", OPEN_TRANSACTION);
                broker.send(topic, 0, trade(101, "AFTER"));
                producer.commitTransaction();

                assertThat(run.awaitEnd().results().lines().skip(1)).isEqualTo(bars(0, 101, "A"));
            }
        }
    }

    private void brokerRestart() throws Exception {
        Path home = Files.createDirectory(dir.resolve("broker"));
        String brief = BARS + " --kafka-config "
                + Files.writeString(dir.resolve("brief"), "default.api.timeout.ms=4000\nreconnect.backoff.max.ms=200");
        try (Broker own = new Broker(home, "broker.session.timeout.ms=4000", "broker.heartbeat.interval.ms=300")) {
            String in = own.create("in", 1);
            String out = own.create("out", 1);
            String syncOut = own.create("sync-out", 1);
            String lossy = own.create("lossy", 1);
            own.send("in", 0, trades(0, 2, "A"));
            own.send("lossy", 0, trades(0, 2, "A"));
            String readsLossy = "bars " + lossy + " " + brief + " --dir " + dir.resolve("lossy");
            try (KafkaRun run = new KafkaRun(readsLossy)) {
                run.awaitOut(bar(0, "A"));
                run.stop().results();
            }
            String writes = "bars - " + brief + " --checkpoint-every 100ms --out";
            try (KafkaRun early = new KafkaRun("bars", own.create("empty", 1), brief);
                    KafkaRun reader = new KafkaRun("bars", in, brief, "--dir", dir.resolve("reader"));
                    KafkaRun withoutDirectory = new KafkaRun("bars", in, brief);
                    KafkaRun writer = new KafkaRun(writes, out, "--dir", dir.resolve("writer"));
                    KafkaRun stopped = new KafkaRun(writes, syncOut, "--sync --dir", dir.resolve("stopped"))) {
                writer.send(trades(0, 2, "A"));
                stopped.send(trades(0, 2, "A"));
                reader.awaitOut(bar(0, "A"));
                withoutDirectory.awaitOut(bar(0, "A"));
                assertThat(own.awaitValues("out", 1)).as(writer.err()).hasSize(1);
                assertThat(own.awaitValues("sync-out", 1)).as(stopped.err()).hasSize(1);

                own.stop();
                writer.send(trades(2, 4, "A"));
                stopped.send(trades(2, 4, "A"));
                Stream.of(early, reader, writer, stopped).forEach(run -> run.awaitErr(AWAY));
                assertThat(withoutDirectory.awaitEnd().err()).contains("Cannot read", "no broker has answered");
                assertThat(stopped.stop().err()).contains("Cannot write", "no broker has answered");
                // The broker comes back without the log of one partition, as a replica that was behind would.
                Broker.delete(home.resolve("log/lossy-0"));
                own.start();

                own.send("in", 0, trades(2, 4, "A"));
                own.send("empty", 0, trades(0, 2, "A"));
                own.send("lossy", 0, trades(2, 9, "A"));
                try (KafkaRun resumed = new KafkaRun(writes, syncOut, "--sync --dir", dir.resolve("stopped"))) {
                    resumed.send(trade(4, "A"));
                    assertThat(Outcome.of(readsLossy).err())
                            .contains("has lost records of partition 0", "another --dir");
                    try (KafkaRun anew = new KafkaRun(readsLossy + "-anew")) {
                        anew.awaitOut(bar(7, "A"));
                    }
                    assertThat(own.awaitValues("sync-out", 4)).as(resumed.err()).isEqualTo(bars(0, 4, "A"));
                }
                early.awaitOut(bar(0, "A"));
                reader.awaitOut(bar(2, "A"));
                writer.awaitErr(BACK);
                assertThat(reader.stop().results().lines().skip(1)).isEqualTo(bars(0, 3, "A"));
                assertThat(reader.err()).contains(BACK);
                writer.stop().results();
                assertThat(own.awaitValues("out", 3)).isEqualTo(bars(0, 3, "A"));
            }
        }
    }
}
