package io.millrace.cli;

import io.millrace.EngineBuilder;
import io.millrace.connectors.RowOutput;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a run stores, and how durably. None of this changes its results, so it may differ when a job resumes. */
final class StorageOptions {
    @Option(
            names = "--dir",
            paramLabel = "DIR",
            description =
                    "Journal the input and checkpoint the state here, so that the job can resume and be replayed.")
    private @Nullable Path dir;

    @Option(
            names = "--checkpoint-every",
            paramLabel = "DURATION",
            converter = Durations.class,
            description = "The time between checkpoints; with 0s, only at the start and the stop (default: 10s).")
    private @Nullable Duration checkpointEvery;

    @Option(names = "--sync", description = "Force input to disk before it counts, so that a power loss costs none.")
    private boolean sync;

    @Option(
            names = "--retain",
            paramLabel = "AGE|SIZE",
            converter = Retention.Converter.class,
            description = "Delete journal files beyond this, as in 7d or 10g, once no checkpoint needs them"
                    + " (default: keep all).")
    private @Nullable Retention retention;

    @Option(
            names = "--savepoint",
            paramLabel = "PATH",
            description = "Begin a new --dir from this savepoint: its state, and its places in the inputs.")
    private @Nullable Path savepoint;

    /** Refuses what would have no effect. */
    void check() {
        requireDir(checkpointEvery != null, "--checkpoint-every");
        requireDir(sync, "--sync");
        requireDir(retention != null, "--retain");
        requireDir(savepoint != null, "--savepoint");
        if (Outputs.STDOUT.equals(dir)) {
            throw CommandException.usage("--dir cannot be stdout. Name a directory, such as run/today.");
        }
        refuseAsDir(Path.of(""), "the working directory");
    }

    /** Refuses to begin a run in a directory that is there for other files. */
    void refuseAsDir(Path taken, String what) {
        if (dir != null
                && dir.toAbsolutePath()
                        .normalize()
                        .equals(taken.toAbsolutePath().normalize())
                && !new JobDirectory(dir).hasJournal()) {
            throw CommandException.usage(
                    "The --dir is " + what
                            + ", which would fill with the run's files. Give the run a directory of its own, such as run/today.");
        }
    }

    private void requireDir(boolean given, String option) {
        if (given && dir == null) {
            throw CommandException.usage(option + " needs --dir, since nothing is stored without one.");
        }
    }

    Optional<JobDirectory> directory() {
        return Optional.ofNullable(dir).map(JobDirectory::new);
    }

    boolean prunesJournal() {
        return retention != null;
    }

    Optional<Savepoint> savepoint() {
        return Optional.ofNullable(savepoint).map(Savepoint::new);
    }

    /** A run that can resume writes each result to its topic exactly once. */
    RowOutput deliveryTo(String address, Map<String, String> properties) {
        return dir == null
                ? RowOutput.topic(address, properties)
                : sync
                        ? RowOutput.topicExactlyOnceInSyncMode(address, properties, dir)
                        : RowOutput.topicExactlyOnce(address, properties, dir);
    }

    void applyTo(EngineBuilder builder) {
        if (dir != null) {
            builder.directory(dir).sync(sync);
        }
        if (checkpointEvery != null) {
            builder.checkpointEvery(checkpointEvery);
        }
        if (retention != null) {
            retention.applyTo(builder);
        }
        if (savepoint != null) {
            builder.savepoint(savepoint);
        }
    }
}
