package io.millrace.jobs;

import static io.millrace.jobs.internal.setting.JobSettings.CLOCK;
import static io.millrace.jobs.internal.setting.JobSettings.EARLY;
import static io.millrace.jobs.internal.setting.JobSettings.LATEST;

import io.millrace.Engine;
import io.millrace.EngineBuilder;
import io.millrace.Pipeline;
import io.millrace.Stats;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.WiderRowException;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.error.MemoryBudgetException;
import io.millrace.jobs.internal.query.CorrectedRows;
import io.millrace.jobs.internal.query.JobDefinition;
import io.millrace.jobs.internal.query.QueryPlan;
import io.millrace.jobs.internal.setting.Values;
import io.millrace.jobs.internal.store.JobChanges;
import io.millrace.jobs.internal.store.JobDirectory;
import io.millrace.jobs.internal.store.StoredJob;
import io.millrace.jobs.spec.Execution;
import io.millrace.jobs.spec.Query;
import io.millrace.jobs.spec.SourceSpec;
import io.millrace.jobs.spec.Storage;
import io.millrace.jobs.spec.Timing;
import io.millrace.jobs.spec.Windowing;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One engine, from its start to the end of the open inputs or a stop.
 *
 * @param standby what has waited for the directory, if the job stands by
 * @param upgrade how the job takes over from the stored one, if it does
 */
record JobAttempt(
        JobSpec spec,
        JobDefinition job,
        Wiring wiring,
        OpenInputs inputs,
        @Nullable JobStandby standby,
        @Nullable JobUpgrade upgrade) {
    private static final long LARGE_TEXT_BYTES = 256 << 20;

    /** @param resumed the job that the directory has, if it has one */
    JobOutcome run(@Nullable JobDirectory directory, @Nullable StoredJob resumed, boolean readsOnlyFiles)
            throws IOException {
        RunContext context = wiring.context();
        QueryPlan plan = QueryPlan.of(job);
        Assembly assembly = Optional.ofNullable(standby)
                .flatMap(waited -> waited.assemblyFor(job, inputs))
                .orElseGet(() -> Assembly.of(spec, execution(), job, wiring, inputs.shapes(), inputs.isLive()));
        // A replay of an upgraded job has no use for the state that the old one began with.
        boolean losesOrigin = upgrade != null && directory != null && directory.hasOrigin();
        StoredJob current = new StoredJob(
                JobChanges.essence(job),
                inputs.shapes(),
                resumed != null
                        && (resumed.amended()
                                || losesOrigin
                                || (upgrade == null && JobChanges.changesResults(job, inputs.shapes(), resumed))));
        if (upgrade != null) {
            upgrade.prepare(assembly.builder(), current);
        }
        inputs.notes().release();
        Pipeline pipeline = assembly.pipeline();
        Stream.of(
                        inputs.isLive() ? Stream.<Message>empty() : uselessForFiles(),
                        plan.warnings().stream(),
                        CorrectedRows.warnings(job, inputs.shapes()))
                .flatMap(warnings -> warnings)
                .forEach(warning -> context.reportOnce(Diagnostic.of(Diagnostic.Kind.DOUBTFUL_SETTING, "", warning)));
        EngineBuilder builder = assembly.builder();
        context.monitor().starting(pipeline, builder);
        if (directory != null && resumed != null) {
            context.note("Resuming the job in {}.", directory.path());
            context.enter(JobProgress.Phase.RECOVERING);
        } else if (directory != null) {
            directory.store(current);
            Optional.ofNullable(spec.storage()).map(Storage::warmUp).ifPresent(warmUp -> {
                context.note(
                        "Warming up from {}.",
                        warmUp.runs().stream().map(Path::toString).collect(Collectors.joining(", ")));
                context.enter(JobProgress.Phase.REPLAYING);
            });
        }
        Stats stats;
        boolean finished;
        long recovered;
        try (Engine engine = standby == null ? builder.start() : standby.start(builder)) {
            // Only now, so that after a change which the engine refuses, the earlier job still resumes.
            if (directory != null) {
                directory.store(current);
            }
            recovered =
                    resumed == null ? 0 : engine.stats().rows() + engine.stats().rejected();
            context.reading(inputs::stop, () -> inputs.progress(engine));
            context.monitor().running(engine);
            if (resumed != null) {
                context.note("Recovered: the input goes on after {}.", Values.counted(recovered, "row"));
            }
            finished = pump(engine, assembly.ends(), assembly.givenUp());
            context.monitor().stopping();
            stats = engine.stats();
            context.enter(JobProgress.Phase.STOPPING);
        } catch (MemoryBudgetException e) {
            boolean isBatch = readsOnlyFiles && job.sources().keySet().stream().anyMatch(job::isBatchOfFiles);
            throw Wiring.explain(e, spec.execution(), plan.adviceWhenFull(pipeline, e.operator(), isBatch));
        }
        if (!finished) {
            context.note(
                    "Stopped, with {}.{}",
                    plan.pending().atStop(),
                    directory == null ? "" : " Run it again to resume.");
        }
        if (directory != null && stats.late() + stats.partlyLate() > 0) {
            context.note(
                    "The limits on lateness are part of the job in {}. To change one, give {} and new outputs.",
                    directory.path(),
                    Setting.UPGRADE);
        }
        return wiring.outcome(job, stats, finished ? JobOutcome.Ending.FINISHED : JobOutcome.Ending.STOPPED, recovered);
    }

    /** On two cores, parsing keeps both busy, and a worker for work as light as that of fixed windows only gets in its way. */
    private Execution execution() {
        Execution given = spec.execution();
        boolean isParsingTheCost = Runtime.getRuntime().availableProcessors() <= 2
                && job.query() instanceof Query.Windowed windowed
                && windowed.windows() instanceof Windowing.Aligned
                && job.source(Query.TRADES).corrections() == null
                && inputs.textBytes() >= LARGE_TEXT_BYTES;
        return isParsingTheCost && given.workers() == null && given.cpus().isEmpty() ? given.onWorkers(0) : given;
    }

    /** A warning for each setting that cannot do what it is meant to where no input is live. */
    private Stream<Message> uselessForFiles() {
        List<Timing> timings =
                job.sources().values().stream().map(SourceSpec::timing).toList();
        Stream.Builder<Message> warnings = Stream.builder();
        if (timings.stream().anyMatch(timing -> timing.idle() != null)) {
            warnings.add(Message.of("{} does nothing here: it is for pipes, and a file is never quiet.", Setting.IDLE));
        }
        if (job.revisions().anyMatch(revisions -> revisions.allowedLateness() != null)
                && job.sources().keySet().stream().allMatch(job::isBatchOfFiles)) {
            warnings.add(Message.of(
                    "{} does nothing here: without {}, files are a batch, in which no row is late.",
                    Setting.ALLOWED_LATENESS,
                    Setting.OUT_OF_ORDER));
        }

        if (job.query() instanceof Query.AsOf join && join.match() == Query.Match.LATEST) {
            warnings.add(Message.of(
                    "{} goes by arrival, and files are read in turns of many rows, so a trade's quote may be far from its time.",
                    LATEST));
        }
        if (timings.stream().anyMatch(Timing::ingest)) {
            warnings.add(Message.of(
                    "With {}, the rows of a file have the time at which they are read.", CLOCK.to("ingest")));
        }
        if (job.revisions().anyMatch(revisions -> revisions.early() != null)) {
            warnings.add(Message.of(
                    "{} goes by the time that reading takes, so a file gives other early results in each run, or none.",
                    EARLY));
        }
        return warnings.build();
    }

    /** Returns whether the input has ended, or is no longer needed. */
    private boolean pump(Engine engine, Wiring.Ends ends, AtomicBoolean givenUp) {
        if (!wiring.outputs().haveReader()) {
            wiring.context().noReaderCanHoldItUp();
        }
        boolean ended;
        try (LimitWatch limits = new LimitWatch(engine, ends.results(), inputs::stop)) {
            ended = read(engine, ends, limits, givenUp) || limits.isReached();
        }
        if (ended) {
            engine.finish();
        } else {
            engine.drain();
            wiring.context().noReaderCanHoldItUp();
        }
        return ended;
    }

    private boolean read(Engine engine, Wiring.Ends ends, LimitWatch limits, AtomicBoolean givenUp) {
        try {
            return inputs.pump(engine, ends.sources());
        } catch (WiderRowException | InputException e) {
            // The results of the rows before the fault are right, and are kept. Whether a fault after a LIMIT is met
            // depends on timing.
            if (e instanceof InputException || LimitWatch.areLimited(ends.results())) {
                engine.drain();
                if (limits.isReached()) {
                    return false;
                }
            }
            givenUp.set(true);
            throw e;
        }
    }
}
