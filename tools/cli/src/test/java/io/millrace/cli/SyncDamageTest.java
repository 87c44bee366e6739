package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.linesOf;

import io.millrace.JournalSummary;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The disk damages input that a killed process had acknowledged after its newest checkpoint. */
class SyncDamageTest {
    private static final String HEADER = "time,symbol,price,size\n";

    @TempDir
    static Path killed;

    @TempDir
    Path dir;

    /** Where the journal's file ended after each of three rows. */
    private static final List<Long> ENDS = new ArrayList<>();

    private static Object[] command(Path in) {
        return new Object[] {
            "bars - --every 1s --out-of-order 0s --sync --checkpoint-every 0s --dir",
            in.resolve("run"),
            "--out",
            in.resolve("out")
        };
    }

    private static String row(int second) {
        return "2025-01-06T09:30:0" + second + "Z,A,10,1\n";
    }

    @BeforeAll
    static void killAfterThreeRows() throws IOException {
        try (Child child = Child.start(Child.FLAGS, killed.resolve("stderr"), command(killed))) {
            OutputStream pipe = child.process().getOutputStream();
            pipe.write((HEADER + row(0)).getBytes(UTF_8));
            for (int second = 1; second <= 3; second++) {
                pipe.write(row(second).getBytes(UTF_8));
                pipe.flush();
                int lines = 1 + second;
                child.await(() -> Files.exists(killed.resolve("out"))
                        && linesOf(killed.resolve("out")).size() == lines);
                ENDS.add(JournalSummary.of(killed.resolve("run")).files().get(0).bytes());
            }
        }
    }

    /** Copies the killed run, without the zeroes that end its sparse journal, and returns the journal's file. */
    private Path copy() throws IOException {
        try (Stream<Path> files = Files.walk(killed)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path target = dir.resolve(killed.relativize(file));
                Files.createDirectories(target.getParent());
                try (InputStream in = Files.newInputStream(file)) {
                    Files.write(target, in.readNBytes(1 << 20));
                }
            }
        }
        return JournalSummary.of(dir.resolve("run")).files().get(0).path();
    }

    @ParameterizedTest
    @ValueSource(strings = {"the last entry", "zeroes", "an earlier entry, and then the power"})
    void recoveryStopsUntilRepairHasSaidWhatIsLost(String damage) throws IOException {
        Path journal = copy();
        byte[] bytes = Files.readAllBytes(journal);
        switch (damage) {
            case "the last entry" -> bytes[ENDS.get(2).intValue() - 20] ^= 1;
            case "zeroes" -> Arrays.fill(bytes, ENDS.get(1).intValue(), bytes.length, (byte) 0);
            default -> {
                bytes[ENDS.get(1).intValue() - 20] ^= 1;
                Files.write(dir.resolve("run/journal/acknowledged"), new byte[0]);
            }
        }
        Files.write(journal, bytes);

        Outcome refused = Outcome.fed(HEADER + row(4), command(dir));
        assertThat(refused.exit()).isEqualTo(1);
        assertThat(refused.err()).contains("The journal is damaged", "journal repair");
        assertThat(journal).hasBinaryContent(bytes);
        assertThat(dir.resolve("out")).hasSameBinaryContentAs(killed.resolve("out"));
        assertThat(Outcome.of("journal verify", dir.resolve("run")).exit()).isEqualTo(1);

        assertThat(Outcome.of("journal repair", dir.resolve("run")).out()).contains("Lost input: entries");
        String feed = HEADER + row(0) + row(1) + row(2) + row(3) + row(4);
        Outcome.fed(feed, command(dir)).results();
        assertThat(dir.resolve("out"))
                .content()
                .isEqualTo(Outcome.fed(feed, "bars - --every 1s").results());
    }
}
