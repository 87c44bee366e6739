package io.millrace.connectors.internal.kafka.read;

import io.millrace.Engine;
import io.millrace.Lane;
import io.millrace.Source;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.internal.kafka.NoAnswerException;
import io.millrace.connectors.internal.kafka.Outage;
import io.millrace.connectors.internal.kafka.TopicMonitor;
import io.millrace.connectors.internal.kafka.read.KafkaPosition.Span;
import io.millrace.connectors.internal.pump.MultiLaneInput;
import io.millrace.connectors.internal.pump.PreparedInput;
import io.millrace.connectors.internal.stream.Waiting;
import io.millrace.diagnostic.Setting;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * Reads a topic into a lane for each partition, from the offsets that the journal has. Making one opens the lanes, and
 * then one thread runs it.
 */
final class TopicFeed implements MultiLaneInput.Feed {
    /** How far in event time a backlog is read ahead of another. All between the two is state that cannot close. */
    private static final long MAX_LEAD_NANOS = TimeUnit.MINUTES.toNanos(1);

    /** How long an open transaction may hold a partition up before that is said, on a live topic and under {@code until=end}. */
    static final Duration TRANSACTION_PATIENCE = Duration.ofSeconds(10);

    private static final Duration TRANSACTION_PATIENCE_AT_END = Duration.ofMillis(500);
    private static final long LISTEN_EVERY_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    /** All of a partition that is younger than the run. */
    private static final Span WHOLE_PARTITION = new Span(0, KafkaPosition.NO_END);

    private final Engine engine;
    private final Source source;
    private final String name;
    private final boolean untilEnd;
    private final PreparedInput input;
    private final TopicTable table;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final TopicMonitor monitor;
    private final Outage outage;

    private final ValueRecords records;

    private final List<PartitionFeed> feeds = new ArrayList<>();

    TopicFeed(Engine engine, Source source, TopicTable table, PreparedInput input) {
        this.engine = engine;
        this.source = source;
        this.input = input;
        name = table.name();
        untilEnd = table.input().untilEnd();
        this.table = table;
        consumer = table.consumer;
        monitor = new TopicMonitor(table.watch);
        boolean hasDirectory = engine.metrics().journalBytes().isPresent();
        outage = new Outage(table.input().topic(), () -> hasDirectory);
        engine.addHealthCheck(outage);

        records = table.newRecords();
        openLanes();
    }

    private void openLanes() {
        Map<Integer, Span> spans = new HashMap<>();
        int partitions = table.topicInfo.partitions();
        for (int partition = 0; partition < partitions; partition++) {
            KafkaPosition position =
                    lane(partition).position().map(KafkaPosition::read).orElse(null);
            if (position != null) {
                requireSameTopic(position.topicId());
                if (untilEnd == (position.own().end() == KafkaPosition.NO_END)) {
                    throw new InputException(
                            "{} was read {} ?until=end into this journal. Resume in the same way, or use another {}.",
                            name,
                            untilEnd ? "without" : "with",
                            Setting.DIR);
                }
                if (position.own().next() > table.logEnd(partition)) {
                    throw rewritten(table.partition(partition));
                }
                spans.put(partition, position.own());
                position.carried().forEach(spans::putIfAbsent);
                partitions = untilEnd ? position.partitions() : partitions;
            }
        }
        for (int partition = 0; partition < partitions; partition++) {
            add(spans.isEmpty() ? table.span(partition) : spans.getOrDefault(partition, WHOLE_PARTITION));
        }
    }

    private Lane lane(int partition) {
        return engine.lane(source, input.laneName() + "-partition-" + partition)
                .label("partition " + partition + " of " + name);
    }

    private void add(Span span) {
        int partition = feeds.size();
        feeds.add(new PartitionFeed(this, table.partition(partition), lane(partition), span));
    }

    private void requireSameTopic(UUID id) {
        if (!id.equals(table.topicInfo.id())) {
            throw new InputException(
                    "{} is not the topic that this run has been reading, but another of that name, in which its offsets mean nothing. Begin a new run, with another {}.",
                    name,
                    Setting.DIR);
        }
    }

    KafkaPosition positionOf(Span own, Optional<Integer> leaderEpoch, boolean hasHadRow) {
        Map<Integer, Span> carried = new TreeMap<>();
        for (PartitionFeed feed : feeds) {
            if (!feed.isJournaled()) {
                carried.put(feed.partition.partition(), feed.span());
            }
        }
        return new KafkaPosition(table.topicInfo.id(), feeds.size(), own, carried, leaderEpoch, hasHadRow);
    }

    @Override
    public boolean isEnded() {
        return feeds.stream().allMatch(PartitionFeed::isEnded);
    }

    @Override
    public void run(BooleanSupplier stopped, Waiting waiting) {
        try {
            assignFrom(0);
            BooleanSupplier goesOn = () -> !stopped.getAsBoolean() && !endWhatIsRead();
            while (goesOn.getAsBoolean()) {
                List<PartitionFeed> busy = busy();
                whileBusy(busy, 0, () -> {
                    do {
                        step();
                    } while (goesOn.getAsBoolean() && busy().equals(busy));
                });
            }
        } catch (LogTruncationException e) {
            throw rewritten(e.offsetOutOfRangePartitions().keySet().iterator().next());
        } catch (OffsetOutOfRangeException e) {
            throw gone(e.offsetOutOfRangePartitions().entrySet().iterator().next());
        } catch (KafkaException e) {
            throw InputException.reading(name, table.watch.clients.explain(e));
        }
    }

    /** The partitions that must not count as idle, since they have or may have rows waiting at the broker. */
    private List<PartitionFeed> busy() {
        boolean isUnknown = !monitor.isCurrent();
        return feeds.stream()
                .filter(feed -> isUnknown || (!feed.isTrickle() && (feed.hasBacklog() || canFetch(feed))))
                .toList();
    }

    private boolean canFetch(PartitionFeed feed) {
        return !feed.isRead() && consumer.currentLag(feed.partition).orElse(1) > 0;
    }

    /** After a gap, nothing is fetched until it is known that the topic is the same, and which partitions have a backlog. */
    private void step() {
        listen();
        if (monitor.isCurrent()) {
            pace();
            fetch();
        } else {
            feeds.forEach(PartitionFeed::expectRows);
            LockSupport.parkNanos(LISTEN_EVERY_NANOS);
        }
        // With no row to write, only this would tell of a failed engine.
        engine.failure().ifPresent(cause -> {
            throw cause;
        });
    }

    private void listen() {
        try {
            try {
                monitor.news().ifPresent(this::follow);
            } catch (NoAnswerException e) {
                outage.sitOut(e);
            }
        } catch (IOException e) {
            throw InputException.reading(name, e);
        }
    }

    private void assignFrom(int firstNew) {
        consumer.assign(feeds.stream().map(feed -> feed.partition).toList());
        for (PartitionFeed feed : feeds.subList(firstNew, feeds.size())) {
            consumer.seek(feed.partition, feed.position());
        }
    }

    private void follow(TopicMonitor.LogEnds report) {
        outage.end();
        requireSameTopic(report.info().id());
        int known = feeds.size();
        int partitions = report.info().partitions();
        if (partitions > known && !untilEnd) {
            TopicTable.requireFewEnough(table.input(), partitions);
            while (feeds.size() < partitions) {
                add(WHOLE_PARTITION);
            }
            assignFrom(known);
        }
        Duration patience = untilEnd ? TRANSACTION_PATIENCE_AT_END : TRANSACTION_PATIENCE;
        for (int partition = 0; partition < Math.min(partitions, feeds.size()); partition++) {
            PartitionFeed feed = feeds.get(partition);
            feed.noteLogEnd(report.logEnds().get(partition), report.heardNanos());
            if (feed.stuckFor(report.heardNanos()).compareTo(patience) > 0 && !canFetch(feed)) {
                table.warnOfTransaction(partition);
            }
        }
    }

    /**
     * Ends the partitions that are read, and returns whether all have ended. None ends before the end offsets are journaled, or a
     * restart would take new ones.
     */
    private boolean endWhatIsRead() {
        if (!untilEnd) {
            return false;
        }
        if (feeds.stream().anyMatch(PartitionFeed::isJournaled)
                || feeds.stream().allMatch(PartitionFeed::isRead)) {
            feeds.stream().filter(feed -> !feed.isEnded() && feed.isRead()).forEach(PartitionFeed::end);
        }
        return isEnded();
    }

    /** Holds back each backlog that is far ahead of another. */
    private void pace() {
        List<PartitionFeed> behind = new ArrayList<>();
        Set<TopicPartition> held = new HashSet<>();
        long leastTime = Long.MAX_VALUE;
        for (PartitionFeed feed : feeds) {
            if (feed.isRead()) {
                held.add(feed.partition);
            } else if (canFetch(feed)) {
                behind.add(feed);
                leastTime = Math.min(leastTime, feed.latestTime());
            }
        }
        for (PartitionFeed feed : behind) {
            if (Long.compareUnsigned(feed.latestTime() - leastTime, MAX_LEAD_NANOS) > 0) {
                held.add(feed.partition);
            }
        }
        consumer.resume(consumer.paused().stream()
                .filter(partition -> !held.contains(partition))
                .toList());
        consumer.pause(held);
    }

    private static void whileBusy(List<PartitionFeed> busy, int from, Runnable work) {
        if (from == busy.size()) {
            work.run();
        } else {
            busy.get(from).lane.whileBusy(() -> whileBusy(busy, from + 1, work));
        }
    }

    private void fetch() {
        ConsumerRecords<byte[], byte[]> fetched = consumer.poll(TopicTable.POLL);
        fetched.nextOffsets().forEach((partition, after) -> {
            PartitionFeed feed = feeds.get(partition.partition());
            table.readBytes().addAndGet(feed.copy(fetched.records(partition), after, records, input.copier()));
        });
    }

    private InputException rewritten(TopicPartition partition) {
        return new InputException(
                "The broker has lost records of partition {} of {} that this run has read, and other records may have their offsets now. To read the "
                        + "topic as it is, begin a new run, with another {}.",
                partition.partition(),
                name,
                Setting.DIR);
    }

    private InputException gone(Map.Entry<TopicPartition, Long> wanted) {
        return new InputException(
                "The broker no longer has offset {} of partition {} of {}, which this run must read next. To go on without the lost records, begin a new "
                        + "run, with another {}; to keep it from happening again, raise the topic's retention.",
                wanted.getValue(),
                wanted.getKey().partition(),
                name,
                Setting.DIR);
    }
}
