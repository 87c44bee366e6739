package io.millrace.connectors.internal.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.connectors.internal.records.Records;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvRecordsTest {
    private record Written(List<String> cells, String text, long line, int endBytes) {}

    @Test
    void whatIsWrittenIsReadBackWithItsLineAndFingerprintHoweverItArrives() throws IOException {
        Random random = new Random(1);
        for (int round = 0; round < 400; round++) {
            String lineBreak = List.of("\n", "\r\n", "\r").get(random.nextInt(3));
            List<Written> written = new ArrayList<>();
            byte[] bytes = write(random, round % 100 == 0 ? 10_000 : 1 + random.nextInt(6), lineBreak, written);
            CRC32C checksum = new CRC32C();
            int summed = 0;
            try (Records records = new CsvRecords(dribbling(bytes, random, round % 3 == 0 ? 20_000 : 5), ',')) {
                for (Written expected : written) {
                    assertThat(records.next()).isTrue();
                    assertThat(cells(records)).isEqualTo(expected.cells());
                    assertThat(records.fault()).isNull();
                    assertThat(records.text()).isEqualTo(expected.text());
                    assertThat(records.line()).isEqualTo(expected.line());
                    checksum.update(bytes, summed, expected.endBytes() - summed);
                    summed = expected.endBytes();
                    if (random.nextInt(3) == 0) {
                        assertThat(records.fingerprint().checksum()).isEqualTo((int) checksum.getValue());
                    }
                }
                assertThat(records.next()).isFalse();
                assertThat(records.fingerprint().lengthBytes()).isEqualTo(summed);
                assertThat(records.fingerprint().checksum()).isEqualTo((int) checksum.getValue());
            }
        }
    }

    private static byte[] write(Random random, int count, String lineBreak, List<Written> written) {
        List<String> values =
                List.of("", "", "a", "12.5", "x,y", "say \"hi\"", "\"", "two" + lineBreak + "lines", "€é");
        StringBuilder csv = new StringBuilder();
        long line = 1;
        int size = 0;
        for (int i = 0; i < count; i++) {
            while (random.nextInt(5) == 0) {
                String blank = List.of("", "", " ", ",,").get(random.nextInt(4)) + lineBreak;
                csv.append(blank);
                size += blank.length();
                line++;
            }
            List<String> cells = new ArrayList<>();
            random.ints(random.nextInt(4), 0, values.size()).forEach(index -> cells.add(values.get(index)));
            cells.add(random.nextInt(cells.size() + 1), "r" + i);
            String text = String.join(
                    ",", cells.stream().map(cell -> spell(cell, random)).toList());
            size += text.getBytes(UTF_8).length;
            written.add(new Written(cells, text, line, size));
            line += text.lines().count();
            csv.append(text).append(i < count - 1 || random.nextBoolean() ? lineBreak : "");
            size += lineBreak.length();
        }
        return csv.toString().getBytes(UTF_8);
    }

    private static String spell(String cell, Random random) {
        String padding = random.nextInt(4) == 0 ? " " : "";
        boolean plain = cell.chars().noneMatch(character -> ",\"\r\n".indexOf(character) >= 0);
        if (plain) {
            return padding + (random.nextInt(3) == 0 ? '"' + cell + '"' : cell) + padding;
        }
        return '"' + cell.replace("\"", "\"\"") + '"' + padding;
    }

    @Test
    void randomBytesAreCutOrRefusedButNeverBreakTheReader() {
        Random random = new Random(2);
        for (int round = 0; round < 5_000; round++) {
            StringBuilder csv = new StringBuilder();
            random.ints(random.nextInt(20), 0, 7).forEach(index -> csv.append("\"\",\r\na ".charAt(index)));
            StringBuilder seen = new StringBuilder();
            try (Records records = new CsvRecords(dribbling(csv.toString().getBytes(UTF_8), random, 4), ',')) {
                while (records.next()) {
                    assertThat(cells(records)).isNotEmpty();
                    seen.append(records.text());
                }
                assertThat(seen.toString().replaceAll("[^a]", ""))
                        .isEqualTo(csv.toString().replaceAll("[^a]", ""));
            } catch (IOException e) {
                assertThat(e).hasMessageContaining("never closed");
            }
        }
    }

    @Test
    void textAfterAClosingQuoteIsAFaultOfThatRecordAlone() throws IOException {
        try (Records records = new CsvRecords(new ByteArrayInputStream("\"12\"3,a\n4,b\n5,\"c".getBytes(UTF_8)), ',')) {
            List<Boolean> faulty = new ArrayList<>();
            while (records.next()) {
                faulty.add(records.fault() != null);
            }
            assertThat(faulty).containsExactly(true, false, true);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"x", ",", "\"x\n"})
    void anEndlessRecordIsRefused(String start) throws IOException {
        InputStream endless = new InputStream() {
            @Override
            public int read() {
                return start.charAt(start.length() - 1);
            }

            @Override
            public int read(byte[] into, int offset, int length) {
                Arrays.fill(into, offset, offset + length, (byte) read());
                return length;
            }
        };
        InputStream head = new ByteArrayInputStream(("a,b\n" + start).getBytes(UTF_8));
        try (Records records = new CsvRecords(new SequenceInputStream(head, endless), ',')) {
            assertThat(records.next()).isTrue();
            assertThatThrownBy(records::next).hasMessageContainingAll("line 2", "1 MiB");
        }
    }

    private static List<String> cells(Records records) {
        return IntStream.range(0, records.cells()).mapToObj(records::cell).toList();
    }

    private static InputStream dribbling(byte[] bytes, Random random, int most) {
        return new ByteArrayInputStream(bytes) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
                return super.read(into, offset, Math.min(length, 1 + random.nextInt(most)));
            }
        };
    }
}
