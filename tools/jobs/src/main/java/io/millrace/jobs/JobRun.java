package io.millrace.jobs;

import static io.millrace.connectors.output.OutputSettings.REJECTS;
import static io.millrace.jobs.internal.setting.JobSettings.REPLAY;
import static io.millrace.jobs.internal.setting.JobSettings.SAVE;

import io.millrace.Backup;
import io.millrace.Checkpoint;
import io.millrace.Checkpoints;
import io.millrace.Explanation;
import io.millrace.Pipeline;
import io.millrace.UpgradePlan;
import io.millrace.connectors.RowInput;
import io.millrace.connectors.input.UnsortedHistoryException;
import io.millrace.connectors.input.WiderRowException;
import io.millrace.connectors.output.OutputMismatchException;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.error.MillraceException;
import io.millrace.jobs.internal.query.JobDefinition;
import io.millrace.jobs.internal.query.Scope;
import io.millrace.jobs.internal.query.SourceShape;
import io.millrace.jobs.internal.setting.Values;
import io.millrace.jobs.internal.store.JobChanges;
import io.millrace.jobs.internal.store.JobDirectory;
import io.millrace.jobs.internal.store.SourceChanges;
import io.millrace.jobs.internal.store.StoredJob;
import io.millrace.jobs.spec.Query;
import io.millrace.jobs.spec.SettingException;
import io.millrace.jobs.spec.Storage;
import io.millrace.jobs.spec.WarmStart;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a job from its inputs to its outputs: afresh, starting over with wider types, or resuming in its directory. */
final class JobRun {
    private final JobSpec spec;
    private final RunContext context;
    private final Outputs outputs;
    private final Wiring wiring;
    private JobDefinition job;
    private Inputs inputs;
    private @Nullable JobStandby standby;
    private boolean mayUpgrade;

    JobRun(JobSpec spec, RunContext context) throws IOException {
        this.spec = spec;
        this.context = context;
        Storage storage = spec.storage();
        mayUpgrade = storage != null && storage.upgrade();
        JobDefinition given = spec.definition();
        job = storage == null
                ? given
                : predecessor(storage)
                        .map(earlier -> given.withArithmeticOf(earlier.job()).inOrderOf(earlier.job()))
                        .orElse(given);
        outputs = new Outputs(context, spec.execution(), storage);
        spec.outputs().forEach((name, output) -> outputs.addResults(name, Scope.of(given.query(), name), output));
        given.scopes()
                .forEach((scope, sources) -> outputs.addAside(
                        scope,
                        given.source(sources.get(0)).late(),
                        given.source(sources.get(0)).rejects()));
        inputs = Inputs.of(job, context, outputs.kafkaConfig(), storage == null ? null : storage.dir());
        wiring = new Wiring(
                outputs,
                new LeftOutRows(job.scopes().keySet(), outputs, context, storage != null && storage.retain() == null),
                context);
    }

    /** The job of the directory or the savepoint that this one goes on from. */
    private static Optional<StoredJob> predecessor(Storage storage) throws IOException {
        JobDirectory directory = new JobDirectory(storage.dir());
        Path savepoint = storage.savepoint();
        return directory.hasJournal()
                ? directory.find()
                : savepoint != null && Files.isDirectory(savepoint)
                        ? new JobDirectory(savepoint).find()
                        : Optional.empty();
    }

    Explanation explain() {
        return rehearse(inputs.withReferenceTables(Optional.empty()).foresee().orElseThrow(Inputs::needsColumns))
                .explain();
    }

    UpgradePlan explainUpgrade(Storage storage) throws IOException {
        JobDirectory directory = new JobDirectory(storage.dir());
        directory.requireJournal();
        StoredJob stored = directory.read();
        SourceChanges.requireSameInputs(job, stored, directory.path());
        Inputs read = inputs.continuing(stored).withReferenceTables(Optional.of(stored));
        Map<String, SourceShape> shapes = new LinkedHashMap<>();
        job.sources().keySet().forEach(name -> shapes.put(name, read.foreseeUpgraded(name, stored)));
        JobUpgrade upgrade = upgrade(directory, stored, shapes);
        return upgrade.plan(Assembly.of(spec, spec.execution(), job, wiring, shapes, !read.areAtRest())
                .builder());
    }

    private JobUpgrade upgrade(JobDirectory directory, StoredJob stored, Map<String, SourceShape> shapes)
            throws IOException {
        if (JobChanges.widens(shapes, stored)) {
            job = job.withFloatingProducts();
        }
        return new JobUpgrade(directory, stored, job, shapes, wiring);
    }

    private Pipeline rehearse(Map<String, SourceShape> shapes) {
        Pipeline pipeline = Pipeline.create();
        wiring.wire(job, pipeline, shapes, /* live= */ false, () -> false);
        return pipeline;
    }

    /** Whether every result has a LIMIT that can end the job before its input does. */
    private boolean isLimited(Map<String, SourceShape> shapes) {
        return job.hasSql()
                && LimitWatch.areLimited(wiring.wire(job, Pipeline.create(), shapes, /* live= */ false, () -> false)
                        .results());
    }

    /** Finds a mistake in SQL before a long scan, a wait for a live input, or the making of a directory. It returns whether the job is known to be limited. */
    private boolean checkSql(Inputs read) {
        return job.hasSql() && read.foresee().map(this::isLimited).orElse(false);
    }

    JobOutcome run() throws IOException {
        Storage storage = spec.storage();
        return storage == null ? inMemory() : in(new JobDirectory(storage.dir()), storage);
    }

    /** Like {@link #run}, for a standby that holds the directory's lock. */
    JobOutcome runAfter(JobStandby waited) throws IOException {
        standby = waited;
        return run();
    }

    /**
     * Whether the stored job's state is this one's too.
     *
     * @throws MillraceException if this job could not go on from it
     */
    boolean canFollow(StoredJob stored, JobDirectory directory) {
        if (mayUpgrade && !JobChanges.all(job, stored).isEmpty()) {
            SourceChanges.requireSameInputs(job, stored, directory.path());
            return false;
        }
        // If the stored job changes from now on, another run has upgraded it, and this one must not undo that.
        mayUpgrade = false;
        JobChanges.requireResumable(job, stored, directory.path());
        // Nor may it mend the job at the takeover, which could as well be undoing a mend.
        List<Message> mends = JobChanges.mends(job, stored);
        if (!mends.isEmpty()) {
            throw JobChanges.anotherJob(mends, directory.path());
        }
        return true;
    }

    /** Wires the job for the columns that a directory has, and opens no input. */
    Assembly assemble(StoredJob stored) {
        boolean live = !inputs.continuing(stored)
                .withReferenceTables(Optional.of(stored))
                .areAtRest();
        return Assembly.of(spec, spec.execution(), job, wiring, stored.shapes(), live);
    }

    void checkOutputs(JobDirectory directory, Storage storage) throws IOException {
        checkOutputs(Stream.concat(directory.reserved().stream(), Stream.ofNullable(storage.savepoint())));
    }

    private void checkOutputs(Stream<Path> reserved) throws IOException {
        outputs.check(Stream.of(inputs.paths().stream(), Stream.ofNullable(spec.file()), reserved)
                .flatMap(paths -> paths)
                .toList());
        // Any day will do for an output that starts a file for each.
        spec.outputs().values().stream()
                .flatMap(output -> RowInput.pathOf(output.to().replace("{date}", "2000-01-01")).stream())
                .forEach(inputs::requireApartFrom);
        spec.sources().values().stream()
                .flatMap(source -> Stream.of(source.late(), source.rejects()))
                .filter(Objects::nonNull)
                .forEach(inputs::requireApartFrom);
    }

    private JobOutcome inMemory() throws IOException {
        inputs.check();
        checkOutputs(Stream.empty());
        inputs = inputs.withReferenceTables(Optional.empty()).withReach(Optional.empty());
        if (inputs.areAtRest() && canStartOver(/* holdsStdout= */ false)) {
            return withSampledTypes(() -> {});
        }
        if (checkSql(inputs) && inputs.areAtRest() && canStartOver(/* holdsStdout= */ true)) {
            // A scan for types would read what the LIMIT spares.
            try (HeldStream stdout = outputs.holdStdout()) {
                return withSampledTypes(stdout::takeBack);
            }
        }
        return attempt((source, builder) -> builder, null);
    }

    /** @param firstTry is closed before it starts over */
    private JobOutcome withSampledTypes(Closeable firstTry) throws IOException {
        try {
            return attempt((source, builder) -> builder.sampleTypes(), null);
        } catch (WiderRowException sampleWasTooNarrow) {
            firstTry.close();
            return attempt((source, builder) -> builder, null);
        }
    }

    /** Whether all that a batch of files may write before its end can be taken back. A preset's results wait for that end. */
    private boolean canStartOver(boolean holdsStdout) {
        Stream<String> results = job.query() instanceof Query.Sql ? job.formats().keySet().stream() : Stream.empty();
        return job.sources().keySet().stream()
                        .allMatch(name -> job.isBatchOfFiles(name)
                                && job.source(name).timing().maxAhead() == null)
                && job.revisions().allMatch(revisions -> revisions.early() == null)
                && outputs.canStartOver(
                        Stream.concat(results, job.scopes().keySet().stream().map(scope -> scope.sink(REJECTS.key()))),
                        holdsStdout);
    }

    /** Starts, resumes, or finds that there is nothing left to do. */
    private JobOutcome in(JobDirectory directory, Storage storage) throws IOException {
        if (!directory.hasJournal()) {
            inputs.check();
            checkSql(inputs.withReferenceTables(Optional.empty()).withReach(Optional.empty()));
            // Before the directory is made, so that it can still be restored.
            Backup.requireNoUnfinishedRestore(directory.path());
            Optional.ofNullable(storage.backup()).ifPresent(backup -> backup.checkFor(directory.path()));
        }
        try (Closeable lock = standby == null ? directory.lock() : () -> {}) {
            checkOutputs(directory, storage);
            return directory.hasJournal() ? resume(directory) : begin(directory, storage);
        } catch (MillraceException e) {
            throw e.getCause() instanceof OutputMismatchException mismatch ? withWayOn(mismatch, directory) : e;
        }
    }

    private MillraceException withWayOn(OutputMismatchException mismatch, JobDirectory directory) throws IOException {
        Path file = mismatch.damagedFile().orElse(null);
        if (file == null) {
            return new MillraceException(mismatch.message(), mismatch);
        }
        boolean isPruned = directory.isPruned();
        if (!isPruned && !directory.read().amended()) {
            return new LostOutputException(mismatch, directory.path(), outputs.replaySettings(file));
        }
        return new MillraceException(
                Message.of(
                        "{} {}, so no replay can write it anew. To go on with new files, run {} and begin another {} with {}.",
                        mismatch,
                        isPruned ? "The journal has been pruned" : "The job has been changed since it began",
                        SAVE.to(directory.path() + " NAME"),
                        Setting.DIR,
                        Setting.SAVEPOINT),
                mismatch);
    }

    private JobOutcome begin(JobDirectory directory, Storage storage) throws IOException {
        Path savepoint = storage.savepoint();
        WarmStart warmUp = storage.warmUp();
        Optional<StoredJob> saved = savepoint == null ? Optional.empty() : jobOf(savepoint);
        inputs = saved.map(inputs::continuing)
                .orElse(inputs)
                .withReferenceTables(saved)
                .withReach(saved);
        try {
            return attempt(
                    warmUp != null
                            ? EarlierRuns.typesAfter(warmUp, job)
                            : saved.map(from -> Inputs.typesOf(from, false)).orElse((source, builder) -> builder),
                    directory);
        } catch (UnsortedHistoryException e) {
            // Either way on is another job, which the directory would refuse.
            context.note("The rows that were read have been moved to {}.", directory.setRunAside());
            throw e;
        }
    }

    /** Empty if the savepoint was made by another program. */
    private Optional<StoredJob> jobOf(Path savepoint) throws IOException {
        if (!Files.isDirectory(savepoint)) {
            throw new MillraceException(Message.of(
                    "There is no savepoint at {}. Name the directory that {} made, as in DIR/savepoints/NAME.",
                    savepoint,
                    SAVE));
        }
        Checkpoint state = Checkpoints.read(savepoint);
        Optional<StoredJob> saved = new JobDirectory(savepoint).find();
        saved.ifPresent(earlier -> JobChanges.requireSameAsSaved(job, earlier, savepoint));
        requireSameBackend(state, savepoint);
        return saved;
    }

    private void requireSameBackend(Checkpoint stored, Path where) {
        if (stored.state() != spec.execution().state()) {
            throw new MillraceException(Message.of(
                    "{} holds state that was kept with {}. Go on with that; or, to change it, name another {} and give the earlier one as the input.",
                    where,
                    Setting.STATE.to(Values.spell(stored.state())),
                    Setting.DIR));
        }
    }

    private JobOutcome resume(JobDirectory directory) throws IOException {
        Path path = directory.path();
        StoredJob stored = directory.read();
        if (mayUpgrade && !JobChanges.all(job, stored).isEmpty()) {
            SourceChanges.requireSameInputs(job, stored, path);
            inputs.check();
            inputs = inputs.continuing(stored)
                    .withReferenceTables(Optional.of(stored))
                    .withReach(Optional.empty());
            try (OpenInputs open = inputs.open(Inputs.typesOf(stored, true))) {
                return upgradeAndRun(open, directory, stored);
            }
        }
        JobChanges.requireResumable(job, stored, path);
        inputs = inputs.continuing(stored)
                .withReferenceTables(Optional.of(stored))
                .withReach(Optional.of(stored));
        Checkpoint finish = directory.finish().orElse(null);
        // Of the inputs that may never end, only a pipe can have been in a job that finished.
        if (finish != null
                && !inputs.areAtRest()
                && stored.shapes().values().stream().noneMatch(SourceShape::endless)) {
            return alreadyFinished(directory, stored);
        }
        if (finish != null && !finish.provisional() && isLimited(stored.shapes())) {
            // The rest of the input was left unread on purpose.
            return alreadyFinished(directory, stored);
        }
        if (finish == null || finish.provisional()) {
            directory.newest().ifPresent(newest -> {
                requireSameBackend(newest, path);
                context.monitor().willResume(newest.time());
            });
        }
        try (OpenInputs open = inputs.open(Inputs.typesOf(stored, mayUpgrade))) {
            if (mayUpgrade && !open.shapes().equals(stored.shapes())) {
                return upgradeAndRun(open, directory, stored);
            }
            List<Message> widened = JobChanges.requireSameOrWider(open.shapes(), stored, path);
            if (finish != null && !context.stoppable(() -> open.bringNewRows(path, finish))) {
                if (!widened.isEmpty()) {
                    throw new MillraceException(Message.of(
                            "The input has no rows that {} has not read, and a wider type holds only for new ones: {}. To take the rows that were set aside, send all to another {}, or send them alone, though they may be late by now.",
                            path,
                            JobChanges.listed(widened),
                            Setting.DIR));
                }
                open.requireUnchangedSince(finish);
                return alreadyFinished(directory, stored);
            } else if (finish != null && !finish.provisional()) {
                throw new MillraceException(Message.of(
                        "The job in {} has finished for good, but its input has brought new rows. Name another {} for them.",
                        path,
                        Setting.DIR));
            }
            List<Message> mends = JobChanges.mends(job, stored);
            if (!mends.isEmpty()) {
                context.note(
                        "The query has been mended: {}. The results so far stay as they are; {} would have made them anew.",
                        JobChanges.listed(mends),
                        Setting.UPGRADE);
            }
            if (!widened.isEmpty()) {
                context.note(
                        "The state is rebuilt from the journal, since {}. The results so far stay as they are.",
                        JobChanges.listed(widened));
                // The state is made anew, so nothing ties its products to a scale that wider factors would overflow.
                job = job.withFloatingProducts();
            }
            new LostOutputs(directory, stored, outputs, spec.execution(), context).replaceToResume(open.isLive());
            return attempt(open, directory, stored);
        } catch (UnsortedHistoryException e) {
            throw new SettingException("{} Either is another job, so name another {} too.", e, Setting.DIR);
        }
    }

    private JobOutcome upgradeAndRun(OpenInputs open, JobDirectory directory, StoredJob stored) throws IOException {
        directory.newest().ifPresent(newest -> requireSameBackend(newest, directory.path()));
        JobUpgrade upgrade = upgrade(directory, stored, open.shapes());
        return new JobAttempt(spec, job, wiring, open, standby, upgrade).run(directory, stored, inputs.areAtRest());
    }

    private JobOutcome alreadyFinished(JobDirectory directory, StoredJob stored) throws IOException {
        // With no row to go on with, a changed job would seem to have given the old output.
        List<Message> mends = JobChanges.mends(job, stored);
        if (!mends.isEmpty()) {
            throw JobChanges.anotherJob(mends, directory.path());
        }
        Path path = directory.path();
        Optional.ofNullable(spec.storage())
                .map(Storage::backup)
                .ifPresent(backup -> backup.update(path, context::report));
        if (new LostOutputs(directory, stored, outputs, spec.execution(), context).replaceAtEnd()) {
            context.note("This job has already finished in {}.", path);
        } else {
            context.note(
                    "This job has already finished in {}, so its output is left as it is. {} writes the results again.",
                    path,
                    REPLAY.to(path));
        }
        return JobOutcome.without(JobOutcome.Ending.FINISHED_EARLIER);
    }

    private JobOutcome attempt(
            BiFunction<String, RowInput.Builder, RowInput.Builder> types, @Nullable JobDirectory directory)
            throws IOException {
        try (OpenInputs open = inputs.open(types)) {
            return attempt(open, directory, null);
        }
    }

    /** @param resumed the job that the directory has, if it has one */
    private JobOutcome attempt(OpenInputs open, @Nullable JobDirectory directory, @Nullable StoredJob resumed)
            throws IOException {
        return new JobAttempt(spec, job, wiring, open, standby, null).run(directory, resumed, inputs.areAtRest());
    }
}
