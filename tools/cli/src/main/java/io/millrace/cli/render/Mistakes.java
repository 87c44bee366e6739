package io.millrace.cli.render;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.OverwrittenOptionException;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Puts the parser's complaints in a user's words. */
final class Mistakes {
    private Mistakes() {}

    static String describe(ParameterException mistake) {
        CommandSpec command = mistake.getCommandLine().getCommandSpec();
        String message = problem(mistake, command);
        return message + (message.endsWith(".") || message.endsWith("?") ? "" : ".") + " See '"
                + command.qualifiedName() + " --help'.";
    }

    private static String problem(ParameterException mistake, CommandSpec command) {
        String commands =
                "The commands are " + String.join(", ", command.subcommands().keySet());
        CommandLine line = mistake.getCommandLine();
        // A misspelt option comes first, since it is often why something else seems to be missing.
        List<String> unmatched = mistake instanceof UnmatchedArgumentException stray
                ? stray.getUnmatched()
                : line.getUnmatchedArguments();
        if (!unmatched.isEmpty()) {
            String word = unmatched.get(0);
            if (word.length() > 1 && word.startsWith("-")) {
                return unknownOption(word.replaceFirst("(?s)=.*", ""), command);
            }
            return command.subcommands().isEmpty()
                    ? "'" + word + "' is one argument too many"
                    : "There is no command '" + word + "'. " + commands;
        }
        if (mistake instanceof OverwrittenOptionException twice
                && twice.getOverwritten() instanceof CommandLine.Model.OptionSpec option) {
            return option.longestName() + " is given twice. Keep one";
        }
        return String.valueOf(mistake.getMessage());
    }

    private static String unknownOption(String word, CommandSpec command) {
        String given = word.replaceFirst("^-+", "");
        Optional<String> nearest = command.options().stream()
                .map(option -> option.longestName())
                .filter(name -> sharedStart(name, given) >= 2)
                .max(Comparator.comparingInt((String name) -> sharedStart(name, given))
                        .thenComparingInt(name -> -name.length()));
        return "'" + command.qualifiedName() + "' has no option " + word + "."
                + nearest.map(name -> " Did you mean " + name + "?").orElse("")
                + (command.subcommands().isEmpty() ? "" : " A command's options follow its name.");
    }

    private static int sharedStart(String option, String given) {
        int mismatch = Arrays.mismatch(option.replaceFirst("^-+", "").toCharArray(), given.toCharArray());
        return mismatch < 0 ? given.length() : mismatch;
    }
}
