package io.millrace.benchmarks.rig;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Runs one measurement in a JVM of its own, which gets this JVM's flags and then those of {@code JAVA_OPTS}. Its output is
 * shown if it fails, or if there are such flags, which may have asked for that output.
 *
 * @param flags its collector and heap
 */
public record TrialJvm(List<String> flags, String classPath) {
    /** Millrace makes no garbage, so a fixed heap with room for a million symbol handles will do. */
    public static final String MILLRACE_FLAGS = "-XX:+UseSerialGC -Xms512m -Xmx512m";

    private static final Duration TIME_LIMIT = Duration.ofMinutes(10);

    /** A JVM with these flags, separated by spaces, and the classes of this one. */
    public static TrialJvm with(String flags) {
        return new TrialJvm(words(flags), System.getProperty("java.class.path"));
    }

    public TrialJvm withClassPath(String other) {
        return new TrialJvm(flags, other);
    }

    /**
     * Runs a class to its end. After the given arguments it gets one more: the name of a file to write its report to.
     *
     * @param title what errors call the trial
     * @param data a directory that the trial uses
     * @return the lines of the report
     * @throws TrialException if the JVM fails or hangs
     */
    public List<String> run(String title, Class<?> main, List<?> arguments, Scratch data)
            throws IOException, InterruptedException {
        try (Scratch temporary = new Scratch(Scratch.disk())) {
            Path report = temporary.path().resolve("report");
            Path log = temporary.path().resolve("log");
            List<String> command = command(temporary.path(), main);
            arguments.forEach(argument -> command.add(String.valueOf(argument)));
            command.add(report.toString());
            Process jvm = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            temporary.usedBy(jvm);
            data.usedBy(jvm);
            if (!jvm.waitFor(TIME_LIMIT.toSeconds(), TimeUnit.SECONDS)) {
                throw failure(title + " did not end within " + TIME_LIMIT.toMinutes() + " minutes", log);
            }
            if (jvm.exitValue() != 0) {
                throw failure(title + " failed with exit code " + jvm.exitValue(), log);
            }
            if (!userFlags().isEmpty()) {
                Files.copy(log, System.err);
            }
            return Files.readAllLines(report);
        }
    }

    private List<String> command(Path temporary, Class<?> main) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(flags);
        // A virtual machine can be slow to give a page its first use. An engine that allocates would be timed on that.
        command.add("-XX:+AlwaysPreTouch");
        if (System.getProperty("os.name").equals("Linux")) {
            command.add("-XX:+UseTransparentHugePages");
        }
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(userFlags());
        command.addAll(List.of("-Djava.io.tmpdir=" + temporary, "-cp", classPath, main.getName()));
        return command;
    }

    private static List<String> userFlags() {
        return words(System.getenv().getOrDefault("JAVA_OPTS", ""));
    }

    private static List<String> words(String text) {
        return Stream.of(text.split("\\s+")).filter(word -> !word.isEmpty()).toList();
    }

    private static TrialException failure(String what, Path log) throws IOException {
        return new TrialException(what + ". It wrote:\n" + new String(Files.readAllBytes(log), StandardCharsets.UTF_8));
    }
}
