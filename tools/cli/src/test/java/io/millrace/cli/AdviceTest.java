package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Follows what messages advise, and finds that it works. {@code advice.txt} has the cases, and says how they are written. */
class AdviceTest {
    private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|(\\S+)");
    private static final String TRADES = """
            time,symbol,price,size
            2025-01-06T09:30:01Z,A,10,1
            2025-01-06T09:31:02Z,A,12,3
            """;

    @TestFactory
    Stream<DynamicTest> whatAMessageAdvisesWorks(@TempDir Path dir) throws IOException {
        try (InputStream in = AdviceTest.class.getResourceAsStream("advice.txt")) {
            return Arrays.stream(new String(in.readAllBytes(), UTF_8).split("\n\n", -1))
                    .filter(block -> !block.startsWith("#"))
                    .map(block -> block.lines().toList())
                    .map(lines -> DynamicTest.dynamicTest(
                            lines.get(0), () -> new Case(Files.createTempDirectory(dir, "case")).run(lines)));
        }
    }

    private static final class Case {
        private final Path dir;
        private String stdin = "";
        private String command = "";
        private Outcome outcome;
        private String advice = "";
        private boolean followed;

        Case(Path dir) {
            this.dir = dir;
        }

        void run(List<String> lines) throws IOException {
            Files.writeString(dir.resolve("t.csv"), TRADES);
            for (String line : lines.subList(1, lines.size())) {
                String[] parts = line.split(" +", 2);
                step(parts[0], parts[1].replace("@", dir + "/"));
            }
            assertThat(followed).as("the advice is followed").isTrue();
        }

        private void step(String verb, String text) throws IOException {
            switch (verb) {
                case "file" -> Files.writeString(Path.of(text.split(" ", 2)[0]), lines(text.split(" ", 2)[1]));
                case "stdin" -> stdin = lines(text);
                case "run" -> {
                    command = text;
                    outcome = execute(text);
                }
                case "says" -> {
                    assertThat(outcome.err()).contains(text);
                    advice = text;
                }
                case "add" -> follow(command + " " + text);
                case "then" -> follow(text);
                case "gives" -> assertThat(outcome.out()).contains(text);
                default -> throw new IllegalArgumentException(verb);
            }
        }

        private void follow(String mended) {
            assertThat(advice).isNotEmpty();
            outcome = execute(mended);
            outcome.results();
            assertThat(outcome.err()).doesNotContain(advice);
            followed = true;
        }

        private static String lines(String text) {
            return text.replace('|', '\n') + "\n";
        }

        private Outcome execute(String text) {
            Matcher words = WORD.matcher(text);
            return Outcome.fed(
                    stdin,
                    words.results()
                            .map(word -> new Word(word.group(1) == null ? word.group(2) : word.group(1)))
                            .toArray());
        }
    }
}
