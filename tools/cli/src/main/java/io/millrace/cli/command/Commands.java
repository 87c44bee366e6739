package io.millrace.cli.command;

import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import picocli.CommandLine;

/** All the commands. */
public final class Commands {
    private static final List<String> NAMES = List.of(
            "bars",
            "top",
            "asof",
            "sql",
            "run",
            "replay",
            "set",
            "describe",
            "journal",
            "checkpoint",
            "restore",
            "generate",
            "demo");

    private Commands() {}

    /** A parser for these arguments. With none, it knows every command. */
    public static CommandLine parser(Shell shell, String... args) {
        CommandLine line = new Command("millrace", """
                Turns trades into bars and rankings, joins them with quotes and runs SQL on them, from files or live, with the same result on every run.
                millrace top examples/trades.csv --every 1m
                %n'millrace COMMAND --help' lists a command's options.
                """).parser().setStopAtUnmatched(true);
        // Making a command's parser takes time, so the others are left out when one is named.
        for (String name : args.length > 0 && NAMES.contains(args[0]) ? List.of(args[0]) : NAMES) {
            line.addSubcommand(parser(name, shell));
        }
        return line.setExpandAtFiles(false)
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(28)
                .setColorScheme(CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF))
                .setOut(new PrintWriter(shell.out(), true, StandardCharsets.UTF_8))
                // Both --every=1m and --every 1m are taken, and help shows the second.
                .setExecutionStrategy(parsed -> {
                    line.setSeparator(" ");
                    return new CommandLine.RunLast().execute(parsed);
                });
    }

    private static CommandLine parser(String name, Shell shell) {
        JobCommands jobs = new JobCommands(shell);
        return switch (name) {
            case "bars" -> jobs.bars().parser();
            case "top" -> jobs.top().parser();
            case "asof" -> jobs.asOf().parser();
            case "sql" -> jobs.sql().parser();
            case "run" -> jobs.run().parser();
            case "replay" -> jobs.replay().parser();
            case "set" -> new SetCommand(shell).command().parser();
            case "describe" -> new DescribeCommand(shell).command().parser();
            case "journal" -> new JournalCommands(shell).parser();
            case "checkpoint" -> new CheckpointCommands(shell).parser();
            case "restore" -> new RestoreCommand(shell).command().parser();
            case "generate" -> new GenerateCommand(shell).command().parser();
            default -> new DemoCommand(shell).command().parser();
        };
    }
}
