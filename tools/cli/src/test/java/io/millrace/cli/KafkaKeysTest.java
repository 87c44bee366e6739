package io.millrace.cli;

import static io.millrace.cli.KafkaRun.lines;
import static io.millrace.cli.KafkaRun.trade;
import static io.millrace.cli.KafkaRun.trades;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Aggregates;
import io.millrace.Engine;
import io.millrace.EventTime;
import io.millrace.Flow;
import io.millrace.Pipeline;
import io.millrace.Source;
import io.millrace.Windows;
import io.millrace.connectors.RowOutput;
import io.millrace.row.Schema;
import java.io.IOException;
import java.nio.CharBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The keys of the records that a run writes. */
class KafkaKeysTest {
    private static final Map<String, String> COMPACTED = Map.of("cleanup.policy", "compact");
    private static final Map<String, String> PLAIN = Map.of();
    private static final String FIRST = "2024-01-02T09:00:00Z";
    private static final String SECOND = "2024-01-02T09:00:01Z";
    private static final String TRADES = lines(trade(0, "A"), trade(0, "A"), trade(0, "B"), trade(1, "A"));
    private static final String SECONDS = " FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' SECOND))"
            + " GROUP BY window_start, window_end, symbol";

    private static Broker broker;
    private static int topics;

    @TempDir
    Path dir;

    @BeforeAll
    static void startBroker() throws IOException {
        broker = Broker.shared();
    }

    /** What a command writes to a new topic of five partitions. */
    private static List<ConsumerRecord<String, String>> written(
            Map<String, String> policy, String rows, Object... words) throws Exception {
        String topic = "keys-" + ++topics;
        Object[] all = Stream.concat(Stream.of(words), Stream.of("--out", broker.create(topic, 5, policy)))
                .toArray();
        Outcome.fed("ts,symbol,price,size\n" + rows, all).results();
        return broker.committed(topic);
    }

    private static List<String> keysOf(Map<String, String> policy, String sql) throws Exception {
        // Unlike a string, this is not split at its spaces.
        return written(policy, TRADES, "sql", CharBuffer.wrap(sql), "t=-").stream()
                .map(ConsumerRecord::key)
                .toList();
    }

    @Test
    void theUpdatesOfAWindowAndRankShareAKeyThoughTheSymbolChanges() throws Exception {
        String rows = lines(trade(0, "A"), trade(1, "A"), trade(0, "B"), trade(0, "B"));

        assertThat(written(PLAIN, rows, "top - -n 1 --every 1s --out-of-order 0s --allowed-lateness 1m"))
                .filteredOn(record -> record.value().contains("\"window_start\":\"" + FIRST))
                .allSatisfy(record -> assertThat(record.key()).isEqualTo(FIRST + ",1"))
                .anySatisfy(record -> assertThat(record.value()).contains("\"A\""))
                .anySatisfy(record -> assertThat(record.value()).contains("\"B\"", "update"));
    }

    @Test
    void aCompactedTopicKeepsEveryBarAndEachSymbolInThePartitionThatItHasElsewhere() throws Exception {
        String rows = lines(trades(0, 10, "A")) + lines(trades(10, 20, "B"));
        List<ConsumerRecord<String, String>> plain = written(PLAIN, rows, "bars - --every 1s");
        List<ConsumerRecord<String, String>> compacted = written(COMPACTED, rows, "bars - --every 1s");

        assertThat(plain).extracting(ConsumerRecord::key).containsOnly("A", "B");
        assertThat(compacted)
                .extracting(ConsumerRecord::key)
                .hasSize(20)
                .doesNotHaveDuplicates()
                .contains("A," + FIRST);
        assertThat(compacted.stream()
                        .collect(groupingBy(ConsumerRecord::value, mapping(ConsumerRecord::partition, toSet()))))
                .isEqualTo(plain.stream()
                        .collect(groupingBy(ConsumerRecord::value, mapping(ConsumerRecord::partition, toSet()))));
    }

    @Test
    void barsThatBeginAtOneTimeKeepKeysOfTheirOwn() throws Exception {
        assertThat(written(COMPACTED, TRADES, "bars - --every-trades 1"))
                .extracting(ConsumerRecord::key)
                .hasSize(4)
                .doesNotHaveDuplicates();
    }

    @Test
    void sqlIsKeyedByItsGroupingUnderAnyName() throws Exception {
        String bars = "SELECT window_start AS at_time, symbol AS ticker, SUM(size) AS volume" + SECONDS;

        assertThat(keysOf(PLAIN, bars)).containsExactlyInAnyOrder("A", "A", "B");
        assertThat(keysOf(COMPACTED, bars)).containsExactlyInAnyOrder("A," + FIRST, "B," + FIRST, "A," + SECOND);
        assertThat(keysOf(PLAIN, "SELECT symbol AS ticker, price * 2 AS twice FROM t"))
                .containsOnly("A", "B");
        assertThat(keysOf(
                        PLAIN,
                        "SELECT *, ROW_NUMBER() OVER (PARTITION BY at_time ORDER BY volume DESC) AS place FROM (" + bars
                                + ") QUALIFY place <= 1"))
                .containsExactlyInAnyOrder(FIRST + ",1", SECOND + ",1");
    }

    @Test
    void resultsThatTheirColumnsDoNotTellApartAreAllKeptByCompaction() throws Exception {
        assertThat(keysOf(COMPACTED, "SELECT price FROM t"))
                .hasSize(4)
                .doesNotContainNull()
                .doesNotHaveDuplicates();
        assertThat(keysOf(COMPACTED, "SELECT window_start, COUNT(*) AS n" + SECONDS))
                .hasSize(3)
                .doesNotHaveDuplicates();
    }

    @Test
    void aTotalOfAllRowsHasOneKeyAndKeysOfSeveralColumnsCannotBeConfused() throws Exception {
        assertThat(keysOf(PLAIN, "SELECT COUNT(*) AS n FROM t")).containsOnly("");
        String key =
                "CASE symbol WHEN 'A' THEN 'x,y' ELSE 'x' END AS a, CASE symbol WHEN 'A' THEN 'z' ELSE 'y,z' END AS b";

        assertThat(keysOf(COMPACTED, "SELECT a, b, COUNT(*) AS n FROM (SELECT " + key + " FROM t) GROUP BY a, b"))
                .containsOnly("\"x,y\",z", "x,\"y,z\"");
    }

    @Test
    void aTopicWhoseSettingsAreHiddenIsTakenForCompactedUntilTheRightIsGranted() throws Exception {
        String out = broker.create("hidden", 1).replace(broker.open, broker.guarded);
        Path login = Files.writeString(
                dir.resolve("login"),
                lines(
                        "security.protocol=SASL_PLAINTEXT",
                        "sasl.mechanism=PLAIN",
                        "sasl.jaas.config=" + Broker.LOGIN + " username=\"desk\" password=\"" + Broker.PASSWORD
                                + "\";"));
        String command = "bars - " + KafkaRun.BARS + " --kafka-config " + login + " --out " + out;

        grant(AclOperation.WRITE);
        assertThat(Outcome.fed(lines(trade(0, "A")), command).err()).contains("DescribeConfigs");
        grant(AclOperation.DESCRIBE_CONFIGS);
        assertThat(Outcome.fed(lines(trade(1, "A")), command).err()).doesNotContain("Warning");

        assertThat(broker.committed("hidden")).extracting(ConsumerRecord::key).containsExactly("A," + FIRST, "A");
    }

    private static void grant(AclOperation right) throws Exception {
        AclBinding binding = new AclBinding(
                new ResourcePattern(ResourceType.TOPIC, "hidden", PatternType.LITERAL),
                new AccessControlEntry("User:desk", "*", right, AclPermissionType.ALLOW));
        broker.admin.createAcls(List.of(binding)).all().get();
        while (!broker.admin.describeAcls(AclBindingFilter.ANY).values().get().contains(binding)) {
            Thread.sleep(10);
        }
    }

    @Test
    void aProgramNamesItsKey() throws Exception {
        Schema schema = Schema.builder().timestamp("time").int64("desk").build();
        Pipeline pipeline = Pipeline.create();
        Source orders = pipeline.source("orders", schema, EventTime.of("time"));
        Flow counts = orders.keyBy("desk")
                .window(Windows.tumbling(Duration.ofSeconds(1)))
                .aggregate(Aggregates.count().as("n"));
        RowOutput out = RowOutput.topic(broker.create("desks", 1, COMPACTED), Map.of());
        counts.to("counts", out.key("desk").rows(counts.schema()));

        try (Engine engine = Engine.builder(pipeline).start()) {
            engine.writer(orders)
                    .set(schema.timestamp("time"), 0)
                    .set(schema.int64("desk"), 7)
                    .publish();
            engine.finish();
        }

        assertThat(broker.committed("desks")).extracting(ConsumerRecord::key).containsExactly("7,1970-01-01T00:00:00Z");
    }
}
