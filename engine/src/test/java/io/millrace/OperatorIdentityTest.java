package io.millrace;

import static io.millrace.Aggregates.count;
import static io.millrace.Aggregates.last;
import static io.millrace.Aggregates.sum;
import static io.millrace.Aggregates.vwap;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.internal.checkpoint.JobIdentity;
import io.millrace.internal.legacy.Version1Job;
import io.millrace.internal.plan.Identity;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ResourceBundle;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The first fixture was recorded by the release and holds sentences. The second holds identities. */
class OperatorIdentityTest {
    @TempDir
    Path dir;

    private Path restore(int version) throws IOException {
        Path run = dir.resolve("version-" + version);
        DirectoryImage.unzip(getClass().getResourceAsStream("every-operator-run-" + version + ".zip"))
                .restore(run);
        return run;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void everyKindOfOperatorResumesFromAStoredCheckpointOrSavepoint(int version) throws IOException {
        new EveryOperatorJob().record(dir.resolve("today"));
        List<String> expected = new EveryOperatorJob().finish(dir.resolve("today"));
        Path stored = restore(version);
        EveryOperatorJob next = new EveryOperatorJob();

        assertThat(expected).anyMatch(result -> result.contains("sum_size=6"));
        assertThat(next.finish(
                        next.builder().directory(dir.resolve("next")).savepoint(stored.resolve("savepoints/noon"))))
                .isEqualTo(expected);
        assertThat(new EveryOperatorJob().finish(stored)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aChangedJobIsRefusedInWords(int version) throws IOException {
        Path stored = restore(version);
        Pipeline changed = job(ColumnType.INT64, Windows.tumbling(ofSeconds(5)), sum("size"));

        assertThatThrownBy(() -> Engine.builder(changed)
                        .directory(dir.resolve("next"))
                        .savepoint(stored.resolve("savepoints/noon"))
                        .start())
                .hasMessageContainingAll(
                        "the operator 'window' was [tumbling windows of 1m by [symbol]",
                        "and is now [tumbling windows of 5s by [symbol]",
                        "the operator 'join' is gone");
    }

    @Test
    void rewordingEveryDescriptionBreaksRecoveryOfNeitherVersion() throws Exception {
        Path wording = dir.resolve("classes/io/millrace/internal/plan/wording.properties");
        Files.createDirectories(wording.getParent());
        Files.write(
                wording,
                ResourceBundle.getBundle("io.millrace.internal.plan.wording").keySet().stream()
                        .map(kind -> kind + "=reworded")
                        .toList());
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-XX:TieredStopAtLevel=1"));
        command.addAll(List.of(System.getProperty("millrace.jvmFlags").split(" +", -1)));
        command.addAll(List.of(
                "-cp",
                dir.resolve("classes") + File.pathSeparator + System.getProperty("java.class.path"),
                Resume.class.getName(),
                restore(1).toString(),
                restore(2).toString()));

        Process child = new ProcessBuilder(command).redirectErrorStream(true).start();
        String printed = new String(child.getInputStream().readAllBytes(), UTF_8);

        assertThat(child.waitFor()).as(printed).isZero();
        assertThat(printed.lines())
                .containsSubsequence(
                        "version-1 resumed with state: true, and reads: reworded",
                        "version-2 resumed with state: true, and reads: reworded");
    }

    /** Finishes some recorded runs, and prints how their first part is then described. */
    static final class Resume {
        public static void main(String[] directories) {
            for (String directory : directories) {
                Path run = Path.of(directory);
                boolean hadState = new EveryOperatorJob().finish(run).toString().contains("sum_size=6");
                List<Checkpoint> checkpoints = Checkpoints.list(run).stream()
                        .filter(Checkpoint::finished)
                        .toList();
                System.out.println(run.getFileName() + " resumed with state: " + hadState + ", and reads: "
                        + checkpoints.get(0).parts().get(0).description());
            }
        }
    }

    @Test
    void anAggregateKnowsItsPlacesInTheSlotAndThoseThatItShares() {
        JobIdentity job =
                identity(ColumnType.INT64, Windows.global(), count(), sum("size"), last("size"), count().as("again"));
        List<Object> places = new ArrayList<>();
        job.parts()
                .get("operator 'window'")
                .map((name, value) -> name.equals("places") && places.add(value) ? null : value);

        assertThat(places).hasSize(4);
        assertThat(places.get(0))
                .isEqualTo(List.of(Identity.of("place").with("offset", 0).with("bytes", 8)))
                .isEqualTo(places.get(3));
        assertThat((List<?>) places.get(2)).noneMatch(((List<?>) places.get(1))::contains);
    }

    @Test
    void stateThatIsLaidOutOtherwiseIsRefusedThoughItReadsTheSame() {
        JobIdentity job = identity(ColumnType.INT64, Windows.global(), count());
        Map<String, Identity> moved = new LinkedHashMap<>(job.parts());
        moved.replaceAll((part, identity) -> identity.map((name, value) -> name.equals("offset") ? 64L : value));

        assertThat(job.differencesFrom(new JobIdentity(moved)))
                .singleElement()
                .asString()
                .contains("offset=64", "offset=0");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void wideningMayChangeWhatIsComputedButNotTheWindowsOrAContinuedSink(boolean asSentences) {
        Window minute = Windows.tumbling(ofSeconds(60));
        ColumnType wide = ColumnType.decimal(20, 2);
        Map<String, Identity> parts = new LinkedHashMap<>(
                identity(ColumnType.INT64, minute, sum("size").as("n")).parts());
        if (asSentences) {
            parts.replaceAll((name, part) -> Version1Job.part(name, Version1Job.write(part)));
        }
        JobIdentity stored = new JobIdentity(parts);

        assertThat(identity(wide, minute, vwap("size", "size").as("n")).isWidened(stored, Set.of("out")))
                .isTrue();
        assertThat(identity(wide, minute, sum("size").as("other")).isWidened(stored, Set.of()))
                .isTrue();
        assertThat(identity(wide, minute, sum("size").as("other")).isWidened(stored, Set.of("out")))
                .isFalse();
        assertThat(identity(wide, Windows.tumbling(ofSeconds(5)), sum("size").as("n"))
                        .isWidened(stored, Set.of()))
                .isFalse();
    }

    @Test
    void wideningMayNotChangeTheGapOfASession() {
        JobIdentity stored = identity(ColumnType.INT64, Windows.session(ofSeconds(1)), count());

        assertThat(identity(ColumnType.decimal(20, 2), Windows.session(ofSeconds(2)), count())
                        .isWidened(stored, Set.of()))
                .isFalse();
    }

    private static JobIdentity identity(ColumnType size, Window window, Aggregate... aggregates) {
        return JobIdentity.of(job(size, window, aggregates).plan());
    }

    private static Pipeline job(ColumnType size, Window window, Aggregate... aggregates) {
        Pipeline pipeline = Pipeline.create();
        Schema trade = Schema.builder()
                .timestamp("time")
                .text("symbol", 8)
                .column("size", size)
                .build();
        pipeline.source("trades", trade, EventTime.of("time"))
                .keyBy("symbol")
                .window(window)
                .aggregate(aggregates)
                .to("out", row -> {});
        return pipeline;
    }
}
