package io.millrace.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.PrintStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunJobFileTest {
    @Test
    void servesThePageWhileTheJobRuns(@TempDir Path dir) throws Exception {
        Path job = Files.writeString(dir.resolve("large.yaml"), """
                sources: {t: {from: "-"}}
                queries: {large: {sql: SELECT size FROM t WHERE size > 5, to: large.csv}}
                """);
        InputStream stdin = System.in;
        PrintStream stdout = System.out;
        PipedInputStream printed = new PipedInputStream();
        BufferedReader lines = new BufferedReader(new InputStreamReader(printed, UTF_8));
        FutureTask<Path> example = new FutureTask<>(() -> {
            RunJobFile.main(new String[] {job.toString()});
            return dir.resolve("large.csv");
        });
        try {
            PipedInputStream fed = new PipedInputStream();
            System.setIn(fed);
            System.setOut(new PrintStream(new PipedOutputStream(printed), true, UTF_8));
            try (OutputStream feed = new PipedOutputStream(fed)) {
                new Thread(example).start();
                URI status = URI.create(lines.readLine().substring("Watch it at ".length()) + "status.json");
                try (InputStream page = status.toURL().openStream()) {
                    assertThat(new String(page.readAllBytes(), UTF_8)).contains("large.yaml");
                }
                feed.write("size\n3\n8\n".getBytes(UTF_8));
            }
            assertThat(example.get()).hasContent("size\n8\n");
            assertThat(lines.readLine()).isEqualTo("2 rows gave 1 results.");
        } finally {
            System.setIn(stdin);
            System.setOut(stdout);
        }
    }
}
