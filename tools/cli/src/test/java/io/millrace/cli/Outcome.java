package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.cli.command.Commands;
import io.millrace.cli.command.Shell;
import io.millrace.cli.command.Signals;
import io.millrace.cli.render.Exit;
import io.millrace.cli.render.Messages;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** What a command did, run in this process. */
record Outcome(int exit, String out, String err) {
    static final Path ROOT = Path.of(System.getProperty("millrace.root"));
    static final Path EXAMPLE = ROOT.resolve("examples/trades.csv");

    static {
        // So that the files in which commands keep late and unreadable rows go with the build.
        System.setProperty("java.io.tmpdir", ROOT.resolve("tools/cli/target").toString());
    }

    /** Text is split at spaces, and a path is one argument. */
    static Outcome of(Object... words) {
        return fed("", words);
    }

    static Outcome fed(String stdin, Object... words) {
        return run(new ByteArrayInputStream(stdin.getBytes(StandardCharsets.UTF_8)), false, words);
    }

    static Outcome onTerminal(Object... words) {
        return run(InputStream.nullInputStream(), true, words);
    }

    static List<String> arguments(Object... words) {
        return Arrays.stream(words)
                .flatMap(word ->
                        word instanceof String text ? Arrays.stream(text.split(" ")) : Stream.of(word.toString()))
                .toList();
    }

    /** Throws if the command's parser refuses these arguments. Nothing is run. */
    static void parse(String... args) {
        OutputStream nowhere = OutputStream.nullOutputStream();
        Commands.parser(shell(InputStream.nullInputStream(), nowhere, nowhere, false), args)
                .parseArgs(args);
    }

    static Shell shell(InputStream in, OutputStream out, OutputStream err, boolean terminal) {
        Messages messages = new Messages(new PrintStream(err, true, StandardCharsets.UTF_8), false);
        return new Shell(in, out, terminal, messages, new Signals(), new Shell.Redirections(List.of(), List.of()));
    }

    private static Outcome run(InputStream in, boolean terminal, Object... words) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int exit = Main.run(shell(in, out, err, terminal), arguments(words).toArray(String[]::new));
        return new Outcome(exit, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }

    /** The results of a command that must have succeeded. */
    String results() {
        assertThat(exit).as(err).isZero();
        return out;
    }

    /** The results of a command that must have finished with rows left out, for which no file was asked. */
    String resultsLackingRows() {
        assertThat(exit).as(err).isEqualTo(Exit.ROWS_LEFT_OUT);
        return out;
    }

    /** Checks for this exit code and a single line on stderr with these parts. */
    void assertRefused(int code, String... parts) {
        assertThat(exit).as(err).isEqualTo(code);
        assertThat(err).startsWith("millrace: ").hasLineCount(1).contains(parts);
    }
}
