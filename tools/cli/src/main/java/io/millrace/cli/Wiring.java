package io.millrace.cli;

import static java.util.Objects.requireNonNull;

import io.millrace.Flow;
import io.millrace.Pipeline;
import io.millrace.Source;
import io.millrace.Stats;
import io.millrace.connectors.RowOutput;
import io.millrace.connectors.output.OutputMismatchException;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.error.MemoryBudgetException;
import io.millrace.extension.Reject;
import io.millrace.extension.Sink;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Joins a job to its outputs, the same way for a first run, a resumed one and a replay, and sums up how it went. */
final class Wiring {
    private Job job;
    private final Outputs outputs;

    private final Messages messages;
    private final LeftOutRows leftOut;
    private final Map<Scope, UnreadableRows> unreadableRows = new HashMap<>();
    private final Stopwatch stopwatch = new Stopwatch();
    private long recoveredRows;

    Wiring(Job job, Outputs outputs, Messages messages) {
        this.job = job;
        this.outputs = outputs;

        this.messages = messages;
        leftOut = new LeftOutRows(job, outputs, messages);
    }

    Job job() {
        return job;
    }

    /** Takes a job with the same sources and outputs in place of its own. */
    void replace(Job changed) {
        job = changed;
    }

    LeftOutRows leftOut() {
        return leftOut;
    }

    Outputs outputs() {
        return outputs;
    }

    /**
     * Builds the job into a pipeline, and returns its sources. Its sinks are the same whichever outputs have a file,
     * since the engine counts them as part of the job.
     */
    Map<String, Source> wire(
            Pipeline pipeline, Map<String, Shape> shapes, boolean live, BooleanSupplier givenUp, Monitor monitor) {
        UnaryOperator<RowOutput> styled = output -> output.zone(job.zone())
                .givenUpWhen(givenUp)
                .waitingForBrokersWhile(() -> live && !outputs.isSignalled());
        try {
            Map<String, Source> sources = new LinkedHashMap<>();
            job.sources().forEach((name, intake) -> {
                Shape shape = requireNonNull(shapes.get(name));
                sources.put(
                        name,
                        pipeline.source(name, shape.schema(), intake.timing().eventTime(shape.timeColumn())));
            });
            Map<String, Query.Feed> feeds = new LinkedHashMap<>();
            sources.forEach((name, source) -> feeds.put(name, Feeds.of(source, requireNonNull(shapes.get(name)), job)));
            Query.Flows flows = job.query().apply(feeds, job.zone());
            flows.results().forEach((name, result) -> writeResult(name, result, styled, monitor));
            job.scopes().forEach((scope, names) -> {
                writeLate(scope, requireNonNull(flows.late().get(scope)), live, styled);
                writeRejects(scope, names.stream().map(sources::get).toArray(Source[]::new), styled);
            });
            return sources;
        } catch (IllegalArgumentException e) {
            throw CommandException.usage(e);
        }
    }

    private void writeResult(String name, Query.Result result, UnaryOperator<RowOutput> styled, Monitor monitor) {
        Schema schema = result.rows().schema();
        Sink<Row> sink = outputs.of(name, job.format(name))
                .map(styled)
                .map(output -> output.key(result.key()))
                .map(output -> result.showsKind() ? output.rowsWithKind(schema) : output.rows(schema))
                .orElseGet(Unkept::new);
        Summary summary = job.query() instanceof WindowedQuery windowed ? windowed.summary() : null;
        result.rows().to(name, monitor.watch(name, summary, result, sink));
    }

    private void writeLate(Scope scope, Flow late, boolean live, UnaryOperator<RowOutput> styled) {
        LateRows.countByReason(late, scope);
        String sink = scope.sink(LateRows.SINK);
        Function<RowOutput, Sink<Row>> encoding = output -> styled.apply(output).rows(late.schema());
        Sink<Row> shown = live ? new FirstLateRows(messages, late.schema(), job.zone()) : new Unkept<>();
        late.to(
                sink,
                outputs.of(sink).map(encoding).orElseGet(() -> leftOut.sink(scope, LateRows.SINK, shown, encoding)));
    }

    private void writeRejects(Scope scope, Source[] sources, UnaryOperator<RowOutput> styled) {
        String sink = scope.sink(UnreadableRows.SINK);
        Function<RowOutput, Sink<Reject>> encoding =
                output -> styled.apply(output).rejects();
        Sink<Reject> shown = unreadableRows.computeIfAbsent(scope, first -> new UnreadableRows(messages));
        sources[0].rejectsTo(
                sink,
                outputs.of(sink)
                        .map(encoding)
                        .orElseGet(() -> leftOut.sink(scope, UnreadableRows.SINK, shown, encoding)),
                Arrays.copyOfRange(sources, 1, sources.length));
    }

    /** Whether all that a batch of files may write before its end can be taken back. */
    boolean canStartOver() {
        List<String> sinks = new ArrayList<>(
                job.query().waitsForWatermark() ? List.of() : job.query().results());
        job.scopes().keySet().forEach(scope -> sinks.add(scope.sink(UnreadableRows.SINK)));
        return job.timings().allMatch(Timing::writesOnlyAtEndOfFiles) && outputs.canStartOver(sinks);
    }

    /** Shows a warning of the engine's. */
    void passOn(Diagnostic warning) {
        if (warning.kind() != Diagnostic.Kind.LATE_ROWS) {
            messages.warn(warning.message().spell(Flags.NAMES));
        }
    }

    /** Adds the way on for a file that cannot be put back. */
    CommandException explain(OutputMismatchException mismatch, JobDirectory directory) throws IOException {
        Optional<Path> damaged = mismatch.damagedFile();
        String wayOn = damaged.isEmpty() ? "" : wayOn(damaged.get(), directory);
        return CommandException.failure(mismatch.message().spell(Flags.NAMES) + wayOn, mismatch);
    }

    private String wayOn(Path file, JobDirectory directory) throws IOException {
        boolean isPruned = directory.isPruned();
        if (isPruned || directory.read().amended()) {
            return (isPruned ? " The journal has been pruned" : " The job has been changed since it began")
                    + ", so no replay can write it anew. To go on with new files, run"
                    + " 'millrace checkpoint save " + directory.path()
                    + " NAME' and begin another --dir with --savepoint.";
        }
        return " Or write it anew with 'millrace replay " + directory.path() + " " + outputs.optionOf(file) + " " + file
                + "', and then resume.";
    }

    /** Says what a full budget means on the command line. */
    CommandException explain(MemoryBudgetException full, RunningOptions running, boolean isBatch) {
        return CommandException.failure(
                "The state of '" + full.operator() + "' has reached its budget of "
                        + ByteSizes.spell(full.budgetBytes())
                        + ". " + running.adviceAtBudget()
                        + (isBatch ? " " + job.query().pending().batchAdvice : ""),
                full);
    }

    /** Says how far earlier runs had come. Their rows count in the closing line, but not towards its pace. */
    void reportRecovery(Stats stats) {
        recoveredRows = stats.rows() + stats.rejected();
        messages.say("Recovered: the input goes on after " + Messages.count(recoveredRows, "row") + ".");
    }

    /** Prints the warnings and the closing line, and returns the exit code. */
    int report(Stats stats, boolean finished) {
        long unreadable = 0;
        for (Map.Entry<Scope, List<String>> group : job.scopes().entrySet()) {
            Scope scope = group.getKey();
            Timing timing = job.intake(group.getValue().get(0)).timing();
            LateRows.warnings(stats, scope, job.query(), timing).forEach(messages::warn);
            String rejects = scope.sink(UnreadableRows.SINK);
            unreadable += outputs.has(rejects) ? 0 : stats.results(rejects);
        }
        LateRows.partlyLate(stats, job.query(), job.timings().findFirst().orElseThrow())
                .ifPresent(messages::warn);
        job.query().warnings(stats).forEach(messages::warn);
        if (unreadable > 0) {
            messages.warn(Messages.count(unreadable, "row")
                    + " could not be read. --rejects FILE names a file for such rows.");
        }
        long read = stats.rows() + stats.rejected();
        messages.say(
                Messages.count(read, "row") + " read, " + Messages.grouped(stats.late()) + " late, "
                        + Messages.grouped(stats.rejected()) + " rejected; "
                        + Messages.count(results(stats), "result") + " " + stopwatch.pace(read - recoveredRows),
                leftOut.whereabouts(stats));
        return finished && leftOut.areAny(stats) ? Exit.ROWS_LEFT_OUT : Exit.OK;
    }

    /** How many results have been written. */
    long results(Stats stats) {
        return job.query().results().stream()
                .filter(outputs::has)
                .mapToLong(stats::results)
                .sum();
    }
}
