package io.millrace.connectors.internal.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import io.millrace.Engine;
import io.millrace.EventTime;
import io.millrace.Pipeline;
import io.millrace.RowWriter;
import io.millrace.Source;
import io.millrace.connectors.RowOutput;
import io.millrace.connectors.spelling.Format;
import io.millrace.row.Schema;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Awkward text, written in each format and read back by another's parser. */
class UsersTextTest {
    private static final Schema SCHEMA =
            Schema.builder().timestamp("time").text("text", 64).build();
    private static final int[] AWKWARD = {
        '"', ',', ';', '|', '\t', '\n', '\r', '\\', ' ', '\'', '=', '+', '-', '@', '(', 'a', '1', 0x07, 0x1B, 0x7F,
        0x85, 0x9B, 0xA0, 0xE9, 0x301, 0x2027, 0x2028, 0x2029, 0x202E, 0x20AC, 0x6771, 0xFEFF, 0x1F600
    };

    private final List<String> texts = awkwardTexts();

    private static List<String> awkwardTexts() {
        Random random = new Random(1);
        List<String> texts = new ArrayList<>();
        for (int i = 0; i < 900; i++) {
            int[] points = random.ints(random.nextInt(8), 0, AWKWARD.length)
                    .map(at -> AWKWARD[at])
                    .toArray();
            texts.add(new String(points, 0, points.length));
        }
        return texts;
    }

    @Test
    void csvGivesTextBackAndAddsOnlyAnApostropheBeforeAFormula() throws IOException {
        try (CsvReader<CsvRecord> reader = CsvReader.builder().ofCsvRecord(write(Format.CSV))) {
            List<String> cells =
                    reader.stream().skip(1).map(record -> record.getField(1)).toList();
            assertThat(cells).hasSameSizeAs(texts);
            for (int i = 0; i < texts.size(); i++) {
                String text = texts.get(i);
                if (text.matches("(?s) *(=|[-+@].*\\().*")) {
                    assertThat(cells.get(i)).isEqualTo("'" + text);
                } else if (text.matches("(?s) *[-+@\t\r\n].*")) {
                    assertThat(cells.get(i)).isIn(text, "'" + text);
                } else {
                    assertThat(cells.get(i)).isEqualTo(text);
                }
            }
        }
    }

    @Test
    void jsonLinesGivesTextBackExactlyWithNoRawControlOrLineSeparator() throws IOException {
        String written = write(Format.JSONL);
        assertThat(written).hasLineCount(texts.size()).doesNotContainPattern("[\\p{Cc}\\p{Zl}\\p{Zp}&&[^\\n]]");
        List<String> read = new ArrayList<>();
        try (JsonParser parser = new JsonFactory().createParser(written)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token.isScalarValue() && parser.currentName().equals("text")) {
                    read.add(parser.getText());
                }
            }
        }
        assertThat(read).isEqualTo(texts);
    }

    @Test
    void aTableHasOneLineForEachRowAndNothingThatCommandsATerminal() {
        assertThat(write(Format.TABLE))
                .hasLineCount(2 + texts.size())
                .doesNotContainPattern("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}&&[^\\n]]")
                .contains("é", "東", "\\u001b", "\\u202e");
    }

    @Test
    void aFileNamedForAnotherCompressionIsRefused() {
        assertThatThrownBy(() -> RowOutput.file(Path.of("bars.csv.XZ")))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("Write bars.csv.gz or bars.csv.zst");
    }

    private String write(Format format) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Pipeline pipeline = Pipeline.create();
        Source source = pipeline.source("rows", SCHEMA, EventTime.of("time"));
        source.to("out", RowOutput.stream("the test", bytes).format(format).rows(SCHEMA));
        try (Engine engine = Engine.builder(pipeline).workers(0).start()) {
            RowWriter writer = engine.boundedLane(source, "rows").writer();
            for (String text : texts) {
                writer.set(SCHEMA.timestamp("time"), 0).set(SCHEMA.text("text"), text);
                writer.append();
            }
            engine.finish();
        }
        return bytes.toString(UTF_8);
    }
}
