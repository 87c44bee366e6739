package io.millrace.cli.command;

import io.millrace.cli.render.ClosingLine;
import io.millrace.cli.render.Exit;
import io.millrace.cli.render.ProgressLine;
import io.millrace.cli.render.Stopwatch;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.SettingNames;
import io.millrace.jobs.Job;
import io.millrace.jobs.JobHost;
import io.millrace.jobs.JobOutcome;
import io.millrace.jobs.JobProgress;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Gives a job the shell's streams, shows what it reports and how far it is, and stops it at a signal. */
final class JobConsole implements JobHost {
    private final Shell shell;
    private final Stopwatch stopwatch = new Stopwatch();

    JobConsole(Shell shell) {
        this.shell = shell;
    }

    /** Waits for the job's end, prints the closing line, and returns the exit code. */
    int follow(Job job, @Nullable Path directory) {
        shell.signals().onSignal(new Signals.Stoppable() {
            @Override
            public boolean stop() {
                return job.stop();
            }

            @Override
            public boolean mayBeStuck() {
                return job.mayWaitForReader();
            }

            @Override
            public void abandon() {
                job.abandon();
            }
        });
        JobOutcome outcome;
        try (ProgressLine progress = new ProgressLine(shell.messages())) {
            progress.show(() -> describe(job.progress()));
            outcome = job.await();
        }
        if (outcome.ending() == JobOutcome.Ending.FINISHED || outcome.ending() == JobOutcome.Ending.STOPPED) {
            shell.messages().say(ClosingLine.of(outcome, directory, stopwatch));
        }
        return outcome.ending() == JobOutcome.Ending.FINISHED && outcome.lacksRows() ? Exit.ROWS_LEFT_OUT : Exit.OK;
    }

    private static String describe(JobProgress progress) {
        return switch (progress.phase()) {
            case WAITING -> "";
            case STANDING_BY -> "Standing by";
            case SCANNING -> "Looking through the input";
            case RECOVERING -> "Recovering";
            case REPLAYING -> "Replaying";
            case READING -> ProgressLine.rows(progress.rows(), progress.readBytes(), progress.totalBytes());
            case STOPPING -> "Stopping";
        };
    }

    @Override
    public void report(Diagnostic diagnostic) {
        shell.messages().show(diagnostic);
    }

    @Override
    public SettingNames names(SettingNames usual) {
        return shell.messages().names();
    }

    @Override
    public StandardStreams streams() {
        return new StandardStreams(
                shell.in(),
                shell.stdinFile().orElse(null),
                shell.stdout(),
                shell.outIsTerminal(),
                shell.redirections().in(),
                shell.redirections().out());
    }
}
