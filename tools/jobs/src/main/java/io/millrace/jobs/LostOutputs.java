package io.millrace.jobs;

import static java.util.Objects.requireNonNull;

import io.millrace.Backup;
import io.millrace.Checkpoint;
import io.millrace.Checkpoints;
import io.millrace.EngineBuilder;
import io.millrace.InputEnd;
import io.millrace.Pipeline;
import io.millrace.ReplayRange;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import io.millrace.jobs.internal.query.SourceShape;
import io.millrace.jobs.internal.setting.Values;
import io.millrace.jobs.internal.store.JobDirectory;
import io.millrace.jobs.internal.store.StoredJob;
import io.millrace.jobs.spec.Execution;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Replaces the output files that were lost with a disk, at the first start of a restored job. A replay writes them anew. Where no
 * replay can give their results, they begin empty at the checkpoint. An output of which anything is left is not touched.
 */
record LostOutputs(JobDirectory directory, StoredJob stored, Outputs outputs, Execution execution, RunContext context) {
    /** Lists the places that are being written anew, which a kill would leave there and incomplete. */
    private static final String UNDER_WAY = "rewritten-outputs";

    private static final String DATE = "{date}";
    private static final Pattern DAY = Pattern.compile("(?=(\\d{4}-\\d\\d-\\d\\d))");

    /**
     * Prepares for an engine that is about to resume, and that takes back a provisional end.
     *
     * @param live whether its inputs are
     */
    void replaceToResume(boolean live) throws IOException {
        boolean isProvisional =
                directory.finish().filter(Checkpoint::provisional).isPresent();
        replace(live, isProvisional ? ReplayRange.all().input(InputEnd.OPEN) : ReplayRange.all(), false);
        Files.deleteIfExists(underWay());
    }

    /** Writes those of a job that has finished, and returns whether there were any. */
    boolean replaceAtEnd() throws IOException {
        boolean wereAny =
                replace(stored.shapes().values().stream().anyMatch(SourceShape::endless), ReplayRange.all(), true);
        // More rows may yet take a provisional end back, and the files must then be written without it.
        if (directory.finish().filter(Checkpoint::provisional).isEmpty()) {
            Files.deleteIfExists(underWay());
        }
        return wereAny;
    }

    private Path underWay() {
        return directory.path().resolve(UNDER_WAY);
    }

    private boolean replace(boolean live, ReplayRange range, boolean isFinished) throws IOException {
        if (!Backup.isNewlyRestored(directory.path())) {
            return false;
        }
        Map<String, Long> results = Checkpoints.list(directory.path()).stream()
                .filter(checkpoint -> isFinished || !checkpoint.provisional())
                .reduce((older, newer) -> newer)
                .map(Checkpoint::results)
                .orElse(Map.of());
        List<String> begun = Files.exists(underWay()) ? Files.readAllLines(underWay()) : List.of();
        Map<String, Path> lost = new LinkedHashMap<>();
        for (Map.Entry<String, Path> output : outputs.files().entrySet()) {
            boolean isDue = isFinished || results.getOrDefault(output.getKey(), 0L) > 0;
            if (isDue && (begun.contains(output.getValue().toAbsolutePath().toString()) || isGone(output.getValue()))) {
                lost.put(output.getKey(), output.getValue());
            }
        }
        if (lost.isEmpty()) {
            return false;
        }
        boolean isPruned = directory.isPruned();
        if (isPruned || stored.amended()) {
            String why = isPruned ? "the journal has been pruned" : "the job has been changed since it began";
            lost.forEach((sink, path) -> context.report(Diagnostic.of(
                    Diagnostic.Kind.OUTPUT_DISTURBED,
                    path.toString(),
                    Message.of(
                            "{} is gone, with its {}. No replay can give those again, since {}.{}",
                            path,
                            Values.counted(results.getOrDefault(sink, 0L), "row"),
                            why,
                            isFinished ? "" : " It begins anew, with the rows that follow them."))));
            if (!isFinished) {
                Backup.restartSinks(directory.path(), lost.keySet());
            }
            return true;
        }
        Files.write(
                underWay(),
                lost.values().stream()
                        .map(path -> path.toAbsolutePath().toString())
                        .toList(),
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND,
                StandardOpenOption.SYNC);
        for (Path path : lost.values()) {
            context.note("{} is gone, and is being written anew from the restored journal.", path);
        }
        replay(outputs.only(lost.keySet()), live, range, isFinished);
        return true;
    }

    private void replay(Outputs lost, boolean live, ReplayRange range, boolean isFinished) {
        if (!isFinished) {
            lost.expectNoEnd();
        }
        Wiring wiring = new Wiring(lost, new LeftOutRows(List.of(), lost, context, true), context);
        Pipeline pipeline = Pipeline.create();
        wiring.wire(stored.job(), pipeline, stored.shapes(), live, () -> false);
        EngineBuilder builder = wiring.builder(pipeline, execution);
        context.enter(JobProgress.Phase.RECOVERING);
        context.stoppable(() -> builder.replay(directory.path(), range));
    }

    /** Whether nothing is at a path, or at that of any day if it has a date. */
    private static boolean isGone(Path path) throws IOException {
        Path daily = path.toAbsolutePath();
        if (!daily.toString().contains(DATE)) {
            return !Files.exists(daily);
        }
        while (requireNonNull(daily.getParent()).toString().contains(DATE)) {
            daily = daily.getParent();
        }
        if (!Files.isDirectory(daily.getParent())) {
            return true;
        }
        try (Stream<Path> entries = Files.list(daily.getParent())) {
            return entries.flatMap(
                            entry -> DAY.matcher(entry.getFileName().toString()).results())
                    .noneMatch(day -> Files.exists(Path.of(path.toString().replace(DATE, day.group(1)))));
        }
    }
}
