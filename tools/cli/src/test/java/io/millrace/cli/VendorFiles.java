package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes small inputs in vendors' layouts, runs commands on them, and follows the advice of a refusal as a user would. */
record VendorFiles(Path dir) {
    static final Path CASES = Outcome.ROOT.resolve("tools/cli/src/test/resources/io/millrace/cli/vendors");

    /** A word of a shell's command line. */
    private static final Pattern WORD = Pattern.compile("\"((?:\\\\.|[^\"])*)\"|'([^']*)'|(\\S+)");

    /** Lines end at a tilde, a backtick is a double quote, and {@code @07} is that second of one minute. */
    static String text(String lines) {
        return lines.replace('~', '\n').replace('`', '"').replaceAll("@(\\d\\d)", "2024-03-04T10:00:$1Z") + "\n";
    }

    Path write(String name, String lines) throws IOException {
        Files.createDirectories(dir.resolve(name).getParent());
        return Files.writeString(dir.resolve(name), text(lines));
    }

    /** Takes names and their lines by turns. */
    Path zip(String name, String... members) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(dir.resolve(name)))) {
            for (int i = 0; i < members.length; i += 2) {
                zip.putNextEntry(new ZipEntry(members[i]));
                zip.write(text(members[i + 1]).getBytes(StandardCharsets.UTF_8));
            }
        }
        return dir.resolve(name);
    }

    /** Splits text as a shell does, and leaves a path as it is. */
    static Object[] words(Object... parts) {
        return Stream.of(parts)
                .flatMap(part -> part instanceof String line
                        ? WORD.matcher(line)
                                .results()
                                .map(word -> new Word(
                                        word.group(1) != null
                                                ? word.group(1).replace("\\\"", "\"")
                                                : Objects.requireNonNullElse(word.group(2), word.group())))
                        : Stream.of(part))
                .toArray();
    }

    static Outcome run(Object... parts) {
        return Outcome.of(words(parts));
    }

    /** Checks that a command is refused with this advice and writes nothing, and runs it again with the advice taken. */
    static Outcome follow(String advice, Object... parts) {
        Outcome refused = run(parts);
        assertThat(refused.exit()).as(refused.err() + refused.out()).isEqualTo(2);
        assertThat(refused.err()).contains(advice);
        assertThat(refused.out()).isEmpty();
        return run(Stream.concat(Stream.of(parts), Stream.of(advice)).toArray());
    }

    /** Runs a command on a pipe with no symbols. Its later lines come once the command has opened it, and has said so about them. */
    static Outcome live(String first, String later, Object... parts) {
        CountDownLatch started = new CountDownLatch(1);
        InputStream rest = new ByteArrayInputStream(text(later).getBytes(StandardCharsets.UTF_8)) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
                try {
                    assertThat(started.await(10, TimeUnit.SECONDS)).isTrue();
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                }
                return super.read(into, offset, length);
            }
        };
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream() {
            @Override
            public synchronized void write(byte[] bytes, int offset, int length) {
                super.write(bytes, offset, length);
                started.countDown();
            }
        };
        InputStream in =
                new SequenceInputStream(new ByteArrayInputStream(text(first).getBytes(StandardCharsets.UTF_8)), rest);
        int exit = Main.run(
                Outcome.shell(in, out, err, false),
                Outcome.arguments(words(parts)).toArray(String[]::new));
        return new Outcome(exit, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }

    /** The bars of a run that has succeeded, each as {@code symbol open/high/low/close volume trades}. */
    static String bars(Outcome outcome) {
        return spell(outcome.results());
    }

    static String spell(String csv) {
        return csv.lines()
                .skip(1)
                .map(line -> line.split(",", -1))
                .map(cells -> cells[2] + " " + String.join("/", Arrays.copyOfRange(cells, 3, 7)) + " "
                        + (cells[7].isEmpty() ? "-" : cells[7]) + " " + (cells[9].isEmpty() ? "-" : cells[9]))
                .collect(Collectors.joining("; "));
    }
}
