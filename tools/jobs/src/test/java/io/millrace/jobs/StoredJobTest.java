package io.millrace.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.jobs.internal.query.JobDefinition;
import io.millrace.jobs.internal.query.SourceShape;
import io.millrace.jobs.internal.store.JobChanges;
import io.millrace.jobs.internal.store.JobDirectory;
import io.millrace.jobs.internal.store.StoredJob;
import io.millrace.jobs.internal.store.StoredSettings;
import io.millrace.jobs.spec.Query;
import io.millrace.jobs.spec.SettingTexts;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The release wrote the files that end in {@code -1.properties}, for the jobs that these tests give again. */
class StoredJobTest {
    @TempDir
    Path dir;

    private Path copy(String resource, String name) throws IOException {
        try (InputStream in = StoredJobTest.class.getResourceAsStream(resource)) {
            return Files.write(dir.resolve(name), in.readAllBytes());
        }
    }

    private static SettingTexts settings(String... pairs) {
        return new SettingTexts(Stream.of(pairs)
                .map(pair -> pair.split(" ", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> List.of(pair[1]))));
    }

    /** The stored job must equal this one, and stay so through version 2. */
    private StoredJob assertStoredAs(String name, JobSpec spec) throws IOException {
        copy(name + "-1.properties", "job.properties");
        JobDirectory directory = new JobDirectory(dir);
        StoredJob old = directory.read();
        assertThat(StoredSettings.describe(old.job()))
                .isEqualTo(StoredSettings.describe(
                        JobChanges.essence(spec.definition().withArithmeticOf(old.job()))));
        directory.store(old);
        assertThat(dir.resolve("job.properties"))
                .content()
                .contains("millrace-job=2")
                .doesNotContain("--");
        assertThat(directory.read()).isEqualTo(old);
        return old;
    }

    @Test
    void aJobFileOfVersion1KeepsItsDeclarationsAndItsArithmetic() throws IOException {
        StoredJob old = assertStoredAs("file", JobSpec.load(copy("file.yaml", "job.yaml")));
        assertThat(((Query.Sql) old.job().query()).quotientDecimals()).isEqualTo(12);
        assertThat(old.job().fixedScaleProducts()).isTrue();
        assertThat(old.shape("t").schema().column("price").type()).isEqualTo(ColumnType.decimal(12, 4));
    }

    @Test
    void barsOfVersion1KeepTheirReadingOptions() throws IOException {
        assertStoredAs(
                "filled",
                JobSpec.ofPreset(
                        "bars",
                        List.of(List.of("-")),
                        settings(
                                "every 1m",
                                "offset -5s",
                                "fill true",
                                "price_factor 100",
                                "input_zone Europe/Berlin",
                                "type size=decimal(10,0)",
                                "idle 1h")));
    }

    @Test
    void aJoinOfVersion1KeepsTheOptionsOfItsQuotes() throws IOException {
        StoredJob old = assertStoredAs(
                "joined",
                JobSpec.ofPreset(
                        "asof",
                        List.of(List.of("/tmp/trades.csv"), List.of("-")),
                        settings("quote_time at", "quote_symbol name", "before true", "tolerance 1h")));
        assertThat(old.shape(Query.TRADES).endless()).isFalse();
        assertThat(old.shape(Query.QUOTES).endless()).isTrue();
    }

    @Test
    void manyInputsAndOddNamesKeepTheirOrderAndSpelling() throws IOException {
        List<String> inputs = IntStream.range(0, 12)
                .mapToObj(day -> "/days/" + (20 - day) + " = é,#.csv")
                .toList();
        Schema.Builder columns = Schema.builder();
        IntStream.range(0, 12).forEach(column -> columns.int64("a.b = " + (20 - column)));
        JobDefinition job = JobSpec.ofSql("SELECT 1\n-- two", Map.of("results", inputs), SettingTexts.NONE)
                .definition();
        StoredJob stored = new StoredJob(job, Map.of("results", new SourceShape(columns.build(), null, false)), true);
        new JobDirectory(dir).store(stored);
        assertThat(new JobDirectory(dir).read()).isEqualTo(stored);
    }

    @Test
    void aStoredJobThatWasEditedIsRefused() throws IOException {
        Path file = copy("filled-1.properties", "job.properties");
        Files.writeString(file, Files.readString(file).replace("=1m", "=2m"));
        assertThatThrownBy(new JobDirectory(dir)::read).hasMessageContaining("changed since it was written");
    }
}
