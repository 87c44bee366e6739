package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.agrona.IoUtil;

/** An archive of the classes that a command loads from jars, with which a test's process starts in about half the time. */
final class SharedClasses {
    private static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    private static List<String> options;

    private SharedClasses() {}

    /** The JVM's options for the archive and the class path. The first call makes the archive. */
    static synchronized List<String> options() throws IOException {
        if (options == null) {
            // An archive covers the beginning of a class path, and no directory.
            Map<Boolean, String> parts = Stream.of(
                            System.getProperty("java.class.path").split(File.pathSeparator))
                    .collect(Collectors.partitioningBy(
                            entry -> entry.endsWith(".jar"), Collectors.joining(File.pathSeparator)));
            String classPath = parts.get(true) + File.pathSeparator + parts.get(false);
            Path archive = archive(parts.get(true), classPath);
            options = List.of("-XX:SharedArchiveFile=" + archive, "-Xlog:cds*=off", "-cp", classPath);
        }
        return options;
    }

    private static Path archive(String jars, String classPath) throws IOException {
        Path dir = Files.createTempDirectory("classes");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> IoUtil.delete(dir.toFile(), true)));
        Path list = dir.resolve("list");
        Path archive = dir.resolve("archive");
        List<String> record = new ArrayList<>(Outcome.arguments(Child.FLAGS));
        record.addAll(List.of("-XX:DumpLoadedClassList=" + list, "-cp", classPath, Main.class.getName()));
        record.addAll(Outcome.arguments(
                "bars --every 1m", Outcome.ROOT.resolve("examples/trades.csv"), "--dir", dir.resolve("run")));
        run(record, dir);
        run(
                List.of(
                        "-Xshare:dump",
                        "-XX:SharedClassListFile=" + list,
                        "-XX:SharedArchiveFile=" + archive,
                        "-cp",
                        jars),
                dir);
        return archive;
    }

    private static void run(List<String> arguments, Path dir) throws IOException {
        Path log = dir.resolve("log");
        ProcessBuilder builder =
                new ProcessBuilder(JAVA).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.command().addAll(arguments);
        int exit = builder.start().onExit().join().exitValue();
        assertThat(exit).as(Files.readString(log)).isZero();
    }
}
