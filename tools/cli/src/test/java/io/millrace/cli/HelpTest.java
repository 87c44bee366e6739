package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.cli.command.Commands;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** The help, the options, the keys of job files and the manual agree. */
class HelpTest {
    private static final Pattern EXAMPLE = Pattern.compile("(?m)(?:^ +|\\| )millrace ((?:\"[^\"]*\"|[^|>\"\\n])*)");
    private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|'([^']*)'|(\\S+)");

    private static CommandLine parser(String... arguments) {
        return Commands.parser(
                Outcome.shell(
                        InputStream.nullInputStream(),
                        OutputStream.nullOutputStream(),
                        OutputStream.nullOutputStream(),
                        false),
                arguments);
    }

    private static Stream<CommandLine> andBelow(CommandLine command) {
        return Stream.concat(
                Stream.of(command), command.getSubcommands().values().stream().flatMap(HelpTest::andBelow));
    }

    static Stream<String> commands() {
        return andBelow(parser())
                .filter(command -> !command.getCommandSpec().usageMessage().hidden())
                .map(command -> command.getCommandSpec().qualifiedName());
    }

    private static Stream<String> optionsOf(CommandLine command) {
        return command.getCommandSpec().options().stream()
                .filter(option -> !option.hidden())
                .map(OptionSpec::longestName);
    }

    private static String manual() throws IOException {
        StringBuilder text = new StringBuilder();
        try (Stream<Path> pages = Files.walk(Outcome.ROOT.resolve("docs"))) {
            for (Path page :
                    pages.filter(file -> file.toString().endsWith(".md")).toList()) {
                text.append(Files.readString(page));
            }
        }
        return text.toString();
    }

    @ParameterizedTest
    @MethodSource("commands")
    void everyCommandsHelpHasExamplesThatParse(String command) {
        String help = Outcome.of((command.substring("millrace".length()) + " --help").strip())
                .results();
        assertThat(help).containsSubsequence("Example:\n", command).doesNotContainPattern("(?m)^ +--[a-z-]+=");
        String examples = help.substring(help.indexOf("Example:\n"));
        assertThat(EXAMPLE.matcher(examples).results()).isNotEmpty().allSatisfy(example -> {
            String[] words = WORD.matcher(example.group(1))
                    .results()
                    .map(word -> word.group(word.group(1) != null ? 1 : word.group(2) != null ? 2 : 3))
                    .toArray(String[]::new);
            assertThat(parser(words).parseArgs(words).hasSubcommand()).isTrue();
        });
    }

    @Test
    void theManualHasEveryOption() throws IOException {
        String manual = manual();
        assertThat(andBelow(parser())
                        .flatMap(HelpTest::optionsOf)
                        .distinct()
                        .filter(option -> !Pattern.compile(option + "(?![a-z-])")
                                .matcher(manual)
                                .find()))
                .isEmpty();
    }

    @Test
    void everyOptionOfSqlIsAKeyOfJobFilesThatTheManualHas(@TempDir Path folder) throws IOException {
        String manual = manual();
        List<String> keys = optionsOf(parser("sql").getSubcommands().get("sql"))
                .map(option -> option.substring(2).replace('-', '_'))
                .filter(key -> !Set.of("explain", "debug", "help", "version").contains(key))
                .toList();
        assertThat(keys).contains("out_of_order", "dir", "state_ttl");
        for (String key : keys) {
            Path job = Files.writeString(folder.resolve("job.yaml"), key + ": []");
            assertThat(Outcome.of("run", job).err())
                    .containsAnyOf("'" + key + "' belongs", "'" + key + "' takes a value");
        }
        assertThat(keys.stream().filter(key -> !manual.contains("`" + key + "`") && !manual.contains("`" + key + ":")))
                .isEmpty();
    }

    @Test
    void theVersionGoesToStdout() {
        assertThat(Outcome.of("--version").results()).startsWith("millrace ");
    }

    @Test
    void aValueMayFollowAnEqualsSign() {
        assertThat(Outcome.of("top", Outcome.EXAMPLE, "--every=1m -n=1").results())
                .isEqualTo(Outcome.of("top", Outcome.EXAMPLE, "--every 1m -n 1").results());
    }
}
