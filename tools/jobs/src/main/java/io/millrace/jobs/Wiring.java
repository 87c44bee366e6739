package io.millrace.jobs;

import static io.millrace.connectors.output.OutputSettings.LATE;
import static io.millrace.connectors.output.OutputSettings.REJECTS;
import static java.util.Objects.requireNonNull;

import io.millrace.Engine;
import io.millrace.EngineBuilder;
import io.millrace.EventTime;
import io.millrace.Explanation;
import io.millrace.Flow;
import io.millrace.Pipeline;
import io.millrace.Source;
import io.millrace.StateBackend;
import io.millrace.Stats;
import io.millrace.connectors.RowOutput;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.error.MemoryBudgetException;
import io.millrace.extension.Reject;
import io.millrace.extension.Sink;
import io.millrace.jobs.internal.query.EventRange;
import io.millrace.jobs.internal.query.JobDefinition;
import io.millrace.jobs.internal.query.QueryPlan;
import io.millrace.jobs.internal.query.SourceShape;
import io.millrace.jobs.internal.setting.Values;
import io.millrace.jobs.internal.store.JobChanges;
import io.millrace.jobs.internal.store.StoredSettings;
import io.millrace.jobs.spec.Execution;
import io.millrace.jobs.spec.SettingException;
import io.millrace.jobs.spec.Timing;
import io.millrace.row.Row;
import io.millrace.row.RowBatch;
import io.millrace.row.Schema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Joins a job to its outputs, in the same way for a first run, a resumed one and a replay. */
record Wiring(Outputs outputs, LeftOutRows leftOut, RunContext context) {
    /** Where a job's rows enter its pipeline, and the results that leave it. */
    record Ends(Map<String, Source> sources, List<Flow> results) {}

    /**
     * Builds a job into a pipeline. Its sinks are the same whichever outputs have a file, since the engine
     * counts them as part of the job.
     */
    Ends wire(
            JobDefinition job,
            Pipeline pipeline,
            Map<String, SourceShape> shapes,
            boolean live,
            BooleanSupplier givenUp) {
        UnaryOperator<RowOutput> styled = output -> output.zone(job.zone())
                .publishing(outputs.publishing(live))
                .givenUpWhen(givenUp)
                .waitingForBrokersWhile(() -> live && !context.isStopRequested());
        try {
            Map<String, Source> sources = new LinkedHashMap<>();
            job.sources().forEach((name, source) -> {
                SourceShape shape = requireNonNull(shapes.get(name));
                sources.put(
                        name, pipeline.source(name, shape.schema(), eventTime(source.timing(), shape.timeColumn())));
            });
            QueryPlan.Flows flows = QueryPlan.build(job, sources, shapes);
            flows.results().forEach((name, result) -> result.rows().toBatches(name, sinkOf(job, name, result, styled)));
            job.scopes().forEach((scope, names) -> {
                Flow late = requireNonNull(flows.late().get(scope));
                LateRowWarnings.countByReason(job, late, scope);
                Consumer<Row> firstLate = live ? new FirstLateRows(context, scope, late.schema(), job) : row -> {};
                Sink<Row> lateRows = leftOut.sink(
                        scope, LATE, firstLate, output -> styled.apply(output).rows(late.schema()));
                late.to(scope.sink(LATE.key()), lateRows);
                Sink<Reject> rejects = leftOut.sink(
                        scope,
                        REJECTS,
                        leftOut.firstUnreadableRows(scope),
                        output -> styled.apply(output).rejects());
                Source[] others = names.stream().skip(1).map(sources::get).toArray(Source[]::new);
                requireNonNull(sources.get(names.get(0))).rejectsTo(scope.sink(REJECTS.key()), rejects, others);
            });
            nameDestinations(job, shapes, pipeline);
            return new Ends(
                    sources,
                    flows.results().values().stream()
                            .map(QueryPlan.Result::rows)
                            .toList());
        } catch (IllegalArgumentException e) {
            throw new SettingException("{}", e);
        }
    }

    /** A sink that keeps nothing can begin anew with any change, so it has another destination in each version of the job. */
    private void nameDestinations(JobDefinition job, Map<String, SourceShape> shapes, Pipeline pipeline) {
        if (outputs.sinks().isEmpty()) {
            return;
        }
        String version = Integer.toHexString(
                (StoredSettings.describe(JobChanges.essence(job)).toString() + new TreeMap<>(shapes)).hashCode());
        pipeline.explain().steps().stream()
                .filter(step -> step.kind().equals("sink"))
                .map(Explanation.Step::name)
                .distinct()
                .forEach(sink ->
                        pipeline.destination(sink, outputs.destinationOf(sink).orElse(sink + " of job " + version)));
    }

    /** For a job that is only planned, and whose outputs are unknown. */
    Wiring withoutOutputs(JobDefinition job) {
        Outputs none = new Outputs(context, Execution.DEFAULT, null);
        return new Wiring(none, new LeftOutRows(job.scopes().keySet(), none, context, true), context);
    }

    private Sink<RowBatch> sinkOf(
            JobDefinition job, String name, QueryPlan.Result result, UnaryOperator<RowOutput> styled) {
        Schema schema = result.rows().schema();
        Sink<RowBatch> sink = outputs.of(name, requireNonNull(job.formats().get(name)))
                .map(output -> styled.apply(output).key(result.key()))
                .map(output -> result.showsKind() ? output.batchesWithKind(schema) : output.batches(schema))
                .orElseGet(RowOutput::discarding);
        return !context.hasStatusPage()
                ? sink
                : context.monitor().watch(name, sink, schema, result.view(), result.showsKind());
    }

    /** Rows that have no time column go by the clock. */
    private static EventTime eventTime(Timing timing, @Nullable String column) {
        if (timing.ingest() || column == null) {
            return EventTime.ingest();
        }
        EventTime time = EventTime.of(column).doubtPastLeaps();
        time = timing.outOfOrder() == null ? time : time.outOfOrder(timing.outOfOrder());
        time = timing.idle() == null ? time : time.idle(timing.idle());
        return timing.maxAhead() == null ? time : time.maxAhead(timing.maxAhead());
    }

    EngineBuilder builder(Pipeline pipeline, Execution execution) {
        try {
            // The job has warnings of its own for late rows, which know its settings.
            EngineBuilder builder = Engine.builder(pipeline)
                    .workers(Objects.requireNonNullElse(execution.workers(), 1))
                    .state(execution.state())
                    .diagnostics(diagnostic -> {
                        if (diagnostic.kind() != Diagnostic.Kind.LATE_ROWS) {
                            context.report(diagnostic);
                        }
                    });
            if (!execution.cpus().isEmpty()) {
                builder.cpus(execution.cpus().stream().mapToInt(cpu -> cpu).toArray());
            }
            Optional.ofNullable(execution.waiting()).ifPresent(builder::waitStrategy);
            Optional.ofNullable(execution.memoryBytes()).ifPresent(builder::memoryBytes);
            return builder;
        } catch (IllegalArgumentException e) {
            throw new SettingException("{}", e);
        }
    }

    /** Adds the ways out of a full budget that a job has. */
    static MemoryBudgetException explain(MemoryBudgetException full, Execution execution, Message more) {
        Message advice = execution.state() == StateBackend.MEMORY
                ? Message.of(", or begin anew with {}, which keeps state on disk", Setting.STATE.to("rocksdb"))
                : Message.of(
                        ": even with {}, one key's state and the results that close together must fit",
                        Setting.STATE.to("rocksdb"));
        Message message = Message.of(
                        "The state of '{}' has reached its budget of {}.",
                        full.operator(),
                        Values.spellBytes(full.budgetBytes()))
                .then(" Give it more with {}{}.{}", Setting.MEMORY, advice, more);
        return new MemoryBudgetException(message, full.operator(), full.budgetBytes(), full);
    }

    /** Reports what the counts of a run show, and sums it up. */
    JobOutcome outcome(JobDefinition job, Stats stats, JobOutcome.Ending ending, long recovered) {
        LateRowWarnings.of(job, stats).forEach(context::report);
        QueryPlan.of(job)
                .warnings(stats)
                .forEach(warning -> context.report(Diagnostic.of(Diagnostic.Kind.DOUBTFUL_RESULTS, "", warning)));
        if (stats.rows() == 0 && ending == JobOutcome.Ending.FINISHED) {
            job.sources().values().stream()
                    .map(EventRange::of)
                    .filter(range -> !range.equals(EventRange.ALL))
                    .findFirst()
                    .ifPresent(range -> context.report(
                            Diagnostic.of(Diagnostic.Kind.DOUBTFUL_RESULTS, "", range.isEmptyWarning(job.zone()))));
        }
        long unreadable = job.scopes().keySet().stream()
                .map(scope -> scope.sink(REJECTS.key()))
                .filter(sink -> !outputs.has(sink))
                .mapToLong(stats::results)
                .sum();
        if (unreadable > 0) {
            Message advice = Message.of(
                    "{} could not be read. {} names a file for such rows.",
                    Values.counted(unreadable, "row"),
                    REJECTS.to("FILE"));
            context.report(new Diagnostic(Diagnostic.Kind.UNREADABLE_ROWS, "", Map.of("rows", unreadable), advice));
        }
        return new JobOutcome(
                ending,
                stats.rows(),
                stats.late(),
                stats.rejected(),
                job.query().calendar() == null ? 0 : stats.filtered() - LateRowWarnings.droppedInCounting(job, stats),
                results(job, stats),
                recovered,
                job.formats().size(),
                leftOut.areAny(stats),
                leftOut.whereabouts(stats));
    }

    /** How many results have been written. */
    long results(JobDefinition job, Stats stats) {
        return job.formats().keySet().stream()
                .filter(outputs::has)
                .mapToLong(stats::results)
                .sum();
    }
}
