package io.millrace.cli;

import static java.util.Objects.requireNonNull;

import io.millrace.Engine;
import io.millrace.EventTime;
import io.millrace.JournalReader;
import io.millrace.Pipeline;
import io.millrace.RowWriter;
import io.millrace.Source;
import io.millrace.connectors.RowOutput;
import io.millrace.connectors.spelling.Format;
import io.millrace.extension.Sink;
import io.millrace.extension.SinkPosition;
import io.millrace.row.Row;
import io.millrace.row.RowBuilder;
import io.millrace.row.Schema;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "dump",
        description = "Write the journal's rows in the order that they arrived, or list its entries.",
        footer = {"%nExample:", "  millrace journal dump run/today --out trades.csv"})
final class JournalDumpCommand implements Callable<Integer> {
    private static final Schema ENTRY = Schema.builder()
            .int64("sequence")
            .timestamp("clock")
            .text("type", 32)
            .text("source", 1024)
            .text("lane", 1024)
            .int64("rows")
            .int64("rejected")
            .timestamp("watermark")
            .int64("quiet_ns")
            .build();

    private final Shell shell;

    @Parameters(paramLabel = "DIR", description = "The --dir of an earlier run.")
    private Path dir = Path.of("");

    @Option(names = "--entries", description = "List the entries, one on each line, and not their rows.")
    private boolean entries;

    @Option(names = "--source", paramLabel = "NAME", description = "Which source, if the journal has several.")
    private @Nullable String source;

    @Option(names = "--out", paramLabel = "FILE", description = "Write here and not to stdout.")
    private @Nullable Path out;

    @Option(
            names = "--format",
            paramLabel = "csv|jsonl|table",
            description = "Default: a table on a terminal, else CSV.")
    private @Nullable Format format;

    @Option(
            names = "--zone",
            paramLabel = "ZONE",
            converter = Zones.class,
            description = "The zone of the output's times (default: UTC).")
    private ZoneId zone = ZoneOffset.UTC;

    @Mixin
    final CommonOptions common = new CommonOptions();

    JournalDumpCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() throws IOException {
        new JobDirectory(dir).requireJournal();
        Outputs outputs = Outputs.ofList(shell, out, format);
        outputs.check(List.of(dir));
        RowOutput output = outputs.of(Job.RESULTS, Format.CSV).orElseThrow().zone(zone);
        try (JournalReader journal = JournalReader.open(dir)) {
            Set<String> sources = chosenSources(journal.sources().keySet());
            if (entries) {
                listEntries(journal, sources, output);
            } else {
                writeRows(journal, sources, output);
            }
        }
        return Exit.OK;
    }

    private Set<String> chosenSources(Set<String> all) {
        if (source == null ? entries || all.size() == 1 : all.contains(source)) {
            return source == null ? all : Set.of(source);
        }
        throw CommandException.usage(
                "The journal's sources are " + String.join(", ", all) + ". Pick one with --source, or give --entries.");
    }

    private static void writeRows(JournalReader journal, Set<String> sources, RowOutput output) throws IOException {
        String name = sources.iterator().next();
        Sink<Row> sink = output.rows(requireNonNull(journal.sources().get(name)));
        sink.open(SinkPosition.BEGINNING);
        try (Closeable closing = sink::close) {
            sink.recovered();
            while (journal.next()) {
                for (int row = 0; journal.source().equals(name) && row < journal.rowCount(); row++) {
                    sink.accept(journal.row(row));
                }
            }
        }
    }

    /** Rows come only from an engine, so the list passes through one that does nothing else. */
    private void listEntries(JournalReader journal, Set<String> sources, RowOutput output) {
        Pipeline pipeline = Pipeline.create();
        Source list = pipeline.source("entries", ENTRY, EventTime.of("clock"));
        list.to(Job.RESULTS, output.rows(ENTRY));
        try (Engine engine = Engine.builder(pipeline).workers(0).start()) {
            RowWriter writer = engine.boundedLane(list, "journal").writer();
            while (journal.next()) {
                if (source == null || sources.contains(journal.source())) {
                    describe(journal, writer);
                    writer.publish();
                }
            }
            engine.finish();
        }
    }

    private static void describe(JournalReader entry, RowBuilder row) {
        row.set(ENTRY.int64("sequence"), entry.sequence())
                .set(ENTRY.timestamp("clock"), entry.clockNanos())
                .set(ENTRY.text("type"), entry.type().name().toLowerCase(Locale.ROOT))
                .set(ENTRY.int64("rows"), entry.rowCount())
                .set(ENTRY.int64("rejected"), entry.rejects().size());
        if (entry.type() == JournalReader.EntryType.WATERMARK) {
            row.set(ENTRY.timestamp("watermark"), entry.nanos());
        } else if (entry.type() == JournalReader.EntryType.QUIET) {
            row.set(ENTRY.int64("quiet_ns"), entry.nanos());
        }
        if (!entry.source().isEmpty()) {
            row.set(ENTRY.text("source"), entry.source()).set(ENTRY.text("lane"), entry.lane());
        }
    }
}
