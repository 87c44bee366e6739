package io.millrace.cli;

import io.millrace.Checkpoint;
import io.millrace.Checkpoints;
import io.millrace.connectors.RowInput;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "show",
        description = "Describe a checkpoint or savepoint: its places in the journal and the inputs, and its state.",
        footer = {"%nExample:", "  millrace checkpoint show run/today"})
final class CheckpointShowCommand implements Callable<Integer> {
    private static final int LABEL_WIDTH = 12;

    private final Shell shell;

    @Parameters(index = "0", paramLabel = "DIR", description = "The --dir of a run, or a savepoint's directory.")
    private Path dir = Path.of("");

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "NAME",
            description = "As 'checkpoint list' gives it (default: the newest checkpoint).")
    private @Nullable String name;

    @Mixin
    final CommonOptions common = new CommonOptions();

    CheckpointShowCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() throws IOException {
        Checkpoint checkpoint = find();
        print(CheckpointCommand.kind(checkpoint), checkpoint.name() + " (" + checkpoint.path() + ")");
        print("journal", "entry " + checkpoint.sequence() + ", " + Instant.EPOCH.plusNanos(checkpoint.clockNanos()));
        print("run", checkpoint.finished() ? "finished" : "not finished");
        print("state", RunningOptions.spell(checkpoint.state()));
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

    private Checkpoint find() {
        if (name == null && Files.isDirectory(dir) && !new JobDirectory(dir).hasJournal()) {
            return Checkpoints.read(dir);
        }
        List<Checkpoint> all = CheckpointCommand.list(dir);
        return all.stream()
                .filter(checkpoint -> name == null ? !checkpoint.savepoint() : isNamed(checkpoint, name))
                .reduce((older, newer) -> newer)
                .orElseThrow(() -> CommandException.failure(dir + " has no checkpoint"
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
        shell.print(label + " ".repeat(LABEL_WIDTH - label.length()) + Messages.harmless(text) + "\n");
    }
}
