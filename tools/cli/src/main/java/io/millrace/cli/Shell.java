package io.millrace.cli;

import io.millrace.connectors.output.OutputException;
import io.millrace.diagnostic.Diagnostic;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * What a command has of the process around it.
 *
 * @param redirections the files that stdin and stdout may stand for, so that an output cannot destroy them
 */
record Shell(
        InputStream in,
        OutputStream out,
        boolean outIsTerminal,
        Messages messages,
        Signals signals,
        Redirections redirections) {
    /** Paths that lead to whatever the shell has attached to stdin and stdout. */
    record Redirections(List<Path> in, List<Path> out) {}

    static Shell ofThisProcess() {
        String terminals = System.getProperty("millrace.terminals");
        if (terminals == null) {
            terminals = hasTerminal() ? "out,err" : "";
        }
        Messages messages = new Messages(System.err, terminals.contains("err"));
        // System.out would swallow write errors, a full disk among them.
        return new Shell(
                new FileInputStream(FileDescriptor.in),
                new FileOutputStream(FileDescriptor.out),
                terminals.contains("out"),
                messages,
                Signals.ofThisProcess(messages),
                new Redirections(regularFile("/dev/stdin"), regularFile("/dev/stdout")));
    }

    /** For {@code java -jar}; the launcher knows better. From Java 22 on, a console need not be a terminal. */
    @SuppressWarnings("SystemConsoleNull") // It is null on 17 and 25 when a stream is redirected.
    private static boolean hasTerminal() {
        Console console = System.console();
        if (console == null) {
            return false;
        }
        try {
            return (boolean) Console.class.getMethod("isTerminal").invoke(console);
        } catch (ReflectiveOperationException beforeJava22) {
            return true;
        }
    }

    private static List<Path> regularFile(String name) {
        Path path = Path.of(name);
        return Files.isRegularFile(path) ? List.of(path) : List.of();
    }

    /**
     * The regular file that stdin is, if none of it has been read. Only on Linux can that be opened anew, and only by a user who may
     * read it. Otherwise it is taken for a pipe.
     */
    Optional<Path> stdinFile() {
        Path link = Path.of("/proc/self/fd/0");
        try {
            if (!(in instanceof FileInputStream file)
                    || !Files.isRegularFile(link)
                    || !Files.isReadable(link)
                    || file.getChannel().position() > 0) {
                return Optional.empty();
            }
            Path named = Files.readSymbolicLink(link);
            // The file of a here-document has been deleted already.
            return Optional.of(
                    Files.isReadable(named) && Files.isSameFile(named, link) ? named : Path.of("/dev/stdin"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Stdout. On a terminal, a write first takes the progress line out of its way. */
    OutputStream stdout() {
        return outIsTerminal ? messages.sharingTerminalWith(out) : out;
    }

    void show(Diagnostic diagnostic) {
        String text = diagnostic.message().spell(Flags.NAMES);
        if (diagnostic.kind() == Diagnostic.Kind.NOTE) {
            messages.say(text);
        } else {
            messages.warn(text);
        }
    }

    void print(String text) throws IOException {
        try {
            OutputStream stdout = stdout();
            stdout.write(text.getBytes(StandardCharsets.UTF_8));
            stdout.flush();
        } catch (IOException e) {
            throw OutputException.writing("stdout", e);
        }
    }
}
