package io.millrace.connectors.internal.kafka;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The results that a topic has beyond the checkpoint that a run starts from. After a crash the journal gives them again. After a
 * restore from a backup, new input must. Each is skipped only if the topic has a record equal to it, unless the journal vouches for it
 * and the topic's records may be gone.
 */
final class Overlap {
    private final OutputTopic topic;
    private final OutputPosition since;
    private final long end;
    private long trustedEnd;
    private @Nullable WrittenResults written;

    /**
     * @param end how many of the run's results the brokers have counted
     * @param knownEnd how many the run's own directory knows of
     */
    Overlap(OutputTopic topic, OutputPosition since, long end, long knownEnd) throws IOException {
        this.topic = topic;
        this.since = since;
        this.end = end;
        trustedEnd = WrittenResults.areComplete(topic, since) ? 0 : knownEnd;
    }

    /** The number of the first result after it. */
    long end() {
        return end;
    }

    /** Whether the topic has this result, which is numbered from 0. */
    boolean has(long number, byte[] value) throws IOException {
        return number < trustedEnd || written().take(value);
    }

    /** Later results come from new input, for which the journal cannot vouch. The topic is read now, while its brokers are there. */
    void recovered() throws IOException {
        trustedEnd = 0;
        written();
    }

    private WrittenResults written() throws IOException {
        if (written == null) {
            written = WrittenResults.read(topic, since);
        }
        return written;
    }
}
