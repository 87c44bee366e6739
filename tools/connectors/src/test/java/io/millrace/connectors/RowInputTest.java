package io.millrace.connectors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Engine;
import io.millrace.EventTime;
import io.millrace.Pipeline;
import io.millrace.Source;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.spelling.DateOrder;
import io.millrace.connectors.spelling.DecimalMark;
import io.millrace.connectors.spelling.Format;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Setting;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RowInputTest {
    @TempDir
    Path folder;

    private void copy(RowInput.Builder builder, RowOutput rows, RowOutput rejects) {
        try (RowInput input = builder.open()) {
            Pipeline pipeline = Pipeline.create();
            Source source = pipeline.source(
                    "trades", input.schema(), EventTime.of(input.timeColumn().orElseThrow()));
            source.to("rows", rows.rows(source.schema()));
            source.rejectsTo("rejects", rejects.rejects());
            try (Engine engine = Engine.builder(pipeline).workers(0).start()) {
                assertThat(RowInput.pump(engine, Map.of(source, input))).isTrue();
                engine.finish();
            }
        }
    }

    @Test
    void anOrdinaryFileNeedsNoOptionsAndAFilesNameChoosesItsFormat() throws IOException {
        Path in = Files.writeString(folder.resolve("in.csv"), "ts,symbol,price\n2025-01-06T09:30:00Z,A,1.50\n");
        Path out = folder.resolve("out.jsonl");
        copy(RowInput.builder().from(in), RowOutput.file(out), RowOutput.file(folder.resolve("rejects.csv")));
        assertThat(out).hasContent("{\"ts\":\"2025-01-06T09:30:00Z\",\"symbol\":\"A\",\"price\":1.5}");
    }

    @Test
    void aStreamIsReadAsItsOptionsSayAndItsUnreadableRowsAreSetAside() {
        byte[] text = "01/02/2025 09:30:00;x;1,234\n01/02/2025 09:31:00;x;abc\n".getBytes(StandardCharsets.UTF_8);
        ByteArrayOutputStream rows = new ByteArrayOutputStream();
        ByteArrayOutputStream rejects = new ByteArrayOutputStream();
        copy(
                RowInput.builder()
                        .from("feed", new ByteArrayInputStream(text))
                        .columns("at", "_", "price")
                        .schema(Schema.builder()
                                .timestamp("at")
                                .column("price", ColumnType.decimal(9, 3))
                                .build())
                        .time("at")
                        .dateOrder(DateOrder.DMY)
                        .decimal(DecimalMark.COMMA)
                        .inputZone(ZoneOffset.ofHours(1)),
                RowOutput.stream("rows", rows).zone(ZoneOffset.ofHours(2)),
                RowOutput.stream("rejects", rejects).format(Format.JSONL));
        assertThat(rows.toString(StandardCharsets.UTF_8)).isEqualTo("at,price\n2025-02-01T10:30:00+02:00,1.234\n");
        assertThat(rejects.toString(StandardCharsets.UTF_8)).hasLineCount(1).contains("\"input\":\"feed\"", "abc");
    }

    @Test
    void notesAndRefusalsAdviseSettingsAsValuesAndSecondaryInputsAdviseTheirOwn(@TempDir Path files)
            throws IOException {
        Setting quoteTime = new Setting("quote_time");
        Path trades = Files.writeString(files.resolve("IBM.csv"), "time,price\n1704187800,1.5\n");
        Path quotes = Files.writeString(files.resolve("q.csv"), "time,timestamp,bid\n1704187800,1704187801,1\n");
        List<Diagnostic> told = new ArrayList<>();
        RowInput.Builder first = RowInput.builder()
                .from(trades)
                .source("trades")
                .select(ColumnSelection.of(Role.SYMBOL, Role.PRICE))
                .onDiagnostic(told::add);
        RowInput.Builder second = RowInput.builder()
                .from(quotes)
                .select(ColumnSelection.of(Role.SYMBOL, Role.BID))
                .secondary(Map.of(ReadOption.TIME, quoteTime));

        assertThatThrownBy(() -> RowInput.open(List.of(first, second)))
                .isInstanceOfSatisfying(
                        LayoutException.class,
                        refusal -> assertThat(refusal.message().settings()).containsExactly(quoteTime));

        List<RowInput> opened = RowInput.open(List.of(first, second.time("time")));
        opened.forEach(RowInput::close);
        assertThat(opened.get(1).notes()).singleElement().asString().contains("one instrument, 'IBM'");
        assertThat(told).singleElement().satisfies(note -> {
            assertThat(note.subject()).isEqualTo("trades");
            assertThat(note.message().settings()).containsExactly(ReadOption.NAME, ReadOption.SYMBOL);
        });
    }
}
