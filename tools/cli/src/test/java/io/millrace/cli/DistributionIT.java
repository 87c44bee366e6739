package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged archive, unpacked in a path with a space and used from another directory. */
class DistributionIT {
    private static final String TOP = " top \"$INSTALLED/examples/trades.csv\" --every 1m";
    private static final String MILLRACE = "\"$INSTALLED/bin/millrace\"";

    private static Path installed;

    @TempDir
    Path home;

    @BeforeAll
    static void install(@TempDir Path temporary) throws Exception {
        installed = unpack(temporary.resolve("my tools"));
    }

    private static Path unpack(Path place) throws Exception {
        Path archive = Path.of(System.getProperty("millrace.archive"));
        Files.createDirectory(place);
        Process tar = new ProcessBuilder("tar", "-xzf", archive.toString(), "-C", place.toString()).start();
        assertThat(tar.waitFor()).isZero();
        return place.resolve(archive.getFileName().toString().replace(".tar.gz", ""));
    }

    @Test
    void topRunsThroughLinksAndArchivesItsClassesOnceInTheUsersCache() throws Exception {
        List<Path> shipped = files(installed);
        String first =
                bash("ln -s " + MILLRACE + " absolute && mkdir bin && ln -s ../absolute bin/millrace && bin/millrace"
                        + TOP + " && rm absolute bin/millrace");
        assertThat(first)
                .isEqualTo(Outcome.of("top", installed.resolve("examples/trades.csv"), "--every 1m")
                        .results());
        Path archive = classArchive();
        FileTime made = Files.getLastModifiedTime(archive);

        assertThat(bash(MILLRACE + TOP)).isEqualTo(first);
        assertThat(Files.getLastModifiedTime(archive)).isEqualTo(made);
        assertThat(files(archive.getParent())).containsExactly(archive, Path.of(archive + ".stamp"));
        assertThat(files(installed)).isEqualTo(shipped);
    }

    /** In a path without a space, since with one Java 17 archives only the JDK's own classes. */
    @Test
    void theEngineIsMappedFromTheClassArchiveEvenAfterAnOlderJarReplacesIt() throws Exception {
        Path plain = unpack(home.resolve("plain"));
        String script = "JAVA_OPTS='-Dsome=word -Xlog:class+load:file=loaded' plain/*/bin/millrace" + TOP
                + " >/dev/null && grep -F ' io.millrace.Engine ' loaded";
        assertThat(bash(script)).contains("shared objects file");
        Files.setLastModifiedTime(plain.resolve("millrace.jar"), FileTime.from(Instant.parse("2020-01-01T00:00:00Z")));
        assertThat(bash(script)).contains("shared objects file");
    }

    private Path classArchive() throws IOException {
        return files(home.resolve(".cache")).stream()
                .filter(file -> file.toString().endsWith(".jsa"))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void itRunsWhereNoCacheCanBeMade() throws Exception {
        Files.createFile(home.resolve(".cache"));
        assertThat(bash(MILLRACE + " --help && unset HOME && " + MILLRACE + " --help"))
                .contains("Commands:");
    }

    @Test
    void stdinAndStdoutMayBeFilesThatCannotBeReachedByName() throws Exception {
        String script =
                "cp \"$INSTALLED/examples/trades.csv\" in; : >results; exec <in 3>results 4<results; rm in results; JAVA_OPTS=-Xshare:auto "
                        + MILLRACE + " top - --every 1m >&3 && cat <&4";
        assertThat(bash(script))
                .isEqualTo(Outcome.of("top", Outcome.EXAMPLE, "--every 1m").results());
    }

    /** TERM stands for Ctrl-C, since a build that was started in the background ignores INT. */
    @Test
    void aSignalWhileClassesAreArchivedLeavesNoDraft() throws Exception {
        String draft = "[ -n \"$(find . -name '*.list')\" ]";
        String script = "set -m; " + MILLRACE + TOP + " & until " + draft
                + "; do kill -0 $! || exit; sleep 0.02; done; kill -TERM -- -$!; wait $!; echo $?";
        assertThat(bash(script)).isEqualTo("143\n");
        assertThat(files(home)).noneMatch(file -> file.toString().contains(".jsa"));
    }

    @Test
    void theCompletionScriptOffersCommandsAndOptions() throws Exception {
        assertThat(completions("millrace ''")).contains("bars", "top", "sql", "journal");
        assertThat(completions("millrace top --ev")).contains("--every").allMatch(word -> word.startsWith("--ev"));
        assertThat(completions("millrace journal ver")).containsExactly("verify");
    }

    @Test
    void itHoldsTheManualAndJustTheLibrariesThatTheJarNames() throws IOException {
        for (String name : List.of(
                "README.md",
                "LICENSE",
                "docs/guides/install.md",
                "examples/jobs/top-five.yaml",
                "completion/millrace.zsh")) {
            assertThat(installed.resolve(name)).isNotEmptyFile();
        }
        List<String> libraries = files(installed.resolve("lib")).stream()
                .map(file -> "lib/" + file.getFileName())
                .toList();
        try (JarFile jar = new JarFile(installed.resolve("millrace.jar").toFile())) {
            assertThat(jar.getManifest()
                            .getMainAttributes()
                            .getValue("Class-Path")
                            .split(" ", -1))
                    .containsExactlyInAnyOrderElementsOf(libraries);
        }
        assertThat(libraries.stream()
                        .filter(name -> name.startsWith("lib/jackson-"))
                        .map(name -> name.replaceAll(".*-(\\d+\\.\\d+).*", "$1"))
                        .distinct())
                .as("Jackson's versions")
                .hasSize(1);
    }

    private List<String> completions(String words) throws Exception {
        return bash("source \"$INSTALLED/completion/millrace.bash\"; COMP_WORDS=(" + words
                        + "); COMP_LINE=\"${COMP_WORDS[*]}\";"
                        + " COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _complete_millrace; printf '%s\\n' \"${COMPREPLY[@]}\"")
                .lines()
                .map(String::strip)
                .toList();
    }

    /** The output of a script that must succeed, run in a home directory of its own. */
    private String bash(String script) throws Exception {
        Path out = home.resolve("out");
        Path err = home.resolve("err");
        ProcessBuilder builder = new ProcessBuilder("bash", "-c", script)
                .directory(home.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment()
                .keySet()
                .removeAll(List.of("XDG_CACHE_HOME", "JAVA_OPTS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
        builder.environment().put("HOME", home.toString());
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().put("INSTALLED", installed.toString());
        Process process = builder.start();
        try {
            assertThat(process.waitFor(3, TimeUnit.MINUTES))
                    .as("ended: %s", script)
                    .isTrue();
        } finally {
            process.destroyForcibly();
        }
        assertThat(process.exitValue()).as(Files.readString(err)).isZero();
        return Files.readString(out);
    }

    private static List<Path> files(Path directory) throws IOException {
        try (Stream<Path> all = Files.walk(directory)) {
            return all.filter(Files::isRegularFile).sorted().toList();
        }
    }
}
