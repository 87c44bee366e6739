package io.millrace.cli.command;

import io.millrace.Checkpoint;
import io.millrace.Checkpoints;
import io.millrace.Engine;
import io.millrace.EventTime;
import io.millrace.JournalReader;
import io.millrace.Pipeline;
import io.millrace.RowWriter;
import io.millrace.Source;
import io.millrace.cli.option.Option;
import io.millrace.cli.render.Exit;
import io.millrace.cli.render.Messages;
import io.millrace.connectors.RowInput;
import io.millrace.connectors.spelling.Format;
import io.millrace.error.MillraceException;
import io.millrace.jobs.StoredRun;
import io.millrace.row.Schema;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The commands that look into the checkpoints of a run, and keep one. */
record CheckpointCommands(Shell shell) {
    private static final int LABEL_WIDTH = 12;
    private static final Option FORMAT =
            new Option("format", "csv|jsonl|table", "Default: a table on a terminal, else CSV.");
    private static final Schema LINE = Schema.builder()
            .text("name", 1024)
            .text("kind", 16)
            .int64("sequence")
            .timestamp("clock")
            .int64("bytes")
            .bool("finished")
            .build();

    CommandLine parser() {
        return new Command(
                        "checkpoint",
                        "Look into the checkpoints of a run, and keep one as a savepoint.",
                        "millrace checkpoint list run/today")
                .over(Stream.of(
                        new Command(
                                        "list",
                                        "List the checkpoints, oldest first, and then the savepoints.",
                                        "millrace checkpoint list run/today")
                                .parameter("DIR", "1", "The --dir of a run.")
                                .options(FORMAT)
                                .doing(this::list),
                        new Command(
                                        "show",
                                        "Describe a checkpoint or savepoint: its places in the journal and the inputs, and its state.",
                                        "millrace checkpoint show run/today")
                                .parameter("DIR", "1", "The --dir of a run, or a savepoint's directory.")
                                .parameter(
                                        "NAME",
                                        "0..1",
                                        "As 'checkpoint list' gives it (default: the newest checkpoint).")
                                .doing(this::show),
                        new Command("save", """
                Keep the newest checkpoint as a savepoint, which can be copied elsewhere and begun from.
                millrace checkpoint save run/today noon
                millrace bars trades.csv --every 1m --dir run/other --savepoint run/today/savepoints/noon
                """)
                                .parameter("DIR", "1", "The --dir of a run.")
                                .parameter("NAME", "1", "The savepoint's name.")
                                .doing(this::save)));
    }

    /** Checkpoints from the oldest, then savepoints; at least one. */
    private static List<Checkpoint> all(Path dir) {
        List<Checkpoint> all = Checkpoints.list(StoredRun.open(dir).path());
        if (all.isEmpty()) {
            throw new MillraceException(dir + " holds no checkpoint that can be read. 'millrace journal verify " + dir
                    + "' tells of damage, and resuming the job writes a new one.");
        }
        return all;
    }

    private static String kind(Checkpoint checkpoint) {
        return checkpoint.savepoint() ? "savepoint" : "checkpoint";
    }

    private int list(Command.Arguments given) throws IOException {
        List<Checkpoint> checkpoints = all(given.path(0));
        Pipeline pipeline = Pipeline.create();
        Source list = pipeline.source("checkpoints", LINE, EventTime.of("clock"));
        list.to(
                "results",
                shell.listing(null, given.options().choice(FORMAT.setting(), Format.class), List.of())
                        .rows(LINE));
        try (Engine engine = Engine.builder(pipeline).workers(0).start()) {
            RowWriter writer = engine.boundedLane(list, "list").writer();
            for (Checkpoint checkpoint : checkpoints) {
                writer.set(LINE.text("name"), checkpoint.name())
                        .set(LINE.text("kind"), kind(checkpoint))
                        .set(LINE.int64("sequence"), checkpoint.sequence())
                        .set(LINE.timestamp("clock"), Instant.EPOCH.until(checkpoint.time(), ChronoUnit.NANOS))
                        .set(LINE.int64("bytes"), checkpoint.bytes())
                        .set(LINE.bool("finished"), checkpoint.finished());
                writer.append();
            }
            engine.finish();
        }
        return Exit.OK;
    }

    private int save(Command.Arguments given) throws IOException {
        shell.signals().failIfCutShort();
        Checkpoint savepoint = StoredRun.open(given.path(0)).save(given.word(1));
        shell.print("Saved the state at entry " + savepoint.sequence() + " in " + savepoint.path() + ".\n");
        return Exit.OK;
    }

    private int show(Command.Arguments given) throws IOException {
        Checkpoint checkpoint = find(given.path(0), given.parameters().get(1).isEmpty() ? null : given.word(1));
        print(kind(checkpoint), checkpoint.name() + " (" + checkpoint.path() + ")");
        print("journal", "entry " + checkpoint.sequence() + ", " + checkpoint.time());
        print("run", checkpoint.finished() ? "finished" : "not finished");
        print("state", checkpoint.state().name().toLowerCase(Locale.ROOT));
        print(
                "size",
                Messages.count(checkpoint.bytes(), "byte") + ", of which " + Messages.grouped(checkpoint.writtenBytes())
                        + " were written for it");
        print("pause", BigDecimal.valueOf(checkpoint.pause().toNanos() / 1000, 3) + " ms");
        for (Checkpoint.LaneState lane : checkpoint.lanes()) {
            print("lane", describe(lane));
        }
        for (Checkpoint.Part part : checkpoint.parts()) {
            print(
                    "part",
                    part.name() + ": " + part.description()
                            + (part.slots() == 0 ? "" : "; " + Messages.count(part.slots(), "slot") + " of state"));
        }
        for (Map.Entry<String, Long> sink : new TreeMap<>(checkpoint.results()).entrySet()) {
            print("output", sink.getKey() + ": " + Messages.count(sink.getValue(), "row"));
        }
        return Exit.OK;
    }

    private static Checkpoint find(Path dir, @Nullable String name) {
        if (name == null && Files.isDirectory(dir) && !JournalReader.exists(dir)) {
            return Checkpoints.read(dir);
        }
        List<Checkpoint> all = all(dir);
        return all.stream()
                .filter(checkpoint -> name == null ? !checkpoint.savepoint() : isNamed(checkpoint, name))
                .reduce((older, newer) -> newer)
                .orElseThrow(() -> new MillraceException(dir + " has no checkpoint"
                        + (name == null ? "" : " or savepoint '" + name + "'") + ". Name one of "
                        + all.stream().map(Checkpoint::name).collect(Collectors.joining(", ")) + "."));
    }

    /** A checkpoint's number may be given without its leading zeros. */
    private static boolean isNamed(Checkpoint checkpoint, String name) {
        return checkpoint.name().equals(name)
                || (!checkpoint.savepoint()
                        && checkpoint.name().replaceFirst("^0+(?=.)", "").equals(name));
    }

    private static String describe(Checkpoint.LaneState lane) {
        OptionalLong line = RowInput.lineAt(lane);
        String watermark = lane.watermarkNanos() == Long.MIN_VALUE
                ? "no watermark"
                : "watermark " + Instant.EPOCH.plusNanos(lane.watermarkNanos());
        return lane.source() + "/" + lane.name() + ": "
                + (line.isPresent() ? "read to line " + Messages.grouped(line.getAsLong()) + ", " : "")
                + (lane.ended() ? "ended" : watermark);
    }

    private void print(String label, String text) throws IOException {
        shell.print(label, LABEL_WIDTH, text);
    }
}
