package io.millrace.cli.command;

import static java.util.Objects.requireNonNull;

import io.millrace.Engine;
import io.millrace.EventTime;
import io.millrace.JournalReader;
import io.millrace.ParameterValue;
import io.millrace.Pipeline;
import io.millrace.RowWriter;
import io.millrace.Source;
import io.millrace.cli.option.JobOptions;
import io.millrace.cli.option.Option;
import io.millrace.cli.render.Exit;
import io.millrace.connectors.RowOutput;
import io.millrace.connectors.spelling.Format;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.extension.Sink;
import io.millrace.extension.SinkPosition;
import io.millrace.jobs.StoredRun;
import io.millrace.jobs.spec.SettingException;
import io.millrace.jobs.spec.SettingTexts;
import io.millrace.row.ColumnType;
import io.millrace.row.Row;
import io.millrace.row.RowBuilder;
import io.millrace.row.Schema;
import io.millrace.row.TimestampColumn;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Writes a journal's rows, or lists its entries. */
record JournalDumpCommand(Shell shell) {
    private static final Option ENTRIES =
            new Option("entries", "", "List the entries, one on each line, and not their rows.");
    private static final Option SOURCE = new Option("source", "NAME", "Which source, if the journal has several.");
    private static final Option OUT = new Option("out", "FILE", "Write here and not to stdout.");
    private static final Option FORMAT = new Option(
            "format",
            "FORMAT",
            "csv, jsonl, parquet or table. Default: by the file's name, a table on a terminal, else CSV.");
    private static final Option ZONE =
            new Option("zone", "ZONE", "The zone of the output's times and of a range (default: UTC).");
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

    /** For a journal that has parameters. */
    private static final Schema ENTRY_AND_PARAMETER = Schema.builder()
            .keepAll(ENTRY)
            .text("parameter", 128)
            .text("value", ColumnType.MAX_TEXT_BYTES)
            .build();

    Command command() {
        return new Command(
                        "dump",
                        "Write the journal's rows in the order that they arrived, or list its entries.",
                        "millrace journal dump run/today --out trades.csv")
                .parameter("DIR", "1", "The --dir of an earlier run.")
                .options(ENTRIES, SOURCE, OUT, FORMAT, ZONE)
                .options(JobOptions.RANGE)
                .doing(this::dump);
    }

    private int dump(Command.Arguments given) throws IOException {
        SettingTexts options = given.options();
        Path dir = StoredRun.open(given.path(0)).path();
        String source = options.text(SOURCE.setting());
        Instant since = options.time(ReadOption.SINCE, options.zone(ZONE.setting()));
        Instant until = options.time(ReadOption.UNTIL, options.zone(ZONE.setting()));
        if (since != null && until != null && !since.isBefore(until)) {
            throw new SettingException("--since must be before --until.");
        }
        boolean entries = options.isOn(ENTRIES.setting());
        RowOutput output = shell.listing(
                        options.path(OUT.setting()), options.choice(FORMAT.setting(), Format.class), List.of(dir))
                .zone(options.zone(ZONE.setting()));
        try (JournalReader journal = JournalReader.open(dir)) {
            Set<String> all = journal.sources().keySet();
            if (source == null ? !entries && all.size() != 1 : !all.contains(source)) {
                throw new SettingException(
                        "The journal's sources are {}. Pick one with --source, or give --entries.",
                        String.join(", ", all));
            } else if (entries && (since != null || until != null)) {
                throw new SettingException(
                        "--since and --until choose rows, and --entries lists all entries. Leave one out.");
            } else if (entries) {
                listEntries(journal, source, output);
            } else {
                writeRows(journal, source == null ? all.iterator().next() : source, since, until, output);
            }
        }
        return Exit.OK;
    }

    private static void writeRows(
            JournalReader journal, String name, @Nullable Instant since, @Nullable Instant until, RowOutput output)
            throws IOException {
        long least = since == null ? Long.MIN_VALUE : nanos(since);
        long greatest = until == null ? Long.MAX_VALUE : Math.max(nanos(until), Long.MIN_VALUE + 1) - 1;
        TimestampColumn time = since == null && until == null
                ? null
                : journal.timeColumn(name)
                        .orElseThrow(() -> new SettingException(
                                "The rows of '{}' have no event time for --since or --until to go by.", name));
        if (time != null) {
            journal.narrow(name, time, least, greatest);
        }
        Sink<Row> sink = output.rows(requireNonNull(journal.sources().get(name)));
        sink.open(SinkPosition.BEGINNING);
        try (Closeable closing = sink::close) {
            sink.recovered();
            while (journal.next()) {
                for (int row = 0; journal.source().equals(name) && row < journal.rowCount(); row++) {
                    Row values = journal.row(row);
                    if (time == null || (values.get(time) >= least && values.get(time) <= greatest)) {
                        sink.accept(values);
                    }
                }
            }
            sink.endOfResults();
        }
    }

    /** It saturates at the ends of a timestamp's range. */
    private static long nanos(Instant time) {
        return TimeUnit.NANOSECONDS.convert(Duration.between(Instant.EPOCH, time));
    }

    /** Rows come only from an engine, so the list passes through one that does nothing else. */
    private static void listEntries(JournalReader journal, @Nullable String source, RowOutput output) {
        Pipeline pipeline = Pipeline.create();
        Schema columns = journal.hasParameters() ? ENTRY_AND_PARAMETER : ENTRY;
        Source list = pipeline.source("entries", columns, EventTime.of("clock"));
        list.to("results", output.rows(columns));
        try (Engine engine = Engine.builder(pipeline).workers(0).start()) {
            RowWriter writer = engine.boundedLane(list, "journal").writer();
            while (journal.next()) {
                if (source == null || source.equals(journal.source())) {
                    list(journal, writer);
                }
            }
            engine.finish();
        }
    }

    /** An entry that sets several parameters has a line for each. */
    private static void list(JournalReader entry, RowWriter writer) {
        List<ParameterValue> parameters = writer.schema().equals(ENTRY_AND_PARAMETER) ? entry.parameters() : List.of();
        for (ParameterValue parameter : parameters) {
            describe(entry, writer);
            writer.set(ENTRY_AND_PARAMETER.text("parameter"), parameter.name())
                    .set(ENTRY_AND_PARAMETER.text("value"), parameter.value())
                    .publish();
        }
        if (parameters.isEmpty()) {
            describe(entry, writer);
            writer.publish();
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
