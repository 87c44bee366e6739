package io.millrace.connectors.internal.kafka;

import static io.millrace.diagnostic.Diagnostic.Kind.OUTPUT_DISTURBED;

import io.millrace.connectors.internal.sink.TopicPosition;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * The values that a topic has been given since a checkpoint, against which a run checks the results that it would skip. Their order is
 * not kept, since partitions have none between them, and other writers may share the topic. Each takes 12 bytes.
 */
final class WrittenResults {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final int PATIENCE_POLLS = 100;

    /** How far a broker's clock may be behind this machine's. */
    private static final long SKEW_MILLIS = TimeUnit.MINUTES.toMillis(1);

    private final long[] sortedHashes;

    /** At the first place of each hash, how many of its records have been taken. */
    private final int[] taken;

    private WrittenResults(long[] sortedHashes) {
        this.sortedHashes = sortedHashes;
        taken = new int[sortedHashes.length];
    }

    /** Whether the topic still has every record since then, and they can be found without reading all of it. */
    static boolean areComplete(OutputTopic topic, TopicPosition since) throws IOException {
        if (topic.policy.compacts() || topic.policy.restamps() || since.sinceMillis() == TopicPosition.UNKNOWN) {
            return false;
        }
        List<Long> firsts = topic.watch.firstsSince(topic.info, since.sinceMillis());
        List<Long> starts = topic.watch.starts(topic.info);
        List<Long> ends = topic.watch.logEnds(topic.info);
        for (int partition = 0; partition < starts.size(); partition++) {
            long first = firsts.get(partition) < 0 ? ends.get(partition) : firsts.get(partition);
            // Only an older record that is still there shows that retention has stopped short of these.
            if (starts.get(partition) > 0 && starts.get(partition) >= first) {
                return false;
            }
        }
        return true;
    }

    /** Reads the values that may be results of the run after its checkpoint, which has this position and so many results. */
    static WrittenResults read(OutputTopic topic, TopicPosition since, ResultTag tag, long checkpointed)
            throws IOException {
        long millis = Math.max(0, since.sinceMillis() - (topic.policy.restamps() ? SKEW_MILLIS : 0));
        List<Long> firsts = topic.watch.firstsSince(topic.info, millis);
        List<Long> ends = topic.watch.logEnds(topic.info);
        Map<TopicPartition, Long> unread = new HashMap<>();
        for (int partition = 0; partition < firsts.size(); partition++) {
            if (firsts.get(partition) >= 0) {
                unread.put(new TopicPartition(topic.address.name(), partition), ends.get(partition));
            }
        }
        LongStream.Builder hashes = LongStream.builder();
        TopicMonitor monitor = new TopicMonitor(topic.watch);
        KafkaConsumer<byte[], byte[]> consumer = topic.clients.consumer(null);
        try {
            consumer.assign(Set.copyOf(unread.keySet()));
            unread.keySet().forEach(partition -> consumer.seek(partition, firsts.get(partition.partition())));
            int emptyPolls = 0;
            while (!unread.isEmpty()) {
                monitor.news();
                ConsumerRecords<byte[], byte[]> fetched = consumer.poll(POLL);
                if (fetched.isEmpty() && ++emptyPolls == PATIENCE_POLLS) {
                    topic.address.report(
                            OUTPUT_DISTURBED,
                            "The run must read " + topic.address
                                    + " to its end, to see which results it has. It waits for any open transaction there to be committed or aborted.");
                }
                for (ConsumerRecord<byte[], byte[]> record : fetched) {
                    if (record.value() != null && tag.mayFollow(checkpointed, record)) {
                        hashes.add(hash(record.value()));
                    }
                }
                unread.entrySet().removeIf(end -> consumer.position(end.getKey()) >= end.getValue());
            }
        } catch (KafkaException e) {
            throw topic.clients.explain(e);
        } finally {
            Clients.close(consumer);
        }
        long[] sorted = hashes.build().toArray();
        Arrays.sort(sorted);
        return new WrittenResults(sorted);
    }

    /** Hashes are even, so a binary search for the odd number below one finds where its first copy is. */
    private static long hash(byte[] value) {
        return UUID.nameUUIDFromBytes(value).getLeastSignificantBits() << 1;
    }

    /** Whether a record that no earlier call has taken has this value. */
    boolean take(byte[] value) {
        long hash = hash(value);
        int first = -Arrays.binarySearch(sortedHashes, hash - 1) - 1;
        int next = first < taken.length ? first + taken[first] : first;
        if (next == taken.length || sortedHashes[next] != hash) {
            return false;
        }
        taken[first]++;
        return true;
    }
}
