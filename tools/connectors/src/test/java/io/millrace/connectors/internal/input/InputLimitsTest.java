package io.millrace.connectors.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.internal.file.StreamSource;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.connectors.internal.table.ReadSettings;
import io.millrace.connectors.spelling.ReadOptions;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Reads in a process of its own, whose heap is too small for a reader that keeps what it has read. */
class InputLimitsTest {
    private static final String HEADER = "time,symbol,price,size\n";
    private static final String LINE = "1704187800,TCS,0.85,100\n";
    private static final String OBJECT = "{\"time\":1704187800,\"symbol\":\"TCS\",\"price\":0.85}";
    private static final int BEYOND_THE_HEAP = 300_000_000;

    /** Prints how each input ends. */
    public static void main(String[] arguments) throws IOException {
        if (arguments[0].equals("limits")) {
            read("", "x", BEYOND_THE_HEAP, "");
            read(HEADER + LINE + "\"", LINE, BEYOND_THE_HEAP, "");
            read(OBJECT + "\n{\"a\":\"", "x", BEYOND_THE_HEAP, "");
            read("", "a,", 400_000, "\n");
            read(OBJECT + "\n" + "{\"a\":".repeat(65), "1", 1, "}".repeat(65));
            read(
                    IntStream.range(0, 20_000)
                            .mapToObj(key -> "\"k" + key + "\":1")
                            .collect(Collectors.joining(",", "{", "}")),
                    "\n",
                    1,
                    "");
        } else {
            // The first round only loads classes, so that they count alike in the other two.
            for (int rows : new int[] {10, 100_000, 1_000_000}) {
                read(HEADER, LINE, rows, "End of file");
                read("{\"data\":[", OBJECT + ",", rows - 1, OBJECT + "]}");
            }
        }
    }

    private static void read(String start, String repeated, int times, String end) {
        int most = 1 + 50_000 / repeated.length();
        byte[] block = repeated.repeat(most).getBytes(UTF_8);
        List<InputStream> pieces = new ArrayList<>(List.of(new ByteArrayInputStream(start.getBytes(UTF_8))));
        IntStream.range(0, times / most).forEach(i -> pieces.add(new ByteArrayInputStream(block)));
        pieces.add(new ByteArrayInputStream((repeated.repeat(times % most) + end).getBytes(UTF_8)));
        InputStream bytes = new SequenceInputStream(Collections.enumeration(pieces));
        try (InputTable table = InputSources.open(new StreamSource("feed", bytes), ReadSettings.of(ReadOptions.NONE));
                Records records = table.read(silent -> {})) {
            long rows = 0;
            while (records.next()) {
                rows++;
            }
            System.gc();
            System.out.println(rows + " "
                    + ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
        } catch (IOException | InputException | LayoutException e) {
            System.out.println(e.getMessage());
        }
    }

    private static List<String> inChild(String heap, String task) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process child = new ProcessBuilder(
                        java,
                        heap,
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        InputLimitsTest.class.getName(),
                        task)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        return new String(child.getInputStream().readAllBytes(), UTF_8).lines().toList();
    }

    @Test
    void inputPastEachLimitIsRefusedInASmallHeap() throws IOException {
        List<String> limits = List.of("1 MiB", "1 MiB", "1 MiB", "limit is 16384", "limit of 64", "limit of 16384");
        assertThat(inChild("-Xmx256m", "limits"))
                .zipSatisfy(limits, (message, limit) -> assertThat(message).contains(limit));
    }

    @Test
    void tenTimesTheRowsTakeNoMoreHeap() throws IOException {
        List<String[]> ends = inChild("-Xmx24m", "sizes").stream()
                .skip(2)
                .map(line -> line.split(" ", -1))
                .toList();
        assertThat(ends).extracting(end -> end[0]).containsExactly("100000", "100000", "1000000", "1000000");
        for (int format = 0; format < 2; format++) {
            assertThat(Long.parseLong(ends.get(format + 2)[1]))
                    .isLessThan(Long.parseLong(ends.get(format)[1]) + (2 << 20));
        }
    }
}
