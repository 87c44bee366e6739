package io.millrace.connectors.internal.kafka;

import io.millrace.connectors.internal.sink.TopicPosition;
import io.millrace.diagnostic.Diagnostic;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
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

    private static final int MAX_SHOWN_CHARACTERS = 300;

    private final OutputTopic topic;
    private final Transactions transactions;
    private final Path directory;
    private final boolean sync;
    private final Queue<Spool> sealed = new ConcurrentLinkedQueue<>();
    private Spool open;
    private @Nullable CommittedAhead overlap;
    private TopicPosition position;
    private long stampMillis;
    private boolean provisional;

    /** The results so far, without provisional ones. */
    private long count;

    /**
     * @param directory where records may wait
     * @param sync whether the engine gives results only of input that is on disk
     * @param checkpointed how many results there were at the checkpoint that has this position
     */
    ExactlyOnceDelivery(
            OutputTopic topic,
            Transactions transactions,
            Path directory,
            boolean sync,
            long checkpointed,
            TopicPosition position)
            throws IOException {
        this.topic = topic;
        this.transactions = transactions;
        this.directory = directory;
        this.sync = sync;
        this.position = position.sinceMillis() > System.currentTimeMillis() + MAX_AHEAD_MILLIS
                ? TopicPosition.BEGINNING
                : position;
        stampMillis = this.position.sinceMillis();
        count = checkpointed;
        open = new Spool(directory);
        overlap = CommittedAhead.find(topic, transactions, checkpointed, this.position);
    }

    @Override
    public void add(@Nullable Integer partition, byte @Nullable [] key, byte[] value) throws IOException {
        if (provisional && overlap != null && count < overlap.end()) {
            // The topic has later results already, which this would seem to follow.
            return;
        }
        boolean isWritten = overlap != null && isWritten(overlap, value);
        if (!provisional) {
            count++;
        }
        if (!isWritten) {
            stampMillis = Math.max(stampMillis, System.currentTimeMillis());
            open.add(new Spool.Entry(count, stampMillis, partition, key, value));
        } else if (overlap != null && overlap.isOverAfter(count)) {
            overlap = null;
        }
    }

    private boolean isWritten(CommittedAhead ahead, byte[] value) throws IOException {
        if (ahead.has(count, value)) {
            return true;
        }
        if (count < ahead.end()) {
            transactions.disagree("has " + ahead.end() + " results of this run, but no record equal to result "
                    + (count + 1) + ", which is now " + shown(value) + ", so the input or the job is not what it was");
        }
        overlap = null;
        return false;
    }

    private static String shown(byte[] value) {
        String text = new String(value, StandardCharsets.UTF_8);
        return text.length() > MAX_SHOWN_CHARACTERS ? text.substring(0, MAX_SHOWN_CHARACTERS) + "..." : text;
    }

    @Override
    public void recovered() throws IOException {
        if (overlap == null) {
            return;
        }
        overlap.recovered();
        if (count < overlap.end()) {
            KafkaTopic named = topic.clients.topic();
            named.report(
                    Diagnostic.Kind.OUTPUT_DISTURBED,
                    named + " has " + overlap.end() + " results of this run, and its journal gives " + count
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
        // The records of an overlap were stamped by an earlier run, and must still be found.
        if (overlap == null) {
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
