package io.millrace.cli;

import io.millrace.Checkpoint;
import io.millrace.Checkpoints;
import io.millrace.Engine;
import io.millrace.EngineBuilder;
import io.millrace.Pipeline;
import io.millrace.Source;
import io.millrace.Stats;
import io.millrace.connectors.RowInput;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.ReadProgress;
import io.millrace.connectors.input.UnsortedHistoryException;
import io.millrace.connectors.input.WiderRowException;
import io.millrace.connectors.output.OutputMismatchException;
import io.millrace.error.MemoryBudgetException;
import io.millrace.error.MillraceException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a job from its inputs to its outputs: afresh, starting over with wider types, or resuming in its directory. */
final class JobRun {
    private final Wiring wiring;
    private Job job;
    private Inputs inputs;
    private final RunningOptions running;
    private final StorageOptions storage;
    private final Shell shell;
    private final Set<String> shownNotes = new HashSet<>();
    private final List<Path> protectedPaths = new ArrayList<>();
    private Monitor monitor = Monitor.NONE;

    JobRun(Wiring wiring, Inputs inputs, RunningOptions running, StorageOptions storage, Shell shell) {
        this.wiring = wiring;
        this.job = wiring.job();
        this.inputs = inputs;
        this.running = running;
        this.storage = storage;
        this.shell = shell;
    }

    /** Adds a file that no output may overwrite. */
    void protect(Path file) {
        protectedPaths.add(file);
    }

    private List<Path> untouchable() {
        return Stream.concat(inputs.paths().stream(), protectedPaths.stream()).toList();
    }

    /** Prints the plan, and returns the exit code. */
    int explain() throws IOException {
        Map<String, Shape> shapes = inputs.foresee()
                .orElseThrow(
                        () -> CommandException.usage(
                                "--explain reads no live input, so it needs that input's columns. Declare them in a job file, or name a file like the input."));
        shell.print(PlanText.of(rehearse(shapes).explain(), job.query().results()));
        return Exit.OK;
    }

    private Pipeline rehearse(Map<String, Shape> shapes) {
        Pipeline pipeline = Pipeline.create();
        wiring.wire(pipeline, shapes, /* live= */ false, () -> false, Monitor.NONE);
        return pipeline;
    }

    /** Finds a mistake in SQL before a long scan, a wait for a live input, or the making of a directory. */
    private void checkSql() {
        if (job.hasSql()) {
            inputs.foresee().ifPresent(this::rehearse);
        }
    }

    /** Returns the exit code. */
    int run() throws IOException {
        Optional<JobDirectory> directory = storage.directory();
        try (Monitor started = running.monitor(job, shell.messages())) {
            monitor = started;
            return directory.isPresent() ? in(directory.get()) : inMemory();
        }
    }

    private int inMemory() throws IOException {
        inputs.resolve();
        wiring.outputs().check(untouchable());
        if (inputs.areAtRest() && wiring.canStartOver()) {
            try {
                return attempt((source, input) -> input.sampleTypes(), null);
            } catch (WiderRowException e) {
                // The first attempt's reader is closed, so asking it to stop would not end the scan.
                shell.signals().onSignal(null);
                monitor.startingOver();
                return attempt((source, input) -> {}, null);
            }
        }
        checkSql();
        return attempt((source, input) -> {}, null);
    }

    /** Starts, resumes, or finds that there is nothing left to do. */
    private int in(JobDirectory directory) throws IOException {
        if (!directory.hasJournal()) {
            inputs.resolve();
            checkSql();
        }
        try (Closeable lock = directory.lock()) {
            List<Path> untouchable = new ArrayList<>(untouchable());
            untouchable.addAll(directory.reserved());
            storage.savepoint().map(Savepoint::path).ifPresent(untouchable::add);
            wiring.outputs().check(untouchable);
            if (!storage.prunesJournal()) {
                wiring.leftOut().areJournaledIn(directory.path());
            }
            return directory.hasJournal() ? resume(directory) : begin(directory);
        } catch (MillraceException e) {
            OutputMismatchException mismatch = Failures.cause(e, OutputMismatchException.class);
            throw mismatch == null ? e : wiring.explain(mismatch, directory);
        }
    }

    private int resume(JobDirectory directory) throws IOException {
        StoredJob stored = directory.read();
        JobChanges.requireResumable(job, stored, directory.path());
        inputs = inputs.continuing(stored.shapes());
        Checkpoint finish = directory.finish().orElse(null);
        // Of the inputs that may never end, only a pipe can have been in a job that finished.
        if (finish != null
                && !inputs.areAtRest()
                && stored.shapes().values().stream().noneMatch(Shape::endless)) {
            return alreadyFinished(directory, stored);
        }
        if (finish == null || finish.provisional()) {
            directory.newest().ifPresent(newest -> running.requireStateOf(newest, directory.path()));
        }
        try (Readers readers = inputs.open(widthsOf(stored.shapes()))) {
            List<String> widened = JobChanges.requireSameOrWider(readers.shapes(), stored, directory.path());
            if (finish != null && !readers.bringNewRecords(directory.path(), finish)) {
                if (!widened.isEmpty()) {
                    throw CommandException.failure(
                            "The input has no rows that " + directory.path()
                                    + " has not read, and a wider type holds only for new ones: "
                                    + String.join("; ", widened)
                                    + ". To take the rows that were set aside, send all to another --dir, or send them alone, though they may be late by now.");
                }
                readers.requireUnchangedSince(finish);
                return alreadyFinished(directory, stored);
            }
            if (finish != null && !finish.provisional()) {
                throw CommandException.failure("The job in " + directory.path()
                        + " has finished for good, but its input has brought new rows. Name another --dir for them.");
            }
            List<String> mends = job.mendsSince(stored.job());
            if (!mends.isEmpty()) {
                shell.messages()
                        .say("The query has been mended: " + String.join("; ", mends)
                                + ". The results so far stay as they are.");
            }
            if (!widened.isEmpty()) {
                shell.messages()
                        .say("The state is rebuilt from the journal, since " + String.join(", and ", widened)
                                + ". The results so far stay as they are.");
                // The state is made anew, so nothing ties its products to a scale that wider factors would overflow.
                job = job.withFloatingProducts();
                wiring.replace(job);
            }
            return attempt(readers, directory, stored);
        } catch (UnsortedHistoryException e) {
            throw CommandException.usage(e.getMessage() + " Either is another job, so name another --dir too.");
        }
    }

    private int alreadyFinished(JobDirectory directory, StoredJob stored) {
        // With no row to go on with, a changed job would seem to have given the old output.
        List<String> mends = job.mendsSince(stored.job());
        if (!mends.isEmpty()) {
            throw JobChanges.anotherJob(mends, directory.path());
        }
        shell.messages()
                .say("This job has already finished in " + directory.path() + ", so its output is left as it is."
                        + " 'millrace replay " + directory.path() + "' writes the results again.");
        return Exit.OK;
    }

    private int begin(JobDirectory directory) throws IOException {
        try {
            return attempt(firstWidths(), directory);
        } catch (UnsortedHistoryException e) {
            // Either way on is another job, which the directory would refuse.
            shell.messages().say("The rows that were read have been moved to " + directory.setRunAside() + ".");
            throw e;
        }
    }

    private static BiConsumer<String, RowInput.Builder> widthsOf(Map<String, Shape> shapes) {
        return (source, input) ->
                input.storedTypes(Objects.requireNonNull(shapes.get(source)).schema());
    }

    private BiConsumer<String, RowInput.Builder> firstWidths() throws IOException {
        Optional<Savepoint> savepoint = storage.savepoint();
        Optional<Map<String, Shape>> saved =
                savepoint.isPresent() ? savepoint.get().shapesFor(job) : Optional.empty();
        savepoint.ifPresent(from -> running.requireStateOf(Checkpoints.read(from.path()), from.path()));
        inputs = saved.map(inputs::continuing).orElse(inputs);
        return saved.map(JobRun::widthsOf).orElse((source, input) -> {});
    }

    private int attempt(BiConsumer<String, RowInput.Builder> widths, @Nullable JobDirectory directory)
            throws IOException {
        try (Readers readers = open(widths)) {
            return attempt(readers, directory, null);
        }
    }

    private Readers open(BiConsumer<String, RowInput.Builder> widths) {
        try (ProgressLine progress = new ProgressLine(shell.messages())) {
            if (inputs.areAtRest()) {
                progress.show(() -> "Looking through the input");
            }
            return inputs.open(widths);
        }
    }

    /** @param resumed the job that the directory has, if it has one */
    private int attempt(Readers readers, @Nullable JobDirectory directory, @Nullable StoredJob resumed)
            throws IOException {
        Stats stats;
        boolean finished;
        try (ProgressLine progress = new ProgressLine(shell.messages())) {
            showNewNotes(readers);
            if (!readers.isLive()) {
                job.timings()
                        .flatMap(timing -> timing.misgivingsAboutFiles().stream())
                        .filter(shownNotes::add)
                        .forEach(shell.messages()::warn);
            }
            AtomicBoolean givenUp = new AtomicBoolean();
            Pipeline pipeline = Pipeline.create();
            Map<String, Source> sources =
                    wiring.wire(pipeline, readers.shapes(), readers.isLive(), givenUp::get, monitor);
            EngineBuilder builder = running.builder(pipeline, wiring::passOn);
            storage.applyTo(builder);
            monitor.starting(pipeline, builder);
            job.query().misgivings().stream().filter(shownNotes::add).forEach(shell.messages()::warn);
            StoredJob current = new StoredJob(
                    job,
                    readers.shapes(),
                    resumed != null
                            && (resumed.amended() || JobChanges.changesResults(job, readers.shapes(), resumed)));
            if (directory != null && resumed != null) {
                shell.messages().say("Resuming the job in " + directory.path() + ".");
                progress.show(() -> "Recovering");
            } else if (directory != null) {
                directory.store(current);
            }
            try (Engine engine = builder.start()) {
                // Only now, so that after a change which the engine refuses, the earlier command still resumes.
                if (directory != null && resumed != null && !current.text().equals(resumed.text())) {
                    directory.store(current);
                }
                // Until now a signal ends the process at once, which costs a recovery nothing.
                shell.signals().onSignal(readers::stop);
                monitor.running(engine);
                if (resumed != null) {
                    wiring.reportRecovery(engine.stats());
                }
                progress.show(() -> status(engine, readers.progress()));
                finished = pump(readers, engine, sources, givenUp);
                monitor.stopping();
                showNewNotes(readers);
                stats = engine.stats();
                progress.show(() -> "Stopping");
            }
        } catch (MemoryBudgetException e) {
            throw wiring.explain(e, running, job.timings().anyMatch(Timing::makesBatchOfFiles) && inputs.areAtRest());
        }
        if (!finished) {
            shell.messages()
                    .say("Stopped, with " + job.query().pending().unfinished + "."
                            + (directory == null ? "" : " The same command resumes."));
        }
        if (directory != null && stats.late() + stats.partlyLate() > 0) {
            shell.messages()
                    .say("The limits on lateness are part of the job in " + directory.path()
                            + ". To change one, name another --dir; with " + directory.path()
                            + " as its input, it takes the rows so far.");
        }
        return wiring.report(stats, finished);
    }

    private void showNewNotes(Readers readers) {
        readers.notes().stream().filter(shownNotes::add).forEach(shell.messages()::say);
    }

    private boolean pump(Readers readers, Engine engine, Map<String, Source> sources, AtomicBoolean givenUp) {
        if (wiring.outputs().areAllFiles()) {
            shell.signals().bePatient();
        }
        boolean ended;
        try {
            ended = readers.pump(engine, sources);
        } catch (WiderRowException e) {
            givenUp.set(true);
            throw e;
        } catch (InputException e) {
            // The results of the rows before the fault are right, and are kept.
            engine.drain();
            givenUp.set(true);
            throw e;
        }
        if (ended) {
            engine.finish();
        } else {
            engine.drain();
            shell.signals().bePatient();
        }
        return ended;
    }

    private static String status(Engine engine, ReadProgress read) {
        return ProgressLine.rows(
                engine.stats().rows(), read.readBytes(), read.totalBytes().orElse(0));
    }
}
