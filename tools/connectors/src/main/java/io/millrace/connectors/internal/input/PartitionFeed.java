package io.millrace.connectors.internal.input;

import io.millrace.Lane;
import io.millrace.RowWriter;
import io.millrace.connectors.internal.input.KafkaPosition.Span;
import io.millrace.extension.Reject;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** Moves the records of one partition into its lane. Its topic's thread uses it. */
final class PartitionFeed {
    final TopicPartition partition;
    final Lane lane;

    private final TopicFeed topic;
    private final RowWriter writer;
    private final long end;
    private long next;
    private long latestTime = Long.MIN_VALUE;
    private boolean journaled;
    private boolean ended;

    PartitionFeed(TopicFeed topic, TopicPartition partition, Lane lane, Span span) {
        this.topic = topic;
        this.partition = partition;
        this.lane = lane;
        next = span.next();
        end = span.end();
        journaled = lane.position().isPresent();
        ended = lane.isEnded();
        writer = lane.writer(this::writePosition);
    }

    private void writePosition(ByteBuffer into) {
        journaled = true;
        topic.positionOf(span()).write(into);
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

    /** Journals all of these records that lie before the end, and returns the size of their values. */
    long copy(List<ConsumerRecord<byte[], byte[]>> fetched, ValueRecords records, RowCopier copier, boolean strict) {
        records.over(fetched);
        while (records.next() && records.line() < end) {
            Reject reject = copier.copy(records, writer);
            if (reject != null && strict) {
                writer.discard();
                writer.flush();
                throw new InputException(place(reject, records)
                        + (reject.column().isEmpty() ? "" : ", column " + Excerpt.of(reject.column())) + ": "
                        + reject.cause() + ". Leave out --strict to have it set aside.");
            }
            next = records.line() + 1;
            if (copier.isPassedOver()) {
                writer.discard();
            } else if (reject == null) {
                latestTime = copier.time();
                writer.append();
            } else {
                writer.reject(new Reject(place(reject, records), 0, reject.column(), reject.cause(), reject.text()));
            }
        }
        writer.flush();
        return fetched.stream()
                .mapToLong(record -> Math.max(0, record.serializedValueSize()))
                .sum();
    }

    private String place(Reject reject, ValueRecords record) {
        return reject.input() + " partition " + partition.partition() + " offset " + record.line();
    }

    void end() {
        lane.end();
        ended = true;
    }
}
