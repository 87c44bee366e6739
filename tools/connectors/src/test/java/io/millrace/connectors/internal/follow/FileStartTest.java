package io.millrace.connectors.internal.follow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileStartTest {
    @TempDir
    Path dir;

    @Test
    void aFileThatIsRotatedBeforeItsTurnIsReadUnderItsNewName() throws IOException {
        Path feed = Files.writeString(dir.resolve("feed.csv"), "time,price\n1,10\n2,2");
        FileStart start =
                new FileStart(feed, feed, "", FileMark.of("input-1/feed.csv", 16, false, LeadingBytes.of(feed)));
        Path rotated = Files.move(feed, dir.resolve("feed.csv.1"));
        Files.writeString(feed, "time,price\n3,30\n");

        try (InputStream bytes = start.open()) {
            assertThat(bytes).hasContent("time,price\n1,10\n");
        }
        Files.delete(rotated);
        assertThatThrownBy(start::open).hasMessageContaining("moved or replaced");
    }
}
