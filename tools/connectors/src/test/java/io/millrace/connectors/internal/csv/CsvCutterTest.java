package io.millrace.connectors.internal.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import io.millrace.connectors.internal.window.RecordWindow;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.zip.CRC32C;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvCutterTest {
    /** Its cells have no quotes at all, since readers differ in which they take off. */
    private record Line(long number, List<String> cells) {}

    @ParameterizedTest
    @ValueSource(chars = {',', ';', '\t', ' ', '|', '\1'})
    void anyBytesAreCutAsFastCsvCutsThemHoweverTheyArrive(char delimiter) throws IOException {
        Random random = new Random(delimiter);
        for (int round = 0; round < 300; round++) {
            String text = write(random, delimiter, round % 100 == 0 ? 200_000 : random.nextInt(2000));
            List<Line> expected = cutByFastCsv(text, delimiter);

            assertThat(cut(text, delimiter, text.length())).isEqualTo(expected);
            assertThat(cut(text, delimiter, 1 + random.nextInt(200))).isEqualTo(expected);
        }
    }

    /** Lines from empty to many spans long, with every byte there is. Its last quote is closed, whatever came before. */
    private static String write(Random random, char delimiter, int length) {
        List<String> breaks = List.of("\n", "\r\n", "\r");
        String lineBreak = breaks.get(random.nextInt(3));
        int lineBytes = 2 + random.nextInt(400);
        int cellBytes = 1 + random.nextInt(12);
        StringBuilder text = new StringBuilder();
        boolean quoted = false;
        boolean inside = false;
        boolean atStart = true;
        for (int left = length; left > 0; left--) {
            char any = random.nextInt(cellBytes) == 0 ? delimiter : (char) random.nextInt(256);
            boolean isBreak = random.nextInt(lineBytes) == 0 || any == '\n' || any == '\r';
            boolean isQuote = !isBreak && (any == '"' || random.nextInt(inside ? 8 : 150) == 0);
            text.append(isBreak ? lineBreak : isQuote ? "\"" : String.valueOf(any));
            quoted = atStart ? isQuote : quoted;
            inside ^= quoted && isQuote;
            atStart = !inside && !isQuote && (isBreak || any == delimiter);
        }
        // A long text ends with a line that is longer than the reader's first window.
        return text.append(inside ? "\"" : "")
                .append("x".repeat(1 + length / 100_000 * 40_000))
                .toString();
    }

    @SuppressWarnings("removal") // Nothing else lets it go on after text that follows a closing quote.
    private static List<Line> cutByFastCsv(String text, char delimiter) throws IOException {
        try (CsvReader<CsvRecord> reader = CsvReader.builder()
                .fieldSeparator(delimiter)
                .skipEmptyLines(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .allowExtraCharsAfterClosingQuote(true)
                .ofCsvRecord(text)) {
            return reader.stream()
                    .map(record -> line(record.getStartingLineNumber(), record.getFields()))
                    .toList();
        }
    }

    private static List<Line> cut(String text, char delimiter, int readBytes) throws IOException {
        InputStream in = new ByteArrayInputStream(text.getBytes(ISO_8859_1)) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
                return super.read(into, offset, Math.min(length, readBytes));
            }
        };
        CsvCells cut = new CsvCells();
        CsvCutter cutter = new CsvCutter(new RecordWindow(in, 0, new CRC32C()), cut, delimiter, 0, 1);
        List<Line> lines = new ArrayList<>();
        while (cutter.next()) {
            List<String> cells = new ArrayList<>();
            for (int cell = 0; cell < cut.count(); cell++) {
                cells.add(new String(cut.bytes(), cut.start(cell), cut.end(cell) - cut.start(cell), ISO_8859_1));
            }
            if (cutter.isBare()) {
                assertThat(String.join("", cells)).doesNotContain(" ", "\t", "\"");
            }
            lines.add(line(cutter.line(), cells));
        }
        return lines;
    }

    private static Line line(long number, List<String> cells) {
        return new Line(
                number, cells.stream().map(cell -> cell.replace("\"", "")).toList());
    }
}
