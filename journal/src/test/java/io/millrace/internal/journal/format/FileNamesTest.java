package io.millrace.internal.journal.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileNamesTest {
    private static final DateTimeFormatter CHRONICLE =
            DateTimeFormatter.ofPattern("yyyyMMdd-HHmm'V.cq4'").withZone(ZoneOffset.UTC);

    @Test
    void namesAreThoseOfChroniclesPatternAndGiveTheirNumbersBack() {
        IntStream.concat(IntStream.range(0, 300), new Random(1).ints(1_000, 0, FileNames.MAX_NUMBER))
                .forEach(number -> {
                    Path file = FileNames.path(Path.of("journal"), number);
                    assertThat(file)
                            .hasFileName(CHRONICLE.format(Instant.ofEpochMilli(FileNames.logicalMillis(number))));
                    assertThat(FileNames.number(file)).isEqualTo(number);
                });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a.cq4",
                "19700101-0001V.cq4",
                "19700230-0000V.cq4",
                "19691231-2355V.cq4",
                "19700101_0000V.cq4",
                "19700101-+005V.cq4",
                "1970010x-0000V.cq4"
            })
    void strayNameIsRefused(String name) {
        assertThatThrownBy(() -> FileNames.number(Path.of(name)))
                .hasMessageContaining("is not named as a journal file is");
    }
}
