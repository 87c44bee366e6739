package io.millrace.connectors.internal.kafka;

import static io.millrace.diagnostic.Diagnostic.Kind.OUTPUT_DISTURBED;

import io.millrace.connectors.internal.ExplainedIOException;
import io.millrace.connectors.internal.kafka.Spool.HeldRecord;
import io.millrace.connectors.output.OutputSettings;
import io.millrace.diagnostic.Message;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Commits a run's results together with their count, which the brokers keep as the offset of a group that is named like
 * the run's transactions. The offset's metadata names the transaction, so that one whose answer was lost in an outage is neither dropped
 * nor doubled. One thread at a time uses it.
 */
final class Transactions implements Closeable {
    /** Keeps each transaction far shorter than its timeout, however many results wait. */
    private static final int MAX_TRANSACTION_BYTES = 4 << 20;

    private static final Duration CLOSING = Duration.ofSeconds(2);
    private static final String REPLACED = "has been deleted and made again, and lacks the run's results so far";

    /** Begins the metadata of a count that was taken from the ledger, which a restore from a backup may have set back. */
    private static final String AT_LEAST = "at least, ";

    final ResultTag tag;

    private final OutputTopic topic;
    private final CommitLedger ledger;
    private final Outage outage;
    private final boolean appends;
    private final String id;

    private final TopicPartition counter;
    private @Nullable KafkaProducer<byte[], byte[]> producer;
    private @Nullable ConsumerGroupMetadata group;
    private OffsetAndMetadata committed = new OffsetAndMetadata(0);
    private boolean broken = true;

    /** @param appends whether to go on with a topic that lacks the run's results, or has others */
    Transactions(OutputTopic topic, CommitLedger ledger, Outage outage, boolean appends) {
        this.topic = topic;
        this.ledger = ledger;
        this.outage = outage;
        this.appends = appends;
        id = topic.clients.idPrefix() + "-" + ledger.id();
        tag = new ResultTag(ledger.id());
        counter = new TopicPartition(topic.address.name(), 0);
    }

    /** Goes on from the last commit of the run, whose checkpoint has so many results. */
    void resume(long checkpointed) throws IOException {
        boolean hasResults = ledger.offered() > 0 || checkpointed > 0;
        boolean isSameTopic = isOfLedger();
        boolean isReplaced = hasResults && !isSameTopic;
        if (isReplaced) {
            disagree(REPLACED);
        }
        OffsetAndMetadata found = connect();
        long count = isReplaced ? checkpointed : found == null ? remembered(checkpointed) : found.offset();
        boolean isLowerBound = found == null
                ? isSameTopic && ledger.topicId() != null
                : found.metadata().startsWith(AT_LEAST);
        if (count < checkpointed && !isLowerBound) {
            disagree("has only " + count + " of the run's " + checkpointed + " results so far");
        }
        count = Math.max(count, checkpointed);
        // From now on, a missing count can only have expired.
        committed = new OffsetAndMetadata(count, (isLowerBound ? AT_LEAST : "") + UUID.randomUUID());
        try {
            producer().beginTransaction();
            sendCount(committed);
            producer().commitTransaction();
        } catch (KafkaException e) {
            throw topic.clients.explain(e);
        }
        // A count beyond the ledger's is not noted, since the results that it stands for have yet to be checked.
        ledger.restart(topic.info.id(), Math.min(count, Math.max(ledger.offered(), checkpointed)));
        broken = false;
    }

    /** Whether the ledger is of this topic. One from version 1 has no topic id, and passes unless it counts more records than the topic ever had. */
    private boolean isOfLedger() throws IOException {
        UUID known = ledger.topicId();
        if (known != null) {
            return known.equals(topic.info.id());
        }
        List<Long> ends = topic.watch.logEnds(topic.info);
        return ends.stream().mapToLong(Long::longValue).sum() >= ledger.committed();
    }

    /** Stops the run, unless it has been told to append. The fault is what the topic does or has, as the end of a sentence. */
    void disagree(String fault) throws IOException {
        if (!appends) {
            throw mismatch(fault);
        }
        topic.address.report(OUTPUT_DISTURBED, topic.address + " " + fault + ". The run writes on, as it was told to.");
    }

    private static IOException mismatch(String fault) {
        return new ExplainedIOException(Message.of(
                "it {}. To write on from there, after whatever it holds, run again with {}. A replay writes all results to another topic",
                fault,
                OutputSettings.KAFKA_APPEND));
    }

    /** Shuts out the run's earlier producer and decides its last transaction. Returns the count, which is then final. */
    private @Nullable OffsetAndMetadata connect() throws IOException {
        KafkaConsumer<byte[], byte[]> consumer = topic.clients.consumer(id);
        try {
            producer = topic.clients.producer(id);
            producer.initTransactions();
            group = consumer.groupMetadata();
            return consumer.committed(Set.of(counter)).get(counter);
        } catch (KafkaException e) {
            throw topic.clients.explain(e);
        } finally {
            Clients.close(consumer);
        }
    }

    private long remembered(long checkpointed) throws IOException {
        if (ledger.committed() == ledger.offered() || checkpointed == ledger.offered()) {
            return ledger.offered();
        }
        disagree("has " + ledger.committed() + " or " + ledger.offered() + " of the run's results: the run was cut off"
                + " while it committed, and the brokers no longer have its count");
        return ledger.committed();
    }

    /** How many of the run's results the topic has. */
    long committed() {
        return committed.offset();
    }

    /** Whether it may have more than that, since the brokers had forgotten their count. */
    boolean mayHaveMore() {
        return committed.metadata().startsWith(AT_LEAST);
    }

    /** How many of those the run's directory knows of. A directory that was restored from a backup knows of fewer. */
    long known() {
        return ledger.committed();
    }

    void commit(Spool spool) throws IOException {
        if (broken) {
            throw new IOException("an earlier commit has failed. Run it again");
        }
        broken = true;
        while (spool.hasNext()) {
            commitOnce(spool.take(MAX_TRANSACTION_BYTES));
        }
        broken = false;
    }

    private void commitOnce(List<HeldRecord> entries) throws IOException {
        OffsetAndMetadata count = new OffsetAndMetadata(
                entries.get(entries.size() - 1).count(), UUID.randomUUID().toString());
        while (!committed.equals(count)) {
            try {
                if (topic.isReplaced()) {
                    throw mismatch(REPLACED);
                }
                if (producer != null || !isCommitted(count)) {
                    send(entries, count);
                }
                committed = count;
            } catch (NoAnswerException e) {
                disconnect(Duration.ZERO);
                outage.sitOut(e);
            }
        }
        ledger.settle(count.offset());
        outage.end();
    }

    /** Connects again after an outage, and learns what became of the transaction that it interrupted. */
    private boolean isCommitted(OffsetAndMetadata count) throws IOException {
        OffsetAndMetadata found = connect();
        if (found == null) {
            return remembered(committed.offset()) > committed.offset();
        }
        if (!found.metadata().equals(count.metadata()) && !found.metadata().equals(committed.metadata())) {
            throw new IOException("the brokers have lost the run's last commit, or a copy of the run's directory is in"
                    + " use. Stop any copy, and run it again");
        }
        return found.metadata().equals(count.metadata());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A record that fails makes its transaction fail.
    private void send(List<HeldRecord> entries, OffsetAndMetadata count) throws IOException {
        try {
            producer().beginTransaction();
            for (HeldRecord entry : entries) {
                producer().send(entry.toRecord(topic.address.name(), tag));
            }
            sendCount(count);
            ledger.offer(count.offset());
            producer().commitTransaction();
        } catch (KafkaException e) {
            throw topic.clients.explain(e);
        }
    }

    private void sendCount(OffsetAndMetadata count) {
        producer().sendOffsetsToTransaction(Map.of(counter, count), Objects.requireNonNull(group));
    }

    private KafkaProducer<byte[], byte[]> producer() {
        return Objects.requireNonNull(producer);
    }

    private void disconnect(Duration patience) {
        if (producer != null) {
            producer.close(patience);
            producer = null;
        }
    }

    @Override
    public void close() throws IOException {
        try (ledger) {
            disconnect(CLOSING);
            if (!broken && committed() > 0 && topic.isKnownToBeReplaced()) {
                throw mismatch(REPLACED);
            }
        }
    }
}
