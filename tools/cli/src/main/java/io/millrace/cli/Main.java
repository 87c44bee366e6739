package io.millrace.cli;

import io.millrace.Engine;
import io.millrace.cli.command.Commands;
import io.millrace.cli.command.Shell;
import io.millrace.cli.render.Failures;
import java.util.List;
import picocli.CommandLine;

/** Runs one {@code millrace} command. */
public final class Main {
    private static final List<String> JOB_COMMANDS = List.of("bars", "top", "asof", "sql", "run", "replay");

    private Main() {}

    /** Runs the command that the arguments name, and exits with its code. */
    public static void main(String[] args) {
        if (args.length > 0 && JOB_COMMANDS.contains(args[0])) {
            Thread preload = new Thread(Engine::preload, "millrace-preload");
            preload.setDaemon(true);
            preload.start();
        }
        Shell shell = Shell.ofThisProcess();
        shell.signals().exit(run(shell, args));
    }

    static int run(Shell shell, String... args) {
        Failures failures = new Failures(shell.messages(), List.of(args).contains("--debug"));
        CommandLine line = Commands.parser(shell, args)
                .setParameterExceptionHandler(
                        (mistake, arguments) -> failures.report(mistake, mistake.getCommandLine()))
                .setExecutionExceptionHandler((failure, command, parsed) -> failures.report(failure, command));
        try {
            return line.execute(args);
        } catch (Error e) {
            return failures.report(e, line);
        }
    }
}
