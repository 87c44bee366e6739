package io.millrace.jobs;

import io.millrace.connectors.output.OutputSettings;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Setting;
import io.millrace.jobs.internal.setting.JobSettings;
import io.millrace.jobs.spec.SettingTexts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Runs and resumes a small job in a temporary directory. A standby may not open its own inputs and outputs, and would otherwise spend
 * most of its takeover loading the thousand classes that read and write them.
 */
final class Rehearsal {
    private static final AtomicBoolean IS_DONE = new AtomicBoolean();
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    private static final JobHost SILENT = new JobHost() {
        @Override
        public void report(Diagnostic diagnostic) {}
    };

    private Rehearsal() {}

    /** Only a process's first call does anything. If that fails, the takeover is only slower. */
    static void runOnce(boolean inSql) {
        if (IS_DONE.getAndSet(true)) {
            return;
        }
        try {
            Path scratch = Files.createTempDirectory("millrace-rehearsal-");
            try {
                rehearse(scratch, inSql);
            } finally {
                try (Stream<Path> paths = Files.walk(scratch)) {
                    paths.sorted(Comparator.reverseOrder())
                            .forEach(path -> path.toFile().delete());
                }
            }
        } catch (IOException | UncheckedIOException e) {
            System.getLogger("io.millrace").log(System.Logger.Level.DEBUG, "Cannot rehearse a takeover.", e);
        }
    }

    private static void rehearse(Path scratch, boolean inSql) throws IOException {
        Path feed = Files.writeString(scratch.resolve("feed.csv"), "time,symbol,price,size\n");
        SettingTexts settings = SettingTexts.NONE
                .with(ReadOption.FOLLOW, true)
                .with(JobSettings.WORKERS, 0)
                .with(OutputSettings.OUT, scratch.resolve("results.csv").toString())
                .with(Setting.DIR, scratch.resolve("run").toString());
        List<String> input = List.of(feed.toString());
        JobSpec spec = inSql
                ? JobSpec.ofSql("SELECT * FROM feed", Map.of("feed", input), settings)
                : JobSpec.ofPreset("bars", List.of(input), settings.with(JobSettings.EVERY, "1s"));
        for (int rows = 1; rows <= 2; rows++) {
            Files.writeString(feed, "2025-01-06T09:3" + rows + ":00Z,A,10.25,100\n", StandardOpenOption.APPEND);
            try (Job job = Job.start(spec, SILENT)) {
                while (job.progress().rows() < rows
                        && !job.hasEnded()
                        && !Thread.currentThread().isInterrupted()) {
                    LockSupport.parkNanos(POLL_NANOS);
                }
            }
        }
    }
}
