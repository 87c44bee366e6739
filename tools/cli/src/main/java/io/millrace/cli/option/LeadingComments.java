package io.millrace.cli.option;

import java.util.Map;
import java.util.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

/** Indents SQL that begins with a {@code --} comment, so that the parser does not take it for an option. */
public final class LeadingComments implements IParameterPreprocessor {
    @Override
    @SuppressWarnings("JdkObsolete") // The parser chooses the type.
    public boolean preprocess(
            Stack<String> arguments, CommandSpec command, @Nullable ArgSpec none, Map<String, Object> info) {
        arguments.replaceAll(argument -> argument.startsWith("--")
                        && argument.contains("\n")
                        && command.findOption(argument.replaceFirst("(?s)=.*", "")) == null
                ? " " + argument
                : argument);
        return false;
    }
}
