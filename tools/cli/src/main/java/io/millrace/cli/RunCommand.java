package io.millrace.cli;

import io.millrace.sql.internal.job.JobFile;
import io.millrace.sql.internal.job.JobFileException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "run",
        description =
                "Run a job file: sources and settings in YAML, with queries in SQL. An option given here wins over its key.",
        footer = {
            "%nExample:",
            "  millrace run examples/jobs/top-five.yaml",
            "  millrace run examples/jobs/top-five.yaml --explain",
            "  millrace run examples/jobs/top-five.yaml --dir run/today --workers 2"
        })
final class RunCommand implements Callable<Integer> {
    private final Shell shell;

    @Parameters(paramLabel = "JOB.yaml", description = "The job file. Its paths are relative to it.")
    private Path path = Path.of("");

    @Option(names = "--explain", description = "Print each operator with its key, state and thread, and run nothing.")
    private boolean explain;

    @Mixin
    final JobReading.TopOptions flags = new JobReading.TopOptions();

    @Mixin
    final CommonOptions common = new CommonOptions();

    @Spec
    private CommandSpec spec = CommandSpec.create();

    RunCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() throws IOException {
        try {
            JobReading reading = new JobReading(JobFile.read(path), shell);
            JobRun run = reading.prepare(spec.commandLine().getParseResult().matchedOptions());
            run.protect(path);
            shell.messages().reword(Keys::reword);
            try {
                return explain ? run.explain() : run.run();
            } catch (SqlMistake e) {
                throw reading.locate(e);
            }
        } catch (JobFileException e) {
            shell.messages().reword(UnaryOperator.identity());
            throw CommandException.usage(e);
        }
    }
}
