package io.millrace.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TickFileConnectorTest {
    @Test
    void aFileOfTheAddedFormatIsFoundByItsEndingAndReadByRole(@TempDir Path folder) throws IOException {
        PrintStream stdout = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
        try {
            TickFileConnector.main(new String[] {folder.resolve("day.ticks").toString()});
        } finally {
            System.setOut(stdout);
        }

        assertThat(printed.toString(StandardCharsets.UTF_8).lines())
                .containsExactly(
                        "{time=2025-01-06T09:15:00Z, symbol=TCS, price=3512.5, size=100}",
                        "{time=2025-01-06T09:15:00.001Z, symbol=INFY, price=1890.05, size=25}");
    }
}
