package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.millrace.cli.ManualPage.Block;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** Follows the README and every page under docs, as a reader would. docs/internals/contributing.md has the rules. */
@DisabledOnOs(OS.WINDOWS)
class ManualTest {
    private static final String ADVICE = """
            Each page's blocks run in order in a fresh directory that has ./millrace, examples/, trades.csv and quotes.csv.
            Do one of these:
            - Mend the block, so that it runs on that data.
            - Make what it takes for granted in tools/cli/src/test/resources/manual: files in setup.sh, Java variables \
            and SQL tables in frame.txt.
            - If the reader is to save it, put <!-- file: NAME --> on the line above its fence.
            - If it cannot run (it needs a peer or Maven, never ends, is a benchmark, or is not a whole job file), put \
            <!-- not run: REASON --> on the line above its fence. It is then only compiled or parsed.""";

    private static final Pattern COMMAND = Pattern.compile(
            "(?m)(?:^ *|[|&;(] *)(?:\\w+=\\S+ +)*(?:\\S*/)?millrace +((?:'[^']*'|\"[^\"]*\"|[^|&;<>)#\\n])*)");
    private static final Pattern WORD = Pattern.compile("(?:'[^']*'|\"[^\"]*\"|\\S)+");
    private static final Pattern SCRIPT = Pattern.compile("(?m)^(?:jmh-benchmarks|tools|\\.ci)/(?!\\S*target/)\\S+");

    private static ManualReader reader;

    @BeforeAll
    static void compileTheSamples(@TempDir Path home) throws IOException {
        Path samples = Files.createDirectory(home.resolve("samples"));
        ManualSamples.compile(pages(), samples);
        reader = new ManualReader(home.toRealPath(), samples);
    }

    @AfterAll
    static void stopTheReader() throws IOException {
        if (reader != null) {
            reader.close();
        }
    }

    /** Every page, or only those that a property names, as in {@code -Dmillrace.pages=sql.md,time.md}. */
    static List<ManualPage> pages() throws IOException {
        String wanted = System.getProperty("millrace.pages", "");
        List<String> names = List.of(wanted.split(",", -1));
        return ManualPage.all().stream()
                .filter(page -> wanted.isEmpty() || names.contains(page.toString()))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyBlockRunsAndPrintsWhatThePageShows(ManualPage page) throws Exception {
        reader.turnTo(page).results();
        Optional<String> printed = Optional.empty();
        for (Block block : page.blocks()) {
            assertThat(block.language())
                    .as("%s: name the language sh or yaml, so that the block is checked", block.place())
                    .isNotIn("bash", "shell", "console", "yml");
            assertThat(block.is("") && COMMAND.matcher(block.text()).find())
                    .withFailMessage("%s: a block of commands needs the fence ```sh.%n%s", block.place(), ADVICE)
                    .isFalse();
            if (!block.savedAs().isEmpty()) {
                reader.save(block.savedAs(), block.text());
            } else if (!block.runs()) {
                parse(block);
                printed = Optional.empty();
            } else if (block.is("text")) {
                assertShows(block, printed);
            } else if (List.of("sh", "java", "sql", "yaml").contains(block.language())) {
                printed = Optional.of(succeeded(block, reader.type(commands(block, ""))));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkLeadsToAFileAndAHeading(ManualPage page) throws IOException {
        for (String link : page.links()) {
            String[] parts = link.split("#", 2);
            Path target = parts[0].isEmpty() ? page.file() : page.file().resolveSibling(parts[0]);
            assertThat(target).as("%s links to %s. Mend the link.", page, link).exists();
            if (parts.length == 2) {
                assertThat(ManualPage.read(target).anchors())
                        .as("%s links to %s. Name one of that page's headings.", page, link)
                        .contains(parts[1]);
            }
        }
    }

    private static String commands(Block block, String jobOptions) throws IOException {
        if (block.is("yaml")) {
            reader.save("job.yaml", block.text());
            return "millrace run job.yaml " + jobOptions;
        }
        return block.is("sh") ? block.text() : "millrace --sample " + ManualSamples.className(block);
    }

    private static String succeeded(Block block, Outcome outcome) {
        assertThat(outcome.exit())
                .withFailMessage(
                        "%s: the block ended with exit code %d.%n%s%n%s",
                        block.place(), outcome.exit(), outcome.err(), ADVICE)
                .isZero();
        return outcome.out();
    }

    private static void assertShows(Block block, Optional<String> printed) {
        String pattern = block.text()
                .lines()
                .map(line -> line.equals("...")
                        ? "(?s:.*\\n)?"
                        : Arrays.stream(line.split("\\.\\.\\.", -1))
                                .map(Pattern::quote)
                                .collect(Collectors.joining(".*", "", " *\\n")))
                .collect(Collectors.joining());
        assertThat(printed.filter(out -> out.matches(pattern)))
                .withFailMessage(
                        "%s: a text block shows the stdout of the block that ran before it, with ... for what is left out."
                                + " Paste in what that printed, or take 'text' off the fence if this is no such output.%n%s",
                        block.place(), printed.orElse("(No block ran.)"))
                .isPresent();
    }

    private static void parse(Block block) throws IOException, InterruptedException {
        if (block.is("sh")) {
            succeeded(block, reader.checkSyntax(block.text()));
            SCRIPT.matcher(block.text())
                    .results()
                    .forEach(script -> assertThat(Outcome.ROOT.resolve(script.group()))
                            .as(block.place())
                            .isExecutable());
            for (Matcher command = COMMAND.matcher(block.text().replace("\\\n", " ")); command.find(); ) {
                String[] words = WORD.matcher(command.group(1))
                        .results()
                        .map(word -> word.group().replaceAll("'([^']*)'|\"([^\"]*)\"", "$1$2"))
                        .toArray(String[]::new);
                assertThatCode(() -> Outcome.parse(words))
                        .as("%s: the parser refuses '%s'. Mend the command.", block.place(), command.group())
                        .doesNotThrowAnyException();
            }
        } else if (block.is("yaml")
                && block.text().contains("sources:")
                && block.text().contains("queries:")) {
            succeeded(block, reader.type(commands(block, "--explain")));
        } else if (block.is("yaml")) {
            assertThatCode(() -> new Load(LoadSettings.builder().build()).loadFromString(block.text()))
                    .as("%s: the block is not YAML. Mend it.", block.place())
                    .doesNotThrowAnyException();
        } else if (block.is("sql")) {
            succeeded(block, reader.type(commands(block, "")));
        }
    }
}
