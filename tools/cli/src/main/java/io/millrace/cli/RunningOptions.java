package io.millrace.cli;

import io.millrace.Checkpoint;
import io.millrace.Engine;
import io.millrace.EngineBuilder;
import io.millrace.Pipeline;
import io.millrace.StateBackend;
import io.millrace.WaitStrategy;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.monitoring.HttpAddress;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a job runs. None of this changes its results, so it may differ when a job is replayed, and all but --state when it resumes. */
final class RunningOptions {
    private static final int MOST_WORKERS = 256;
    private static final long LEAST_ROCKSDB_BYTES = 8 << 20;

    @Option(
            names = "--workers",
            paramLabel = "N",
            description = "Worker threads; 0 works on the reading thread (default: 1).")
    private int workers = 1;

    @Option(
            names = "--cpus",
            paramLabel = "LIST",
            description = "Pin the workers to these processors, as in 2-5 (default: where a core is spare).")
    private @Nullable String cpus;

    @Option(names = "--wait", paramLabel = "spin|yield|sleep", description = "How an idle worker waits.")
    private @Nullable WaitStrategy waitStrategy;

    @Option(
            names = "--memory",
            paramLabel = "SIZE",
            converter = ByteSizes.class,
            description = "The most memory for state, as in 4g (default: half of the machine's).")
    private @Nullable Long memoryBytes;

    @Option(
            names = "--state",
            paramLabel = "memory|rocksdb",
            description = "Keep state in memory, or on disk with --memory as its cache (default: memory).")
    private StateBackend state = StateBackend.MEMORY;

    @Option(
            names = "--http",
            paramLabel = "[HOST:]PORT",
            converter = HttpAddresses.class,
            description =
                    "Serve a status page, /metrics, /health and /state while the job runs; on loopback unless a host is given. Port 0 picks a free one.")
    private @Nullable HttpAddress http;

    /** Starts the server, if one is asked for. */
    Monitor monitor(Job job, Messages messages) {
        return http == null ? Monitor.NONE : HttpMonitor.start(http, HttpMonitor.titleOf(job), job.zone(), messages);
    }

    /** Refuses to go on from a checkpoint or savepoint whose state was kept in the other place. */
    void requireStateOf(Checkpoint stored, Path where) {
        if (stored.state() != state) {
            throw CommandException.failure(where + " holds state that was kept with --state " + spell(stored.state())
                    + ". Go on with that; or, to change it, name another --dir and give the earlier one as the input.");
        }
    }

    static String spell(StateBackend state) {
        return state.name().toLowerCase(Locale.ROOT);
    }

    /** The ways out of a full budget, as a sentence. */
    String adviceAtBudget() {
        return state == StateBackend.MEMORY
                ? "Give it more with --memory, or begin anew with --state rocksdb, which keeps state on disk."
                : "Give it more with --memory: even with --state rocksdb, one key's state and the results that close together must fit.";
    }

    /** Refuses what is wrong in itself, before any input is read. */
    void check() {
        if (workers < 0 || workers > MOST_WORKERS) {
            throw CommandException.usage("--workers must be from 0 to " + MOST_WORKERS + ".");
        }
        if (cpus != null) {
            CpuLists.parse(cpus);
        }
        if (state == StateBackend.ROCKSDB && memoryBytes != null && memoryBytes < LEAST_ROCKSDB_BYTES) {
            throw CommandException.usage(
                    "--state rocksdb needs a --memory of at least " + ByteSizes.spell(LEAST_ROCKSDB_BYTES) + ".");
        }
    }

    EngineBuilder builder(Pipeline pipeline, Consumer<Diagnostic> warnings) {
        try {
            EngineBuilder builder =
                    Engine.builder(pipeline).workers(workers).state(state).diagnostics(warnings);
            if (cpus != null) {
                builder.cpus(CpuLists.parse(cpus));
            }
            if (waitStrategy != null) {
                builder.waitStrategy(waitStrategy);
            }
            if (memoryBytes != null) {
                builder.memoryBytes(memoryBytes);
            }
            return builder;
        } catch (IllegalArgumentException e) {
            throw CommandException.usage(e);
        }
    }
}
