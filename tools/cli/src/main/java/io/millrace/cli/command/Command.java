package io.millrace.cli.command;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.millrace.cli.option.Option;
import io.millrace.cli.render.Exit;
import io.millrace.diagnostic.Setting;
import io.millrace.jobs.spec.SettingException;
import io.millrace.jobs.spec.SettingTexts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Describes a command to the parser, and hands what was parsed to its action. */
public final class Command {
    private final CommandSpec spec;
    private final List<Option> options = new ArrayList<>();
    private Action action = arguments -> Exit.OK;

    /** What a command does. It returns the exit code. */
    interface Action {
        int run(Arguments arguments) throws IOException;
    }

    /** What a command was given: the words of each parameter, and its options. */
    record Arguments(List<List<String>> parameters, SettingTexts options) {
        String word(int parameter) {
            return parameters.get(parameter).get(0);
        }

        Path path(int parameter) {
            Setting named = new Setting("path");
            try {
                return requireNonNull(
                        SettingTexts.NONE.with(named, word(parameter)).path(named));
            } catch (SettingException.WrongValue e) {
                throw new SettingException("Invalid value for a path: {}.", e.problem());
            }
        }
    }

    /** @param help a line that says what it does, and then lines of examples */
    Command(String name, String... help) {
        List<String> lines = Stream.of(help).flatMap(String::lines).toList();
        Stream<String> examples = lines.stream().skip(1).map(line -> line.startsWith("%n") ? line : "  " + line);
        spec = CommandSpec.wrapWithoutInspection((Callable<Integer>) this::call)
                .name(name)
                .version("millrace "
                        + requireNonNullElse(Command.class.getPackage().getImplementationVersion(), "(not packaged)"));
        spec.usageMessage()
                .description(lines.get(0))
                .sortOptions(false)
                .abbreviateSynopsis(true)
                .synopsisSubcommandLabel("COMMAND")
                .optionListHeading("%nOptions:%n")
                .parameterListHeading("%n")
                .commandListHeading("%nCommands:%n")
                .footer(Stream.concat(Stream.of("%nExample:"), examples).toArray(String[]::new));
    }

    /** @param arity how many words it takes, as in {@code 1} or {@code 1..*} */
    Command parameter(String label, String arity, String help) {
        int index = spec.positionalParameters().size();
        boolean several = arity.endsWith("*");
        spec.addPositional(PositionalParamSpec.builder()
                .index(index + (several ? "..*" : ""))
                .arity(arity)
                .required(!arity.startsWith("0"))
                .paramLabel(label)
                .description(help)
                .type(several ? String[].class : String.class)
                .build());
        return this;
    }

    Command options(Option... more) {
        return options(List.of(more));
    }

    Command options(List<Option> more) {
        options.addAll(more);
        return this;
    }

    Command doing(Action given) {
        action = given;
        return this;
    }

    /** The parser of a command that has only these subcommands. */
    CommandLine over(Stream<Command> subcommands) {
        CommandLine line = parser();
        subcommands.forEach(command -> line.addSubcommand(command.parser()));
        return line;
    }

    CommandSpec spec() {
        return spec;
    }

    CommandLine parser() {
        options.forEach(option -> spec.addOption(option.spec()));
        spec.addOption(OptionSpec.builder("-h", "--help")
                .usageHelp(true)
                .description("Show this help.")
                .build());
        spec.addOption(OptionSpec.builder("--version")
                .versionHelp(true)
                .description("Show the version.")
                .build());
        spec.addOption(new Option("debug", "", "Show a stack trace on failure.").spec());
        return new CommandLine(spec);
    }

    private int call() throws IOException {
        if (!spec.subcommands().isEmpty()) {
            throw new ParameterException(
                    spec.commandLine(),
                    "Name a command. The commands are "
                            + String.join(", ", spec.subcommands().keySet()));
        }
        ParseResult parsed = spec.commandLine().getParseResult();
        Map<String, List<String>> given = new HashMap<>();
        for (Option option : options) {
            OptionSpec matched = parsed.matchedOption(Option.flag(option.setting()));
            if (matched != null) {
                given.put(
                        option.setting().key(),
                        option.label().isEmpty()
                                ? List.of(String.valueOf(matched.<Boolean>getValue()))
                                : matched.stringValues());
            }
        }
        return action.run(new Arguments(
                spec.positionalParameters().stream()
                        .map(PositionalParamSpec::stringValues)
                        .toList(),
                new SettingTexts(given)));
    }
}
