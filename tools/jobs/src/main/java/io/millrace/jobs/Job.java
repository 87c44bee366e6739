package io.millrace.jobs;

import static java.util.Objects.requireNonNull;

import io.millrace.Explanation;
import io.millrace.UpgradePlan;
import io.millrace.diagnostic.Setting;
import io.millrace.diagnostic.SettingNames;
import io.millrace.error.MillraceException;
import io.millrace.jobs.internal.query.SqlMistake;
import io.millrace.jobs.internal.store.StoredJob;
import io.millrace.jobs.spec.Execution;
import io.millrace.jobs.spec.SettingException;
import io.millrace.jobs.spec.Storage;
import io.millrace.monitoring.HttpAddress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/**
 * A running job. It has a thread of its own, and any thread may call its methods.
 *
 * <pre>{@code
 * try (Job job = Job.start(JobSpec.load(Path.of("desk.yaml")))) {
 *     JobOutcome outcome = job.await();
 * }
 * }</pre>
 *
 * <p>A job with a {@linkplain JobSpec#storage directory} that has been started there before resumes: it goes on with its state, and
 * with each input and output where it left off.
 */
public final class Job implements AutoCloseable {
    private static final JobHost EMBEDDED = new JobHost() {};
    private static final JobHost OF_JOB_FILE = new JobHost() {
        @Override
        public SettingNames names(SettingNames usual) {
            return JobSpec.KEYS;
        }
    };

    private final RunContext context;
    private final CompletableFuture<JobOutcome> outcome = new CompletableFuture<>();

    private interface Step<T> {
        T take() throws IOException;
    }

    private Job(RunContext context) {
        this.context = context;
    }

    private static Job started(RunContext context, Execution execution, Step<JobOutcome> work) {
        context.serve(execution.http());
        Job job = new Job(context);
        new Thread(() -> job.run(work), "millrace-job").start();
        return job;
    }

    /** Starts or resumes a job, with its warnings in the system logger. What goes wrong later is thrown by {@link #await}. */
    public static Job start(JobSpec spec) {
        return start(spec, spec.file() == null ? EMBEDDED : OF_JOB_FILE);
    }

    /**
     * Like {@link #start(JobSpec)}, in a process that has other streams or another use for warnings.
     *
     * @throws MillraceException if the status page cannot be served
     */
    public static Job start(JobSpec spec, JobHost host) {
        RunContext context = new RunContext(host, spec.definition(), spec.file());
        Storage storage = spec.storage();
        if (storage != null && storage.standby()) {
            context.allowBusyPort();
        }
        return started(context, spec.execution(), () -> placingMistakes(spec, () -> run(spec, context)));
    }

    private static JobOutcome run(JobSpec spec, RunContext context) throws IOException {
        Storage storage = spec.storage();
        if (storage == null || !storage.standby()) {
            return new JobRun(spec, context).run();
        }
        try (JobStandby standby = new JobStandby(spec, storage, context)) {
            return standby.run();
        }
    }

    /** Runs the job that is stored in a directory again, over its journal. It gives the same bytes as the run, and changes nothing there. */
    public static Job replay(ReplaySpec spec) throws IOException {
        return replay(spec, EMBEDDED);
    }

    /** Like {@link #replay(ReplaySpec)}, in a process that has other streams or another use for warnings. */
    public static Job replay(ReplaySpec spec, JobHost host) throws IOException {
        StoredJob stored = StoredRun.open(spec.dir()).job();
        RunContext context = new RunContext(host, stored.job(), null);
        return started(context, spec.execution(), new ReplayRun(spec, stored, context)::run);
    }

    /**
     * A job's plan. Nothing is run, and files are only sampled for their columns.
     *
     * @throws SettingException if a feed's columns are not declared
     */
    public static Explanation explain(JobSpec spec, JobHost host) throws IOException {
        return placingMistakes(
                spec, () -> new JobRun(spec, new RunContext(host, spec.definition(), spec.file())).explain());
    }

    /**
     * What {@linkplain Storage#upgrading upgrading} a job's directory would keep, rebuild and drop, or why it would be refused. It
     * changes nothing and reads no feed, so the stored job may be running.
     *
     * @throws SettingException if the job has no directory
     * @throws MillraceException if the directory has no job, or one that no upgrade can turn into this one
     */
    public static UpgradePlan explainUpgrade(JobSpec spec, JobHost host) throws IOException {
        Storage storage = spec.storage();
        if (storage == null) {
            throw new SettingException(
                    "{} needs {}, since nothing is stored without one.", Setting.UPGRADE, Setting.DIR);
        }
        return placingMistakes(
                spec,
                () -> new JobRun(spec, new RunContext(host, spec.definition(), spec.file())).explainUpgrade(storage));
    }

    private static <T> T placingMistakes(JobSpec spec, Step<T> step) throws IOException {
        try {
            return step.take();
        } catch (SqlMistake e) {
            throw spec.file() == null ? e : JobFileReader.locate(spec.file(), e);
        }
    }

    private void run(Step<JobOutcome> work) {
        try {
            JobOutcome ended = work.take();
            context.end(ended.ending(), null);
            outcome.complete(ended);
        } catch (IOException | RuntimeException | Error e) {
            context.end(JobOutcome.Ending.ABANDONED, e);
            if (context.isAbandoned()) {
                outcome.complete(JobOutcome.without(JobOutcome.Ending.ABANDONED));
            } else {
                outcome.completeExceptionally(e instanceof IOException failure ? new UncheckedIOException(failure) : e);
            }
        }
    }

    /**
     * Waits until the input has ended or the job has stopped, and all is written.
     *
     * @throws SettingException if the job's settings or SQL do not suit its input
     * @throws MillraceException if it has failed, or its directory is in use, damaged or another job's; subclasses tell which. Also if this thread is interrupted.
     * @throws UncheckedIOException if a file could not be used
     */
    public JobOutcome await() {
        try {
            return outcome.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new MillraceException(
                    "The wait for the job was interrupted. The job runs on until it is stopped or closed.", e);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) requireNonNull(e.getCause());
        }
    }

    /**
     * Asks the job to take no more input, write a checkpoint and end. It does not wait for that. A replay, or a job
     * that still waits for a first row, is abandoned.
     *
     * @return whether the job is taking input. If not, ending the process would lose nothing.
     */
    public boolean stop() {
        return context.stop();
    }

    /** Whether the reader of a pipe could keep the job from stopping. Otherwise a stop takes as long as its checkpoint. */
    public boolean mayWaitForReader() {
        return context.mayWaitForReader();
    }

    /** What the job is doing, and how far it has come. */
    public JobProgress progress() {
        return context.progress();
    }

    boolean hasEnded() {
        return outcome.isDone();
    }

    /** Where the status page is served, if it is. */
    public Optional<HttpAddress> statusPage() {
        return context.statusPage();
    }

    /** Stops the job, tells its status page how far that got, and closes the page. It is for a process that cannot wait for the job's end. */
    public void abandon() {
        String why =
                "It was told to stop, but an output took no more results, so its process ended without a last checkpoint.";
        context.end(JobOutcome.Ending.ABANDONED, context.stop() ? new MillraceException(why) : null);
    }

    /** Stops the job and waits for its end. A failure is thrown by {@link #await} alone. */
    @Override
    public void close() {
        if (!context.stop()) {
            context.end(JobOutcome.Ending.ABANDONED, null);
        }
        outcome.exceptionally(failure -> null).join();
    }
}
