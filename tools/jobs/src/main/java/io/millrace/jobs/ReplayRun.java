package io.millrace.jobs;

import static io.millrace.connectors.output.OutputSettings.OUT;
import static io.millrace.jobs.internal.setting.JobSettings.FROM;
import static io.millrace.jobs.internal.setting.JobSettings.INFO;
import static java.util.Objects.requireNonNullElse;

import io.millrace.EngineBuilder;
import io.millrace.Pipeline;
import io.millrace.ReplayRange;
import io.millrace.Stats;
import io.millrace.connectors.RowOutput;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.error.MemoryBudgetException;
import io.millrace.jobs.internal.query.EventRange;
import io.millrace.jobs.internal.query.JobDefinition;
import io.millrace.jobs.internal.query.QueryPlan;
import io.millrace.jobs.internal.query.Scope;
import io.millrace.jobs.internal.store.JobDirectory;
import io.millrace.jobs.internal.store.StoredJob;
import io.millrace.jobs.spec.OutputSpec;
import io.millrace.jobs.spec.SettingException;
import io.millrace.jobs.spec.SourceSpec;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Runs a stored job over its journal. */
record ReplayRun(ReplaySpec spec, StoredJob stored, RunContext context) {

    JobOutcome run() throws IOException {
        EventRange asked = EventRange.of(spec.since(), spec.until());
        JobDefinition job = stored.job()
                .withSources(
                        (name, source) -> EventRange.of(source).within(asked).on(source));
        job.sources().values().forEach(EventRange::requireSound);
        Outputs outputs = new Outputs(context, spec.execution(), null);
        boolean wantsAside = spec.late() != null || spec.rejects() != null;
        if (job.formats().size() == 1 || spec.query() != null || spec.output() != null || !wantsAside) {
            String sink = choose(ReplaySpec.QUERY, spec.query(), job.formats().keySet(), "outputs");
            outputs.addResults(
                    sink,
                    Scope.of(job.query(), sink),
                    requireNonNullElse(spec.output(), OutputSpec.to(OutputSpec.STDOUT)));
            if (spec.output() != null
                    && RowOutput.isTopic(spec.output().to())
                    && outputs.of(sink).orElseThrow().isOutputOf(spec.dir())) {
                throw new SettingException(
                        "{} is the topic that the run in {} writes to, and a replay would double its results. Name another.",
                        OUT,
                        spec.dir());
            }
        }
        // It can write such rows of only one scope at a time, and then answers for no other.
        Collection<Scope> scopes = job.scopes().keySet();
        if (wantsAside || spec.source() != null) {
            Scope scope = scopes.contains(Scope.JOB)
                    ? Scope.JOB
                    : new Scope(choose(
                            ReplaySpec.SOURCE, spec.source(), job.sources().keySet(), "sources"));
            outputs.addAside(scope, spec.late(), spec.rejects());
            scopes = wantsAside ? List.of(scope) : scopes;
        }
        outputs.check(List.of(spec.dir()));
        Wiring wiring = new Wiring(outputs, new LeftOutRows(scopes, outputs, context, true), context);
        boolean finished =
                spec.follow() || new JobDirectory(spec.dir()).finish().isPresent();
        if (!finished || spec.to() != null) {
            outputs.expectNoEnd();
        }
        Stats stats = replay(job, wiring);
        boolean isStopped = spec.follow() && context.isStopRequested();
        if (isStopped) {
            context.note(
                    "Stopped, so {} are left out.", QueryPlan.of(job).pending().leftOut());
        }
        if (stored.amended()) {
            warn(
                    "The job in {} has been changed since it began. These are its present results, and those that it wrote before the change may differ.",
                    spec.dir());
        }
        if ((spec.from() != null || spec.to() != null) && wiring.results(job, stats) == 0) {
            warn(
                    "No result lies in that range. {} and {} are times at which rows were journaled, and not those in the rows; {} shows them.",
                    FROM,
                    ReplaySpec.TO,
                    INFO.to(spec.dir()));
        }
        if (!finished && spec.to() == null) {
            warn(
                    "The run in {} has not finished, so {} are left out.",
                    spec.dir(),
                    QueryPlan.of(job).pending().leftOut());
        }
        return wiring.outcome(job, stats, isStopped ? JobOutcome.Ending.STOPPED : JobOutcome.Ending.FINISHED, 0);
    }

    private Stats replay(JobDefinition job, Wiring wiring) {
        Pipeline pipeline = Pipeline.create();
        wiring.wire(job, pipeline, stored.shapes(), /* live= */ spec.follow(), () -> false);
        try {
            spec.parameters().forEach(pipeline.parameters()::pin);
        } catch (IllegalArgumentException e) {
            throw new SettingException("{}", e);
        }
        EngineBuilder builder = wiring.builder(pipeline, spec.execution());
        context.monitor().replaying(pipeline, builder);
        context.enter(JobProgress.Phase.REPLAYING);
        try {
            return spec.follow()
                    ? follow(builder, range(job))
                    : context.stoppable(() -> builder.replay(spec.dir(), range(job)));
        } catch (MemoryBudgetException e) {
            throw Wiring.explain(e, spec.execution(), Message.EMPTY);
        }
    }

    /** Unlike a plain replay it is not abandoned at a stop, which is its usual end, so that the outputs are closed properly. */
    private Stats follow(EngineBuilder builder, ReplayRange range) {
        AtomicBoolean stopped = new AtomicBoolean();
        JobProgress replaying = context.progress();
        context.reading(() -> stopped.set(true), () -> replaying);
        return builder.replay(spec.dir(), range.followUntil(stopped::get));
    }

    private ReplayRange range(JobDefinition job) {
        try {
            ReplayRange range =
                    spec.from() == null ? ReplayRange.all() : ReplayRange.all().from(spec.from());
            range = spec.to() == null ? range : range.to(spec.to());
            if (spec.since() != null || spec.until() != null) {
                for (Map.Entry<String, SourceSpec> source : QueryPlan.asRead(job, () -> Optional.of(stored.shapes()))
                        .sources()
                        .entrySet()) {
                    EventRange rows = EventRange.of(source.getValue());
                    if (!rows.equals(EventRange.ALL)) {
                        range = range.rows(source.getKey(), rows.since(), rows.until());
                    }
                }
            }
            return spec.speed() == 0 ? range : range.speed(spec.speed());
        } catch (IllegalArgumentException e) {
            throw new SettingException("{}", e);
        }
    }

    private String choose(Setting choice, @Nullable String given, Set<String> names, String what) {
        return names.stream()
                .filter(name -> given == null ? names.size() == 1 : name.equalsIgnoreCase(given))
                .findFirst()
                .orElseThrow(() -> new SettingException(
                        "The {} of the job in {} are {}. Pick one with {}.",
                        what,
                        spec.dir(),
                        String.join(", ", names),
                        choice));
    }

    private void warn(String template, Object... arguments) {
        context.report(Diagnostic.of(Diagnostic.Kind.DOUBTFUL_RESULTS, "", Message.of(template, arguments)));
    }
}
