package io.millrace.jobs.spec;

import static io.millrace.jobs.internal.setting.JobSettings.WORKERS;

import io.millrace.StateBackend;
import io.millrace.WaitStrategy;
import io.millrace.diagnostic.Setting;
import io.millrace.monitoring.HttpAddress;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a job runs. None of this changes its results, so all but the place of its state may differ when it resumes.
 *
 * @param workers how many worker threads; with 0, the reading thread does the work. The default is one, or none where large files of text leave no core for it.
 * @param cpus the processors to pin them to. If there are none, they are pinned where a core is spare.
 * @param waiting how an idle worker waits, if not in the engine's default way
 * @param memoryBytes the most memory for state, if not half of the machine's
 * @param state where state is kept
 * @param http where to serve the status page, metrics and health
 * @param kafkaConfig a file of properties for Kafka's clients, which are never shown or stored
 * @param kafkaAppend whether to resume though an output topic lacks the results so far, or holds others
 */
public record Execution(
        @Nullable Integer workers,
        List<Integer> cpus,
        @Nullable WaitStrategy waiting,
        @Nullable Long memoryBytes,
        StateBackend state,
        @Nullable HttpAddress http,
        @Nullable Path kafkaConfig,
        boolean kafkaAppend) {
    /** The default workers with their state in memory, and no status page. */
    public static final Execution DEFAULT =
            new Execution(null, List.of(), null, null, StateBackend.MEMORY, null, null, false);

    private static final int MOST_WORKERS = 256;
    private static final long LEAST_ROCKSDB_BYTES = 8 << 20;

    /** Refuses what no engine could run with. */
    public Execution {
        cpus = List.copyOf(cpus);
        if (workers != null && (workers < 0 || workers > MOST_WORKERS)) {
            throw new SettingException("{} must be from 0 to {}.", WORKERS, MOST_WORKERS);
        } else if (state == StateBackend.ROCKSDB && memoryBytes != null && memoryBytes < LEAST_ROCKSDB_BYTES) {
            throw new SettingException("{} needs a {} of at least 8m.", Setting.STATE.to("rocksdb"), Setting.MEMORY);
        }
    }

    /** The same with another number of workers. */
    public Execution onWorkers(int count) {
        return new Execution(count, cpus, waiting, memoryBytes, state, http, kafkaConfig, kafkaAppend);
    }

    /** The same with the status page on a port of loopback. With 0, a free one is picked. */
    public Execution serving(int port) {
        return new Execution(
                workers, cpus, waiting, memoryBytes, state, HttpAddress.loopback(port), kafkaConfig, kafkaAppend);
    }

    /** The same with this much memory for state, at most. */
    public Execution withMemoryBytes(long bytes) {
        return new Execution(workers, cpus, waiting, bytes, state, http, kafkaConfig, kafkaAppend);
    }
}
