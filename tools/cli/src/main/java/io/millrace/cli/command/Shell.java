package io.millrace.cli.command;

import io.millrace.cli.render.Messages;
import io.millrace.connectors.RowOutput;
import io.millrace.connectors.output.OutputException;
import io.millrace.connectors.output.Publishing;
import io.millrace.connectors.spelling.Format;
import io.millrace.jobs.spec.SettingException;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a command has of the process around it.
 *
 * @param redirections the files that stdin and stdout may stand for, so that an output cannot destroy them
 */
public record Shell(
        InputStream in,
        OutputStream out,
        boolean outIsTerminal,
        Messages messages,
        Signals signals,
        Redirections redirections) {
    /** Paths that lead to whatever the shell has attached to stdin and stdout. */
    public record Redirections(List<Path> in, List<Path> out) {}

    public static Shell ofThisProcess() {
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

    /** Prints a line of a description, after its label in a column of this width. */
    void print(String label, int width, String text) throws IOException {
        print(label + " ".repeat(width - label.length())
                + Messages.harmless(text).replace("\n", "\n" + " ".repeat(width + 2)) + "\n");
    }

    /** Where a command lists something: a file, or else stdout, as a table on a terminal. It may be none of the inputs. */
    RowOutput listing(@Nullable Path file, @Nullable Format format, List<Path> inputs) throws IOException {
        List<Path> files = Stream.ofNullable(file)
                .filter(path -> !path.toString().equals("-"))
                .toList();
        try {
            RowOutput.checkFiles(files, files.isEmpty() ? redirections.out() : List.of(), inputs);
        } catch (IllegalArgumentException e) {
            throw new SettingException("{}", e);
        }
        if (files.isEmpty() && outIsTerminal && format == Format.PARQUET) {
            throw new SettingException("Parquet is not for a terminal. Write it to a file.");
        }
        RowOutput output = files.isEmpty()
                ? RowOutput.stream("stdout", stdout()).format(outIsTerminal ? Format.TABLE : Format.CSV)
                : RowOutput.file(files.get(0));
        try {
            return (format == null ? output : output.format(format))
                    .publishing(Publishing.AT_END)
                    .diagnostics(messages::show);
        } catch (IllegalArgumentException e) {
            throw new SettingException("{}", e);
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
