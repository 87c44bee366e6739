package io.millrace.connectors.internal.kafka;

import static io.millrace.diagnostic.Diagnostic.Kind.OUTPUT_DISTURBED;

import io.millrace.connectors.internal.output.TerminalText;
import io.millrace.connectors.internal.sink.TopicPosition;
import io.millrace.extension.SinkPosition;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Holds records back until their input is on disk, and then commits them. No transaction is open in between, so the time
 * between checkpoints can neither time one out nor hold up the topic's other readers. It is given every result since the checkpoint,
 * and skips those that the topic has.
 *
 * <p>A record is stamped with the time at which its result came. Each checkpoint notes a time that parts the records before it from
 * those after it, by which a restart finds the latter.
 */
final class ExactlyOnceDelivery implements Delivery {
    /** A stored time that is further ahead was read from a wrong clock, and brokers may refuse records with it. */
    private static final long MAX_AHEAD_MILLIS = TimeUnit.MINUTES.toMillis(1);

    private final OutputTopic topic;
    private final Transactions transactions;
    private final Path directory;
    private final boolean sync;
    private final Queue<Spool> sealed = new ConcurrentLinkedQueue<>();
    private Spool open;
    private @Nullable CommittedAhead ahead;
    private TopicPosition position = TopicPosition.BEGINNING;
    private long stampMillis;
    private boolean provisional;

    /** The results so far, without provisional ones. */
    private long count;

    /** @param ledger the path of the run's {@link CommitLedger}, beside which records may wait */
    ExactlyOnceDelivery(OutputTopic topic, Path ledger, TopicOptions options, Outage outage) throws IOException {
        this.topic = topic;
        directory = Objects.requireNonNull(ledger.getParent());
        sync = options.isSync();
        open = new Spool(directory);
        transactions = new Transactions(topic, CommitLedger.open(ledger), outage, options.appends());
    }

    @Override
    public void open(SinkPosition checkpointed) throws IOException {
        count = checkpointed.results();
        transactions.resume(count);
        position = TopicPosition.read(checkpointed.bytes())
                .filter(stored -> stored.sinceMillis() <= System.currentTimeMillis() + MAX_AHEAD_MILLIS)
                .orElse(TopicPosition.BEGINNING);
        stampMillis = position.sinceMillis();
        ahead = CommittedAhead.find(topic, transactions, count, position);
    }

    @Override
    public void add(@Nullable Integer partition, byte @Nullable [] key, byte[] value) throws IOException {
        if (provisional && ahead != null && count < ahead.end()) {
            // The topic has later results already, which this would seem to follow.
            return;
        }
        boolean isWritten = ahead != null && isWritten(ahead, value);
        if (!provisional) {
            count++;
        }
        if (!isWritten) {
            stampMillis = Math.max(stampMillis, System.currentTimeMillis());
            open.add(new Spool.HeldRecord(count, stampMillis, partition, key, value));
        } else if (ahead != null && ahead.isOverAfter(count)) {
            ahead = null;
        }
    }

    private boolean isWritten(CommittedAhead committed, byte[] value) throws IOException {
        if (committed.has(count, value)) {
            return true;
        }
        if (count < committed.end()) {
            transactions.disagree("has " + committed.end() + " results of this run, but no record equal to result "
                    + (count + 1) + ", which is now " + TerminalText.excerpt(value)
                    + ", so the input or the job is not what it was");
        }
        ahead = null;
        return false;
    }

    @Override
    public void recovered() throws IOException {
        if (ahead == null) {
            return;
        }
        ahead.recovered();
        if (count < ahead.end()) {
            topic.address.report(
                    OUTPUT_DISTURBED,
                    topic.address + " has " + ahead.end() + " results of this run, and its journal gives " + count
                            + ", as after a restore from a backup. The others are skipped as they come again, if the topic has"
                            + " their equals.");
        }
    }

    @Override
    public void beginProvisional() {
        provisional = true;
    }

    @Override
    public void flush() throws IOException {
        if (sync) {
            seal();
            force();
        }
    }

    @Override
    public byte[] checkpoint() {
        seal();
        // The records of results that are committed ahead were stamped by an earlier run, and must still be found.
        if (ahead == null) {
            stampMillis = Math.max(stampMillis + 1, System.currentTimeMillis());
            position = new TopicPosition(stampMillis);
        }
        return position.bytes();
    }

    private void seal() {
        if (open.hasNext()) {
            sealed.add(open);
            open = new Spool(directory);
        }
    }

    @Override
    public synchronized void force() throws IOException {
        for (Spool next = sealed.poll(); next != null; next = sealed.poll()) {
            try (Spool spool = next) {
                transactions.commit(spool);
            }
        }
    }

    /** What is left over comes again from the journal. */
    @Override
    public synchronized void close() throws IOException {
        try (transactions) {
            open.close();
            for (Spool spool : sealed) {
                spool.close();
            }
        }
    }
}
