package io.millrace.benchmarks.flink;

import java.nio.file.Path;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.codehaus.commons.compiler.CompilerFactoryFactory;

/** Flink in this JVM, set up for throughput: heap state, object reuse, no checkpoints and never Kryo. */
public final class LocalFlink {
    private static final String LOOPBACK = "127.0.0.1";

    private LocalFlink() {}

    static StreamExecutionEnvironment environment(int parallelism, Path directory) {
        return StreamExecutionEnvironment.createLocalEnvironment(parallelism, settings(directory));
    }

    /** Settings that keep Flink on loopback, with its files in a directory. */
    public static Configuration settings(Path directory) {
        return new Configuration()
                .set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.STREAMING)
                .set(StateBackendOptions.STATE_BACKEND, "hashmap")
                .set(PipelineOptions.OBJECT_REUSE, true)
                .set(PipelineOptions.GENERIC_TYPES, false)
                .set(RestartStrategyOptions.RESTART_STRATEGY, "none")
                .set(CoreOptions.TMP_DIRS, directory.toString())
                .set(WebOptions.TMP_DIR, directory.toString())
                .set(WebOptions.SUBMIT_ENABLE, false)
                .set(JobManagerOptions.ADDRESS, LOOPBACK)
                .set(JobManagerOptions.BIND_HOST, LOOPBACK)
                .set(TaskManagerOptions.HOST, LOOPBACK)
                .set(TaskManagerOptions.BIND_HOST, LOOPBACK)
                .set(RestOptions.ADDRESS, LOOPBACK)
                .set(RestOptions.BIND_ADDRESS, LOOPBACK)
                .set(RestOptions.BIND_PORT, "0");
    }

    /**
     * Millrace's SQL brings a newer Janino than Flink's. It finds its compiler as a service, which the class loader of
     * Flink's planner hides, but it keeps the first one that it has found.
     */
    public static void loadJanino() {
        try {
            CompilerFactoryFactory.getDefaultCompilerFactory(LocalFlink.class.getClassLoader());
        } catch (Exception e) {
            throw new IllegalStateException("Flink SQL cannot load Janino. Put it on the class path.", e);
        }
    }
}
