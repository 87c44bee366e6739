package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** A stdin whose later lines are held back until the command has settled its types from the first. */
final class SlowPipe {
    private SlowPipe() {}

    /** Runs a command in this process, with a new directory. The job that it stores there shows that it has its types. */
    static Outcome feed(Path directory, String first, String later, Object... words) {
        InputStream heldBack = new ByteArrayInputStream(later.getBytes(UTF_8)) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
                while (!Files.exists(directory.resolve("job.properties"))
                        && !Thread.currentThread().isInterrupted()) {
                    LockSupport.parkNanos(1_000_000);
                }
                return super.read(into, offset, length);
            }
        };
        InputStream in = new SequenceInputStream(new ByteArrayInputStream(first.getBytes(UTF_8)), heldBack);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Object[] command =
                Stream.concat(Stream.of(words), Stream.of("--dir", directory)).toArray();
        int exit = Main.run(
                Outcome.shell(in, out, err, false), Outcome.arguments(command).toArray(String[]::new));
        return new Outcome(exit, out.toString(UTF_8), err.toString(UTF_8));
    }
}
