package io.millrace;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import io.millrace.error.MillraceException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * How an engine is doing. It is immutable. It is read while the engine runs, so its figures may be moments apart; they
 * agree exactly once the engine has drained or stopped.
 *
 * <p>Only the engine implements these interfaces, and they may gain methods.
 *
 * @see Engine#metrics
 * @see EngineBuilder#metricsTo
 */
public interface Metrics {
    /** When it was read, by the system's clock. */
    Instant time();

    /** Where the run is in its life. */
    Phase phase();

    /** What stopped the run, if the phase is {@link Phase#FAILED}. Unlike {@link Engine#failure}, this does not keep {@link Engine#close} from throwing. */
    Optional<MillraceException> failure();

    /** Where the run went on from, if its directory had a journal. Empty for a new directory, a replay, and an engine without a directory. */
    Optional<Resumption> resumption();

    /**
     * What holds the run up at the moment. Each goes away by itself with its cause, and there are none once the run has ended.
     *
     * <ul>
     *   <li>{@link Diagnostic.Kind#INPUT_STALLED}: a lane has been {@linkplain EngineBuilder#stallWarningAfter quiet} while windows wait for it.
     *   <li>{@link Diagnostic.Kind#AWAITING_INPUT}: a source has never sent a row.
     *   <li>{@link Diagnostic.Kind#OUTPUT_BLOCKED}: a call of a sink has lasted 3 s. It is timed from the first reading of metrics that finds it,
     *       so read them about once a second. Meanwhile no input is reported.
     *   <li>Whatever a {@link io.millrace.diagnostic.HealthCheck} reports, such as an outage of Kafka.
     * </ul>
     */
    List<Diagnostic> diagnostics();

    /** The rows that were late or unreadable, for each source and reason that has any. */
    List<SetAside> setAside();

    /** What became of the rows, over the whole job. */
    Stats stats();

    /** The sources, operators and sinks, in the order of {@link Explanation#steps}. */
    List<Step> steps();

    /** The lanes of each source, in the order that they were opened. */
    List<Lane> lanes();

    /** The workers. An engine without worker threads has one, which is whoever publishes. */
    List<Worker> workers();

    /** The parameters, in the order of their declaration, with the values that the next row would get. */
    List<ParameterValue> parameters();

    /** The queue between the writers and the workers. */
    Ring ring();

    /** Empty for a replay, for an engine without a directory, and until an engine has caught up with its journal. */
    Optional<Checkpoints> checkpoints();

    /** The bytes that the journal holds now, without those that retention has removed. Empty when {@link #checkpoints} is. */
    OptionalLong journalBytes();

    /** Empty without a {@linkplain EngineBuilder#backup backup}, and when {@link #checkpoints} is. */
    Optional<Backup> backup();

    /** How long input takes to get through. */
    Latency latency();

    /** The native memory that state takes, with RocksDB's memtables and caches. It is 0 once the engine has been closed. */
    long stateBytes();

    /** The {@linkplain EngineBuilder#memoryBytes most} that state may take. */
    long budgetBytes();

    /** A part of a run's life. */
    enum Phase {
        /** It is a {@link Standby} that follows another run's journal. Its results reach no sink yet. */
        STANDING_BY,

        /** It is catching up with its journal, and takes no input yet. */
        RECOVERING,
        /** It is a {@linkplain EngineBuilder#replay replay} that has not ended. */
        REPLAYING,
        /** It takes input, or is working off the last of it before it stops. */
        RUNNING,
        /** It has been {@linkplain Engine#close closed} with its windows open. The figures are final. */
        STOPPED,
        /** It has been {@linkplain Engine#finish finished} and closed, or is a replay that has ended. The figures are final. */
        FINISHED,
        /** An error has stopped it. */
        FAILED
    }

    /** How a run went on from an earlier one. */
    interface Resumption {
        /** The journal clock at the checkpoint that it restored. Empty if it ran the journal from the beginning. */
        Optional<Instant> checkpointTime();

        /** The rows that earlier runs had read. It grows while the run is {@link Phase#RECOVERING}. */
        long rows();
    }

    /** The rows of one source that were left out of results for one reason. */
    interface SetAside {
        /** The name of the source. Rows that were late after a union or a join have the names of all its sources, with commas between. */
        String source();

        /** {@code unreadable}, or the {@code reason} column of late rows: {@code late}, {@code too_far_ahead} or {@code out_of_range}. */
        String reason();

        /**
         * How many, earlier runs on the same directory included. Where several operators read the source it is the greatest of their counts, so a
         * row that is late for three of them counts once. If they drop different rows, there have been more.
         */
        long rows();

        /** Up to five of them as text, which comes from the input and may hold anything. Each reading has the next ones sampled. A restart forgets them. */
        List<String> sample();

        /** What would keep such rows. */
        Message advice();
    }

    /** One source, operator or sink, summed over the workers. Counts include earlier runs on the same directory. */
    interface Step {
        /** As {@link Explanation.Step#name}. */
        String name();

        /** As {@link Explanation.Step#kind}. */
        String kind();

        /** The rows that a source has read, or that the inputs of another step have sent it. */
        long rowsIn();

        /** The rows that it has handed on, with updates and retractions and without side outputs; for a sink, its results. */
        long rowsOut();

        /** The rows that it set aside as late; for a source, as too far ahead of the clock. */
        long late();

        /** The rows that some of its sliding windows had closed to, and others took. */
        long partlyLate();

        /** The pieces of a source's input that could not be read as rows. */
        long rejected();

        /** The native memory that it holds, with its working space. With RocksDB that is its cache alone. */
        long stateBytes();

        /** Its entries of keyed state, in memory or on disk: one for each key and open window, waiting row, and so on. */
        long slots();

        /**
         * How far event time has come. A step that keeps no watermark has the least of its inputs'. Empty before the first
         * watermark, and after the end of the input.
         */
        Optional<Instant> watermark();

        /** The journal clock now, less the watermark. It is negative where event time is ahead of the clock. */
        Optional<Duration> watermarkLag();
    }

    /** One lane of a source. Windows wait for the lane with the least watermark, or for one that has none and is not idle. */
    interface Lane {
        /** The name of its source. */
        String source();

        /** Its name within the source. */
        String name();

        /** What to call it in a sentence: its {@linkplain io.millrace.Lane#label label}, or else words with its name and its source's. */
        String label();

        /** Whether it takes no more input. */
        boolean ended();

        /** Whether it has been quiet for its source's {@linkplain EventTime#idle idle time}, and is so still. */
        boolean idle();

        /** Empty before its first watermark, and once it has ended. */
        Optional<Instant> watermark();

        /** The journal clock now, less the watermark. */
        Optional<Duration> watermarkLag();
    }

    /** One worker's part of the keyed work since the engine started. A hot key shows as a share well above the others. */
    interface Worker {
        /** Its number, from 0. */
        int index();

        /** The rows that it took, counted at each operator where rows are first split by key. */
        long rows();

        /** Its part of all workers' {@link #rows}, from 0 to 1. It is 0 while there have been none. */
        double share();
    }

    /** The ring of entries that wait for the workers. An engine without worker threads has none, and all of this is zero. */
    interface Ring {
        /** The {@linkplain EngineBuilder#ringEntries most entries} that it holds. */
        int capacity();

        /** The entries whose results have not all reached the sinks. */
        int filled();

        /** How long input has waited for room since the engine started, with a wait that is still going on. */
        Duration heldBack();
    }

    /** The checkpoints of an engine. All but the count are of the newest. */
    interface Checkpoints {
        /** How many have been taken since the engine started. None is taken while the journal has no new entry. */
        long count();

        /** How long it took to become durable; zero if an earlier run took it. */
        Duration duration();

        /** The longest that it held up one of the engine's threads. */
        Duration pause();

        /** The size of all the snapshots that restoring it reads. */
        long bytes();

        /** How much the engine's threads wrote to take it. */
        long writtenBytes();

        /** The time since it became durable. */
        Duration age();
    }

    /** The copy of the run's directory. */
    interface Backup {
        /** Where it is. */
        String address();

        /** The time since it last had all that the directory had, or else since the run began. It stays at a few seconds while all is well. */
        Duration age();

        /** The size of what a restore would fetch; 0 until this engine has brought it up to date. */
        long bytes();

        /** How much has gone to the store since the engine started. */
        long uploadedBytes();

        /** How many attempts to bring it up to date have failed since the engine started. */
        long failures();
    }

    /**
     * The real time from the sequencing of an entry, such as a batch of rows or a tick, until the sinks have been given its
     * results. Entries that are recovered or replayed from a journal do not count.
     */
    interface Latency {
        /** The entries measured since the engine started. */
        long count();

        /** The sum of their latencies. */
        Duration total();

        /**
         * A percentile of about the last minute's entries, to within 1%; zero if there were none.
         *
         * @param percent from 0 to 100, such as 99.9
         */
        Duration percentile(double percent);

        /** The longest of about the last minute, to within 1%; zero if there were none. */
        Duration max();
    }
}
