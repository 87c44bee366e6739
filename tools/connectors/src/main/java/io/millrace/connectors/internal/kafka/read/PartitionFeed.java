package io.millrace.connectors.internal.kafka.read;

import io.millrace.Lane;
import io.millrace.RowWriter;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.internal.copy.RowCopier;
import io.millrace.connectors.internal.kafka.read.KafkaPosition.Span;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.extension.Reject;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Moves the records of one partition into its lane. Its topic's thread uses it. */
final class PartitionFeed {
    /** How long a partition that has never had a row holds the others back. */
    private static final Duration FIRST_ROW_PATIENCE = Duration.ofSeconds(10);

    private static final Duration NEVER = Duration.ofDays(293 * 366);

    final TopicPartition partition;
    final Lane lane;

    private final TopicFeed topic;
    private final RowWriter writer;
    private final long end;
    private long next;
    private long journaledNext;
    private Optional<Integer> leaderEpoch;
    private long latestTime = Long.MIN_VALUE;
    private boolean hasHadRow;
    private boolean journaled;
    private boolean ended;

    private long logEnd;
    private long earlierLogEnd;

    /** Whether the last records gave no row. */
    private boolean isBarren;

    /** Whether the lane has been told of its backlog, or has had a row since the last report of the log's end. */
    private boolean isAwake;

    private long nextAtLastReport = -1;
    private long movedNanos;

    PartitionFeed(TopicFeed topic, TopicPartition partition, Lane lane, Span span) {
        this.topic = topic;
        this.partition = partition;
        this.lane = lane;
        next = span.next();
        journaledNext = next;
        end = span.end();
        Optional<KafkaPosition> stored = lane.position().map(KafkaPosition::read);
        journaled = stored.isPresent();
        leaderEpoch = stored.flatMap(KafkaPosition::leaderEpoch);
        hasHadRow = stored.filter(KafkaPosition::hasHadRow).isPresent();
        ended = lane.isEnded();
        writer = lane.writer(this::writePosition);
        if (!hasHadRow) {
            lane.leaveOutAfter(FIRST_ROW_PATIENCE);
        }
    }

    private void writePosition(ByteBuffer into) {
        journaled = true;
        journaledNext = next;
        topic.positionOf(span(), leaderEpoch, hasHadRow).write(into);
    }

    /** Where a consumer is to go on. */
    OffsetAndMetadata position() {
        return new OffsetAndMetadata(next, leaderEpoch, "");
    }

    boolean isRead() {
        return ended || next >= end;
    }

    /** Whether the log is known to go on, though it may be behind an open transaction. */
    boolean hasBacklog() {
        return !isRead() && next < logEnd;
    }

    /**
     * Whether it is up to date and gets only records that give no rows. It then counts as quiet, or it would hold back the others
     * for ever.
     */
    boolean isTrickle() {
        return isBarren && next >= earlierLogEnd;
    }

    /** Forgets that it gave no rows, since anything may have been written during an outage. */
    void expectRows() {
        isBarren = false;
    }

    /**
     * Takes a report of where the log ends. A lane that was left out for its quiet is taken back in as soon as it has a backlog, since
     * the other partitions would otherwise make those rows late.
     */
    void noteLogEnd(long offset, long nowNanos) {
        earlierLogEnd = logEnd;
        logEnd = offset;
        boolean mayHaveRows = hasBacklog() && !isTrickle();
        if (mayHaveRows && !isAwake) {
            // This promises nothing, and only shows that the lane is active.
            writer.advanceWatermark(Long.MIN_VALUE);
        }
        isAwake = mayHaveRows;
        if (!hasBacklog() || next != nextAtLastReport) {
            movedNanos = nowNanos;
        }
        nextAtLastReport = next;
    }

    /** For how long the reports have shown a backlog of which nothing was read. */
    Duration stuckFor(long nowNanos) {
        return Duration.ofNanos(nowNanos - movedNanos);
    }

    Span span() {
        return new Span(next, end);
    }

    /** Whether its lane has a position of its own. */
    boolean isJournaled() {
        return journaled;
    }

    boolean isEnded() {
        return ended;
    }

    /** The time of the last row in this run, or the least of all times. */
    long latestTime() {
        return latestTime;
    }

    /**
     * Journals all of these records that lie before the end, and returns the size of their values.
     *
     * @param after the consumer's position after them. It also passes what is no record: the marks of transactions, and aborted ones.
     */
    long copy(
            List<ConsumerRecord<byte[], byte[]>> fetched,
            OffsetAndMetadata after,
            ValueRecords records,
            RowCopier copier) {
        // One offset with no record is the mark that commits the rows before it.
        isBarren |= !fetched.isEmpty() || after.offset() > next + 1;
        records.over(fetched);
        while (records.next() && records.line() < end) {
            Reject reject = copier.copy(records, writer);
            if (reject != null && copier.isStrict()) {
                writer.discard();
                journal();
                throw new InputException(
                        "{}{}: {}. Leave out {} to have it set aside.",
                        place(reject, records),
                        reject.column().isEmpty() ? "" : ", column " + Excerpt.of(reject.column()),
                        reject.cause(),
                        ReadOption.STRICT);
            }
            next = records.line() + 1;
            leaderEpoch = records.leaderEpoch();
            if (copier.isPassedOver()) {
                writer.discard();
            } else if (reject == null) {
                noteRow(copier.time());
                writer.append();
            } else {
                writer.reject(new Reject(place(reject, records), 0, reject.column(), reject.cause(), reject.text()));
            }
        }
        if (after.offset() > next && next < end) {
            next = Math.min(after.offset(), end);
            leaderEpoch = after.leaderEpoch();
        }
        journal();
        return fetched.stream()
                .mapToLong(record -> Math.max(0, record.serializedValueSize()))
                .sum();
    }

    private void noteRow(long time) {
        latestTime = time;
        isBarren = false;
        isAwake = true;
        if (!hasHadRow) {
            hasHadRow = true;
            lane.leaveOutAfter(NEVER);
        }
    }

    private void journal() {
        if (next != journaledNext) {
            writer.flushPosition();
        }
    }

    private String place(Reject reject, ValueRecords record) {
        return reject.input() + " partition " + partition.partition() + " offset " + record.line();
    }

    void end() {
        lane.end();
        ended = true;
    }
}
