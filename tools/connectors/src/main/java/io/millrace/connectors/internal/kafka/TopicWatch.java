package io.millrace.connectors.internal.kafka;

import io.millrace.diagnostic.Diagnostic;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeConfigsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;

/** Asks the brokers about a topic, without creating it. It has connections of its own, and any thread may use it. */
public final class TopicWatch implements AutoCloseable {
    public final Clients clients;

    private final Admin admin;
    private final KafkaTopic topic;
    private final int patienceMillis;

    /** A topic's identity, which is new when it is deleted and made again, and its number of partitions. */
    public record TopicInfo(UUID id, int partitions) {}

    /**
     * How a topic treats its records.
     *
     * @param restamps whether the broker puts its own time on them
     */
    public record Policy(boolean compacts, boolean restamps) {}

    public TopicWatch(KafkaTopic topic) throws IOException {
        this.topic = topic;
        clients = new Clients(topic);
        patienceMillis = (int) clients.patience.toMillis();
        admin = clients.admin();
    }

    public TopicInfo info() throws IOException {
        return await(describe());
    }

    /** For each partition, the first offset that the broker still has. */
    public List<Long> starts(TopicInfo info) throws IOException {
        return await(offsets(info, OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED));
    }

    /** For each partition, the offset after its last record, whether or not that is committed. */
    public List<Long> logEnds(TopicInfo info) throws IOException {
        return await(askLogEnds(info));
    }

    /** For each partition, the offset before which every transaction has been decided. */
    public List<Long> stableEnds(TopicInfo info) throws IOException {
        return await(offsets(info, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED));
    }

    /** For each partition, the first offset with a timestamp at or after this time, or -1. */
    List<Long> firstsSince(TopicInfo info, long epochMillis) throws IOException {
        return await(offsets(info, OffsetSpec.forTimestamp(epochMillis), IsolationLevel.READ_UNCOMMITTED));
    }

    /** If the brokers will not tell, it warns, and gives the policy under which no result can be lost. */
    Policy policy() throws IOException {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic.name());
        return await(admin.describeConfigs(List.of(resource), new DescribeConfigsOptions().timeoutMs(patienceMillis))
                .all()
                .toCompletionStage()
                .thenApply(found -> policyOf(Objects.requireNonNull(found.get(resource))))
                .exceptionallyCompose(fault -> fault.getCause() instanceof AuthorizationException
                        ? CompletableFuture.completedStage(unknownPolicy())
                        : CompletableFuture.failedStage(fault))
                .toCompletableFuture());
    }

    private static Policy policyOf(Config config) {
        return new Policy(
                has(config, TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT),
                has(config, TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, "LogAppendTime"));
    }

    private static boolean has(Config config, String name, String word) {
        ConfigEntry entry = config.get(name);
        return entry != null && String.valueOf(entry.value()).contains(word);
    }

    private Policy unknownPolicy() {
        topic.report(
                Diagnostic.Kind.DOUBTFUL_SETTING,
                "The broker does not let this user see whether " + topic + " is compacted, so records"
                        + " are keyed as if it were. Have DescribeConfigs granted on the topic.");
        return new Policy(true, true);
    }

    CompletableFuture<TopicInfo> describe() {
        return admin.describeTopics(List.of(topic.name()), new DescribeTopicsOptions().timeoutMs(patienceMillis))
                .allTopicNames()
                .toCompletionStage()
                .thenApply(found -> infoOf(Objects.requireNonNull(found.get(topic.name()))))
                .toCompletableFuture();
    }

    private static TopicInfo infoOf(TopicDescription found) {
        UUID id = new UUID(
                found.topicId().getMostSignificantBits(), found.topicId().getLeastSignificantBits());
        return new TopicInfo(id, found.partitions().size());
    }

    CompletableFuture<List<Long>> askLogEnds(TopicInfo info) {
        return offsets(info, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
    }

    private CompletableFuture<List<Long>> offsets(TopicInfo info, OffsetSpec which, IsolationLevel level) {
        List<TopicPartition> partitions = IntStream.range(0, info.partitions())
                .mapToObj(partition -> new TopicPartition(topic.name(), partition))
                .toList();
        return admin.listOffsets(
                        partitions.stream().collect(Collectors.toMap(partition -> partition, partition -> which)),
                        new ListOffsetsOptions(level).timeoutMs(patienceMillis))
                .all()
                .toCompletionStage()
                .thenApply(found -> partitions.stream()
                        .map(found::get)
                        .map(ListOffsetsResultInfo::offset)
                        .toList())
                .toCompletableFuture();
    }

    private <T> T await(Future<T> answer) throws IOException {
        return await(answer, clients.patience);
    }

    <T> T await(Future<T> answer, Duration patience) throws IOException {
        try {
            return answer.get(patience.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException | TimeoutException e) {
            throw clients.explain(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("the wait for the broker was interrupted", e);
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
