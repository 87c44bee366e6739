package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptTailer;
import net.openhft.chronicle.wire.DocumentContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Commands that write and read Chronicle queues, beside a stock tailer. */
class ChronicleTest {
    @TempDir
    Path dir;

    static {
        System.setProperty("chronicle.analytics.disable", "true");
    }

    private String queue(String name) {
        return "chronicle://" + dir.resolve(name);
    }

    private static List<String> readOn(ExcerptTailer tailer) {
        List<String> documents = new ArrayList<>();
        while (true) {
            try (DocumentContext document = tailer.readingDocument()) {
                if (!document.isPresent()) {
                    return documents;
                }
                documents.add(document.wire()
                        .readAllAsMap(String.class, Object.class, new LinkedHashMap<>())
                        .toString());
            }
        }
    }

    private List<String> documents(String name) {
        try (ChronicleQueue queue = ChronicleQueue.singleBuilder(dir.resolve(name))
                        .readOnly(true)
                        .build();
                ExcerptTailer tailer = queue.createTailer()) {
            return readOn(tailer);
        }
    }

    @Test
    void aTailerSeesEachResultOnceThoughTheJobIsKilled() throws IOException {
        Path trades = dir.resolve("trades.csv");
        Outcome.of("generate --symbols 50 --rate 10 --rows 60000 --out", trades).results();
        String bars = "bars --every 10s --out-of-order 1s";
        Outcome.of(bars, trades, "--out", queue("undisturbed")).results();
        List<String> expected = documents("undisturbed");

        Object[] command = {bars, trades, "--checkpoint-every 100ms --out", queue("bars"), "--dir", dir.resolve("run")};
        List<String> seen = new ArrayList<>();
        try (ChronicleQueue queue =
                        ChronicleQueue.singleBuilder(dir.resolve("bars")).build();
                ExcerptTailer tailer = queue.createTailer()) {
            try (Child child = Child.start(Child.FLAGS, dir.resolve("stderr"), command)) {
                child.await(() -> queue.lastIndex() >= 0
                        && queue.rollCycle().toSequenceNumber(queue.lastIndex()) > expected.size() / 4);
                assertThat(child.kill()).as(child.err()).isEqualTo(137);
            }
            seen.addAll(readOn(tailer));
            assertThat(seen.size()).isBetween(1, expected.size() - 1);
            Outcome.of(command).results();
            seen.addAll(readOn(tailer));
        }
        assertThat(seen).isEqualTo(expected);
    }

    @Test
    void oneJobsOutputIsAnothersInput() throws IOException {
        Files.copy(Outcome.EXAMPLE, dir.resolve("trades.csv"));
        Path job = Files.writeString(dir.resolve("job.yaml"), """
                sources:
                  trades:
                    from: trades.csv
                queries:
                  copy:
                    sql: SELECT * FROM trades
                    to: chronicle://trades
                """);
        Outcome.of("run", job).results();
        assertThat(Outcome.of("bars --every 1m", queue("trades?until=end"), "--dir", dir.resolve("run"))
                        .results())
                .isEqualTo(Outcome.of("bars --every 1m", Outcome.EXAMPLE).results());

        assertThat(Outcome.of("run", job).err()).contains("documents that this run did not write", "?append");
        assertThat(Outcome.of("bars --every 1m", queue("trades"), "--out", queue("trades"))
                        .err())
                .contains("must stay as it is");
        assertThat(Outcome.of("bars --every 1m", queue("trades"), "--format csv --out", queue("bars"))
                        .err())
                .contains("Leave out --format");
        assertThat(Outcome.of("bars --every 1m", queue("none")).err()).contains("no Chronicle queue");
    }

    @Test
    void aPipesLastWindowIsProvisionalAndALostQueueIsWrittenAnewByAReplay() throws IOException {
        Object[] command = {"bars - --every 1m --out-of-order 0s --out", queue("bars"), "--dir", dir.resolve("run")};
        String header = "time,symbol,price,size\n";
        Outcome.fed(header + "2024-01-02T09:30:59Z,A,1,1\n2024-01-02T09:31:00.5Z,A,2,1\n", command)
                .results();
        List<String> before = documents("bars");
        assertThat(before).hasSize(2);
        assertThat(before.get(0)).doesNotContain("_provisional");
        assertThat(before.get(1)).endsWith("_provisional=true}");

        Files.move(dir.resolve("bars"), dir.resolve("moved"));
        String more = header
                + "2024-01-02T09:31:59Z,A,3,1\n2024-01-02T09:32:00.5Z,A,4,1\n2024-01-02T09:32:00.7Z,A,4,1\n2024-01-02T09:32:01Z,A,5,1\n";
        assertThat(Outcome.fed(more, command).err()).contains("lacks the results so far", "replay");
        Outcome.of("replay", dir.resolve("run"), "--out", queue("bars")).results();
        Outcome.fed(more, command).results();
        List<String> settled = documents("bars").stream()
                .filter(bar -> !bar.contains("_provisional"))
                .toList();
        assertThat(settled).hasSize(2).startsWith(before.get(0));
        assertThat(settled.get(1)).contains("open=2", "close=3");
    }
}
