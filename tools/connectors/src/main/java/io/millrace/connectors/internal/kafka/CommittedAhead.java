package io.millrace.connectors.internal.kafka;

import io.millrace.connectors.internal.sink.TopicPosition;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The results that a topic already has beyond the checkpoint that a run starts from, and that must not be written twice. After a crash the journal gives them again. After a restore from a backup, new input does.
 *
 * <p>A result is skipped if the topic has an equal record. If retention or compaction may have removed that record, it is enough that the result comes from the journal and that the ledger counts it. If the brokers have forgotten their count, skipping goes on until a result has no equal record.
 */
final class CommittedAhead {
    private final OutputTopic topic;
    private final TopicPosition since;
    private final long end;
    private final ResultTag tag;
    private final long checkpointed;
    private final boolean mayGoOn;
    private long trustedEnd;
    private @Nullable WrittenResults written;

    private CommittedAhead(
            OutputTopic topic, TopicPosition since, Transactions counts, long checkpointed, boolean mayGoOn)
            throws IOException {
        this.topic = topic;
        this.since = since;
        this.mayGoOn = mayGoOn;
        this.checkpointed = checkpointed;
        tag = counts.tag;
        end = counts.committed();
        trustedEnd = WrittenResults.areComplete(topic, since) ? 0 : counts.known();
    }

    /** Null if the topic has no more results than the checkpoint, which has this position. */
    static @Nullable CommittedAhead find(OutputTopic topic, Transactions counts, long checkpointed, TopicPosition since)
            throws IOException {
        boolean mayGoOn = counts.mayHaveMore() && since.sinceMillis() != TopicPosition.UNKNOWN;
        return mayGoOn || counts.committed() > checkpointed
                ? new CommittedAhead(topic, since, counts, checkpointed, mayGoOn)
                : null;
    }

    /** How many results the topic is known to have. */
    long end() {
        return end;
    }

    boolean isOverAfter(long results) {
        return !mayGoOn && results >= end;
    }

    /** Whether the topic has this result, which is numbered from 0. */
    boolean has(long number, byte[] value) throws IOException {
        return number < trustedEnd || written().take(value);
    }

    /** Later results come from new input, so each needs an equal record. The topic is read now, while its brokers are there. */
    void recovered() throws IOException {
        trustedEnd = 0;
        written();
    }

    private WrittenResults written() throws IOException {
        if (written == null) {
            written = WrittenResults.read(topic, since, tag, checkpointed);
        }
        return written;
    }
}
