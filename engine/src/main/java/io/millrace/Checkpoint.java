package io.millrace;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a checkpoint or savepoint holds: the state of a job after one journal entry. It is an immutable description, so it stays readable
 * after the engine has removed the files.
 *
 * @see Engine#checkpoint
 * @see Checkpoints#list
 */
public sealed interface Checkpoint permits StoredCheckpoint {
    /** A checkpoint's number, or a savepoint's name. */
    String name();

    /** A checkpoint's manifest, or a savepoint's directory. */
    Path path();

    /** Whether it is a savepoint. */
    boolean savepoint();

    /** The last journal entry whose effects it holds, or 0. */
    long sequence();

    /** How many {@linkplain EngineBuilder#upgrade upgrades} its job has been through. The checkpoint that commits one is the first to count it. */
    long upgrades();

    /** The journal clock at that entry; {@code Long.MIN_VALUE} if there was none. */
    long clockNanos();

    /** The time to show for it: {@link #clockNanos}, or when it was written if it comes before the first entry. */
    Instant time();

    /** Whether the input had ended, and so every result was out and durable. */
    boolean finished();

    /** Whether that end was {@linkplain Engine#beginProvisionalEnd provisional}, so that the next start goes on from before it. */
    boolean provisional();

    /** Where its state was kept, and so must be kept by a run that goes on from it. */
    StateBackend state();

    /** The size of all the snapshots that restoring it reads. */
    long bytes();

    /** How much the engine's threads wrote to take it. */
    long writtenBytes();

    /** The longest that it held up one of the engine's threads. */
    Duration pause();

    /** The job's sources, stateful operators and sinks. */
    List<Part> parts();

    /** Where each lane stood. */
    List<LaneState> lanes();

    /** How many results each sink had been given, by its name. */
    Map<String, Long> results();

    /** A source, stateful operator or sink of the job. */
    sealed interface Part permits StoredCheckpoint.StoredPart {
        /** Its role and name, such as {@code operator 'window'}. */
        String name();

        /** What it does, which a restart must match. */
        String description();

        /** How many slots of state it has. */
        long slots();
    }

    /** Where one lane stood. */
    sealed interface LaneState permits StoredCheckpoint.StoredLane {
        /** The name of its source. */
        String source();

        /** Its own name. */
        String name();

        /** Whether it had ended. */
        boolean ended();

        /** Its watermark, in nanoseconds since the epoch; {@code Long.MIN_VALUE} if it had none yet. */
        long watermarkNanos();

        /** Its last journaled position, if it had one. */
        Optional<ByteBuffer> position();
    }
}
