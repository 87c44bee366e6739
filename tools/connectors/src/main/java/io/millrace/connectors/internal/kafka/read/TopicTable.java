package io.millrace.connectors.internal.kafka.read;

import io.millrace.Engine;
import io.millrace.Source;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.internal.kafka.Clients;
import io.millrace.connectors.internal.kafka.NoAnswerException;
import io.millrace.connectors.internal.kafka.Outage;
import io.millrace.connectors.internal.kafka.TopicMonitor;
import io.millrace.connectors.internal.kafka.TopicWatch;
import io.millrace.connectors.internal.kafka.TopicWatch.TopicInfo;
import io.millrace.connectors.internal.kafka.read.KafkaPosition.Span;
import io.millrace.connectors.internal.layout.ColumnHints;
import io.millrace.connectors.internal.pump.MultiLaneInput;
import io.millrace.connectors.internal.pump.PreparedInput;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.stream.Waiting;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.connectors.internal.table.ReadSettings;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** A Kafka topic, whose format is found from the first records of each partition. A {@link TopicFeed} reads it. */
public final class TopicTable implements InputTable, MultiLaneInput {
    static final Duration POLL = Duration.ofMillis(100);

    private static final int SAMPLED_RECORDS = 2048;
    private static final int SAMPLED_BYTES = 8 << 20;

    final TopicWatch watch;
    final TopicInfo topicInfo;
    final KafkaConsumer<byte[], byte[]> consumer;

    private final TopicSource input;
    private final List<ConsumerRecord<byte[], byte[]>> sample = new ArrayList<>();
    private final List<Span> spans = new ArrayList<>();

    private final AtomicLong readBytes = new AtomicLong();
    private final ColumnHints hints;
    private final ValueFormat format;
    private List<Long> logEnds = List.of();
    private boolean warnedOfTransaction;
    private boolean closed;

    private TopicTable(
            TopicSource input, ReadSettings settings, TopicWatch watch, KafkaConsumer<byte[], byte[]> consumer)
            throws IOException {
        this.input = input;

        this.watch = watch;
        this.consumer = consumer;
        topicInfo = input.untilEnd() ? sampleUpToEnd() : awaitSample();
        hints = new ColumnHints(input, settings);
        format =
                ValueFormat.of(input, sample.stream().map(ConsumerRecord::value).toList(), hints);
    }

    /** Without {@code until=end}, it waits for the topic's first value. */
    public static InputTable open(TopicSource input, ReadSettings settings) throws IOException {

        TopicWatch watch = new TopicWatch(input.topic());
        KafkaConsumer<byte[], byte[]> consumer = null;
        try {
            consumer = watch.clients.consumer(null);
            return new TopicTable(input, settings, watch, consumer);
        } catch (IOException | RuntimeException e) {
            watch.close();
            if (consumer != null) {
                Clients.close(consumer);
            }
            if (e instanceof KafkaException) {
                throw watch.clients.explain(e);
            }
            throw e;
        }
    }

    static void requireFewEnough(InputSource input, int partitions) {
        if (partitions > KafkaPosition.MAX_PARTITIONS) {
            throw new InputException(
                    "{} has {} partitions, and the limit is {}. Read a topic with fewer.",
                    input.name(),
                    partitions,
                    KafkaPosition.MAX_PARTITIONS);
        }
    }

    private static boolean pause() {
        LockSupport.parkNanos(POLL.toNanos());
        return !Thread.currentThread().isInterrupted();
    }

    /**
     * Samples a topic that is read up to its present end. If all its records lie behind open transactions, it waits for one.
     */
    private TopicInfo sampleUpToEnd() throws IOException {
        TopicInfo found = findSpans();
        for (List<Long> stable = takeSample(found); sample.isEmpty(); stable = takeSample(found)) {
            List<Long> decided = stable;
            OptionalInt undecided = IntStream.range(0, found.partitions())
                    .filter(partition ->
                            decided.get(partition) < span(partition).end())
                    .findFirst();
            if (undecided.isEmpty() || !pause()) {
                break;
            }
            warnOfTransaction(undecided.getAsInt());
        }
        return found;
    }

    /** Waits for the topic's first record, and through any outage once the brokers have answered. */
    private TopicInfo awaitSample() throws IOException {
        TopicInfo found = findSpans();
        takeSample(found);
        Outage outage = new Outage(input.topic(), () -> true);
        long began = System.nanoTime();
        while (sample.isEmpty() && pause()) {
            try {
                found = findSpans();
                List<Long> stableEnds = takeSample(found);
                outage.end();
                if (sample.isEmpty() && System.nanoTime() - began > TopicFeed.TRANSACTION_PATIENCE.toNanos()) {
                    IntStream.range(0, stableEnds.size())
                            .filter(partition -> stableEnds.get(partition) < logEnd(partition))
                            .forEach(this::warnOfTransaction);
                }
            } catch (NoAnswerException e) {
                sample.clear();
                outage.sitOut(e);
            }
        }
        return found;
    }

    /** Says, once in a run, what it is waiting for. */
    void warnOfTransaction(int partition) {
        if (!warnedOfTransaction) {
            warnedOfTransaction = true;
            input.topic()
                    .report(
                            Diagnostic.Kind.INPUT_STALLED,
                            "Partition " + partition + " of " + input.name()
                                    + " has records behind an open transaction."
                                    + " The run waits until that is committed or aborted.");
        }
    }

    /** Notes where each partition starts and ends. */
    private TopicInfo findSpans() throws IOException {
        TopicInfo found = watch.info();
        requireFewEnough(input, found.partitions());
        List<Long> starts = watch.starts(found);
        logEnds = watch.logEnds(found);
        spans.clear();
        for (int partition = 0; partition < found.partitions(); partition++) {
            spans.add(new Span(starts.get(partition), input.untilEnd() ? logEnd(partition) : KafkaPosition.NO_END));
        }
        return found;
    }

    /** Takes a like share of values from each partition, and returns the offsets up to which it could. */
    private List<Long> takeSample(TopicInfo found) throws IOException {
        List<Long> ends = new ArrayList<>(watch.stableEnds(found));
        Map<TopicPartition, Integer> wanted = new HashMap<>();
        for (int partition = 0; partition < found.partitions(); partition++) {
            ends.set(partition, Math.min(ends.get(partition), span(partition).end()));
            if (span(partition).next() < ends.get(partition)) {
                wanted.put(partition(partition), SAMPLED_RECORDS / found.partitions());
            }
        }
        TopicMonitor monitor = new TopicMonitor(watch);
        consumer.unsubscribe();
        consumer.assign(Set.copyOf(wanted.keySet()));
        wanted.keySet()
                .forEach(partition ->
                        consumer.seek(partition, span(partition.partition()).next()));
        long bytes = 0;
        while (!wanted.isEmpty() && bytes < SAMPLED_BYTES) {
            monitor.news();
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
                TopicPartition partition = new TopicPartition(record.topic(), record.partition());
                if (record.value() != null
                        && record.offset() < ends.get(record.partition())
                        && wanted.merge(partition, -1, Integer::sum) >= 0) {
                    sample.add(record);
                    bytes += record.value().length;
                }
            }
            List<TopicPartition> done = wanted.keySet().stream()
                    .filter(partition -> wanted.getOrDefault(partition, 0) <= 0
                            || consumer.position(partition) >= ends.get(partition.partition()))
                    .toList();
            consumer.pause(done);
            done.forEach(wanted::remove);
        }
        consumer.unsubscribe();
        sample.sort(Comparator.comparingInt(ConsumerRecord::partition));
        return ends;
    }

    @Override
    public Feed openLanes(Engine engine, Source source, PreparedInput prepared) {
        return new TopicFeed(engine, source, this, prepared);
    }

    /** What a new run is to read of a partition. */
    Span span(int partition) {
        return spans.get(partition);
    }

    /** Where a partition's log ended when the topic was opened. */
    long logEnd(int partition) {
        return logEnds.get(partition);
    }

    TopicPartition partition(int number) {
        return new TopicPartition(input.topic().name(), number);
    }

    ValueRecords newRecords() {
        return new ValueRecords(format);
    }

    @Override
    public TopicSource input() {
        return input;
    }

    @Override
    public List<String> columns() {
        return format.lines().columns();
    }

    @Override
    public List<Message> notes() {
        return hints.notes();
    }

    @Override
    public AtomicLong readBytes() {
        return readBytes;
    }

    @Override
    public Records preview() {
        return newRecords().over(sample);
    }

    @Override
    public Records read(Waiting waiting) {
        throw new IllegalStateException("A topic is read by partition.");
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            watch.close();
            Clients.close(consumer);
        }
    }
}
