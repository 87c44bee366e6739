package io.millrace.cli;

import io.millrace.Checkpoint;
import io.millrace.Checkpoints;
import io.millrace.Engine;
import io.millrace.EngineBuilder;
import io.millrace.Pipeline;
import io.millrace.Source;
import io.millrace.Stats;
import io.millrace.connectors.internal.input.InputException;
import io.millrace.connectors.internal.input.Progress;
import io.millrace.connectors.internal.input.UnsortedHistoryException;
import io.millrace.connectors.internal.input.WiderRowException;
import io.millrace.connectors.internal.input.Widths;
import io.millrace.connectors.internal.sink.OutputMismatchException;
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
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a job from its inputs to its outputs: afresh, starting over with wider types, or resuming in its directory. */
final class JobRun {
    private final Wiring wiring;
    private final Job job;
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
                return attempt(source -> Widths.sampled(), null, false);
            } catch (WiderRowException e) {
                // The first attempt's reader is closed, so asking it to stop would not end the scan.
                shell.signals().onSignal(null);
                monitor.startingOver();
                return attempt(source -> Widths.scanned(), null, false);
            }
        }
        checkSql();
        return attempt(source -> Widths.scanned(), null, false);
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
            if (!directory.hasJournal()) {
                return begin(directory);
            }
            StoredJob stored = directory.read();
            requireSameJob(stored.job(), directory.path());
            inputs = inputs.continuing(stored.shapes());
            Optional<Checkpoint> finish = directory.finish();
            if (finish.isEmpty()) {
                directory.newest().ifPresent(newest -> running.requireStateOf(newest, directory.path()));
                return resume(stored.shapes(), directory);
            }
            if (inputs.areAtRest()) {
                try (Readers readers = inputs.open(widthsOf(stored.shapes()))) {
                    readers.requireUnchangedSince(finish.get());
                }
            }
            shell.messages()
                    .say("This job has already finished in " + directory.path() + ", so its output is left as it is."
                            + " 'millrace replay " + directory.path() + "' writes the results again.");
            return Exit.OK;
        }
    }

    private int begin(JobDirectory directory) throws IOException {
        try {
            return attempt(firstWidths(), directory, false);
        } catch (UnsortedHistoryException e) {
            // Either way on is another job, which the directory would refuse.
            shell.messages().say("The rows that were read have been moved to " + directory.setRunAside() + ".");
            throw e;
        }
    }

    private static Function<String, Widths> widthsOf(Map<String, Shape> shapes) {
        return source -> Widths.of(Objects.requireNonNull(shapes.get(source)).schema());
    }

    private Function<String, Widths> firstWidths() throws IOException {
        Optional<Savepoint> savepoint = storage.savepoint();
        Optional<Map<String, Shape>> saved =
                savepoint.isPresent() ? savepoint.get().shapesFor(job) : Optional.empty();
        savepoint.ifPresent(from -> running.requireStateOf(Checkpoints.read(from.path()), from.path()));
        inputs = saved.map(inputs::continuing).orElse(inputs);
        return saved.map(JobRun::widthsOf).orElse(source -> Widths.scanned());
    }

    private void requireSameJob(Job stored, Path directory) {
        List<String> differences = job.differencesFrom(stored);
        if (!differences.isEmpty()) {
            throw CommandException.failure(directory + " holds another job: " + String.join("; ", differences)
                    + ". Name another --dir; to run this job over the rows journaled so far, give " + directory
                    + " as its input.");
        }
    }

    private int resume(Map<String, Shape> shapes, JobDirectory directory) throws IOException {
        try {
            return attempt(widthsOf(shapes), directory, true);
        } catch (MillraceException e) {
            OutputMismatchException mismatch = Failures.cause(e, OutputMismatchException.class);
            throw mismatch == null ? e : wiring.explain(mismatch, directory);
        }
    }

    private int attempt(Function<String, Widths> widths, @Nullable JobDirectory directory, boolean resumes)
            throws IOException {
        Stats stats;
        boolean finished;
        try (ProgressLine progress = new ProgressLine(shell.messages())) {
            if (inputs.areAtRest()) {
                progress.show(() -> "Looking through the input");
            }
            try (Readers readers = inputs.open(widths)) {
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
                if (directory != null && resumes) {
                    shell.messages().say("Resuming the job in " + directory.path() + ".");
                    progress.show(() -> "Recovering");
                } else if (directory != null) {
                    directory.store(new StoredJob(job, readers.shapes()));
                }
                try (Engine engine = builder.start()) {
                    // Until now a signal ends the process at once, which costs a recovery nothing.
                    shell.signals().onSignal(readers::stop);
                    monitor.running(engine);
                    if (resumes) {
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
                throw wiring.explain(
                        e, running, job.timings().anyMatch(Timing::makesBatchOfFiles) && inputs.areAtRest());
            }
        }
        if (!finished) {
            shell.messages()
                    .say("Stopped, with " + job.query().pending().unfinished + "."
                            + (directory == null ? "" : " The same command resumes."));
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

    private static String status(Engine engine, Progress read) {
        return ProgressLine.rows(
                engine.stats().rows(), read.readBytes(), read.totalBytes().orElse(0));
    }
}
