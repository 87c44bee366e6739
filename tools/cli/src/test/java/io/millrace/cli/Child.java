package io.millrace.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A command in a process of its own, whose stderr goes to a file. */
record Child(Process process, Path errFile) implements AutoCloseable {
    static final String FLAGS = System.getProperty("millrace.jvmFlags");

    /** Text is split at spaces, and a path is one argument. */
    static Child start(String jvmFlags, Path errFile, Object... words) throws IOException {
        return startProgram(Main.class, jvmFlags, errFile, words);
    }

    /** With a file as its stdin. */
    static Child startOn(Path stdin, Path errFile, Object... words) throws IOException {
        return new Child(
                builder(Main.class, FLAGS, errFile, words)
                        .redirectInput(stdin.toFile())
                        .start(),
                errFile);
    }

    static Child startProgram(Class<?> main, String jvmFlags, Path errFile, Object... words) throws IOException {
        return new Child(builder(main, jvmFlags, errFile, words).start(), errFile);
    }

    private static ProcessBuilder builder(Class<?> main, String jvmFlags, Path errFile, Object... words)
            throws IOException {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        List<String> command = new ArrayList<>(
                Outcome.arguments(java, jvmFlags, "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData"));
        command.add(1, "-Djava.io.tmpdir=" + System.getProperty("java.io.tmpdir"));
        command.addAll(SharedClasses.options());
        command.add(main.getName());
        command.addAll(Outcome.arguments(words));
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(errFile.toFile());
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
        return builder;
    }

    String err() {
        try {
            return new String(Files.readAllBytes(errFile), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns as soon as this holds, or the process has ended. */
    void await(BooleanSupplier condition) {
        while (process.isAlive() && !condition.getAsBoolean()) {
            LockSupport.parkNanos(200_000);
        }
    }

    /** Sends SIGKILL, and returns the exit code. */
    int kill() {
        return process.destroyForcibly().onExit().join().exitValue();
    }

    @Override
    public void close() {
        kill();
    }
}
