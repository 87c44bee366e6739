package io.millrace.cli.command;

import static java.util.Objects.requireNonNullElse;

import io.millrace.Checkpoint;
import io.millrace.Checkpoints;
import io.millrace.JournalCare;
import io.millrace.JournalSummary;
import io.millrace.cli.option.Option;
import io.millrace.cli.render.Exit;
import io.millrace.cli.render.Flags;
import io.millrace.cli.render.Messages;
import io.millrace.cli.render.ProgressLine;
import io.millrace.diagnostic.Message;
import io.millrace.error.MillraceException;
import io.millrace.jobs.StoredRun;
import io.millrace.jobs.spec.Retention;
import io.millrace.row.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;

/** The commands that look into and look after the journal of a run. */
record JournalCommands(Shell shell) {
    private static final int LABEL_WIDTH = 8;
    private static final String DIR = "The --dir of an earlier run.";
    private static final Option RETAIN = new Option(
            "retain", "AGE|SIZE", "Keep this much, as in 7d or 10g (default: only what the checkpoints need).");

    CommandLine parser() {
        return new Command(
                        "journal", "Look into and look after the journal of a run.", "millrace journal info run/today")
                .over(Stream.of(
                        new Command(
                                        "info",
                                        "Describe a run: its job, its sources and how much the journal holds.",
                                        "millrace journal info run/today")
                                .parameter("DIR", "1", DIR)
                                .doing(this::info),
                        new JournalDumpCommand(shell).command(),
                        new Command(
                                        "verify",
                                        "Check every journal entry, checkpoint and savepoint. Exits 1 if any is damaged or missing.",
                                        "millrace journal verify run/today")
                                .parameter("DIR", "1", DIR)
                                .doing(this::verify),
                        new Command(
                                        "repair",
                                        "Set aside damage that keeps a job from resuming, and say what was lost.",
                                        "millrace journal repair run/today")
                                .parameter("DIR", "1", "The --dir of a run that has stopped.")
                                .doing(this::repair),
                        new Command(
                                        "prune",
                                        "Delete the oldest journal files that no checkpoint needs. Their rows can no longer be replayed.",
                                        "millrace journal prune run/today --retain 7d")
                                .parameter("DIR", "1", "The --dir of a run.")
                                .options(RETAIN)
                                .doing(this::prune)));
    }

    private <T> T reading(StoredRun run, Function<Path, T> work) {
        try (ProgressLine progress = new ProgressLine(shell.messages())) {
            progress.show(() -> "Reading the journal");
            return work.apply(run.path());
        }
    }

    private int info(Command.Arguments given) throws IOException {
        StoredRun run = StoredRun.open(given.path(0));
        JournalSummary journal = reading(run, JournalSummary::of);
        shell.print("state", LABEL_WIDTH, journal.finished() ? "the input has ended" : "the input has not ended");
        for (Map.Entry<String, Schema> source : journal.sources().entrySet()) {
            shell.print("source", LABEL_WIDTH, source.getKey() + " " + source.getValue());
        }
        for (JournalSummary.LaneTotals lane : journal.lanes()) {
            shell.print(
                    "lane",
                    LABEL_WIDTH,
                    lane.source() + "/" + lane.name() + ": " + Messages.count(lane.rows(), "row") + ", "
                            + Messages.grouped(lane.rejected()) + " rejected; " + (lane.bounded() ? "bounded" : "live")
                            + ", " + (lane.ended() ? "ended" : "open"));
        }
        shell.print(
                "entries",
                LABEL_WIDTH,
                journal.entries().entrySet().stream()
                        .map(type -> Messages.grouped(type.getValue()) + " "
                                + type.getKey().name().toLowerCase(Locale.ROOT))
                        .collect(Collectors.joining(", ")));
        for (JournalSummary.File file : journal.files()) {
            shell.print(
                    "file",
                    LABEL_WIDTH,
                    file.path().getFileName() + ": " + Messages.count(file.bytes(), "byte") + ", entries "
                            + file.firstSequence() + " to " + file.lastSequence() + ", "
                            + Instant.EPOCH.plusNanos(file.firstClockNanos()) + " to "
                            + Instant.EPOCH.plusNanos(file.lastClockNanos()));
        }
        for (Message setting : run.settings()) {
            shell.print("job", LABEL_WIDTH, setting.spell(Flags.NAMES));
        }
        requireSound("The journal in " + run.path(), run, journal.damage());
        return Exit.OK;
    }

    private int verify(Command.Arguments given) throws IOException {
        shell.signals().failIfCutShort();
        StoredRun run = StoredRun.open(given.path(0));
        JournalSummary journal = reading(run, JournalSummary::of);
        List<String> stateDamage = Checkpoints.verify(run.path());
        requireSound(
                (stateDamage.isEmpty() ? "The journal in " : "") + run.path(),
                run,
                Stream.concat(journal.damage().stream(), stateDamage.stream()).toList());
        run.settings();
        long rows = journal.lanes().stream()
                .mapToLong(JournalSummary.LaneTotals::rows)
                .sum();
        List<Checkpoint> checkpoints = Checkpoints.list(run.path());
        long savepoints = checkpoints.stream().filter(Checkpoint::savepoint).count();
        shell.print("The journal in " + run.path() + " is sound: " + Messages.count(rows, "row") + " in "
                + Messages.count(journal.files().size(), "file") + ", with "
                + Messages.count(checkpoints.size() - savepoints, "checkpoint") + " and "
                + Messages.count(savepoints, "savepoint") + ".\n");
        return Exit.OK;
    }

    private static void requireSound(String what, StoredRun run, List<String> damage) {
        if (!damage.isEmpty()) {
            throw new MillraceException(
                    what + " is damaged. Restore it from a copy, or set the damage aside with 'millrace journal repair "
                            + run.path() + "'.\n  " + String.join("\n  ", damage));
        }
    }

    private int repair(Command.Arguments given) throws IOException {
        shell.signals().failIfCutShort();
        StoredRun run = StoredRun.open(given.path(0));
        List<String> done = reading(run, JournalCare::repair);
        shell.print(Messages.harmless(
                        done.isEmpty() ? "Nothing in " + run.path() + " needs repair." : String.join("\n", done))
                + "\n");
        return Exit.OK;
    }

    private int prune(Command.Arguments given) throws IOException {
        Retention keep = requireNonNullElse(
                given.options().parsed(RETAIN.setting(), Retention::parse), new Retention.Age(Duration.ZERO));
        JournalCare.Pruned pruned = StoredRun.open(given.path(0)).prune(keep);
        shell.print((pruned.files() == 0
                        ? "No file can go"
                        : "Deleted " + Messages.count(pruned.files(), "file") + " of "
                                + Messages.count(pruned.bytes(), "byte"))
                + ". The journal begins at entry " + pruned.firstSequence() + ".\n");
        return Exit.OK;
    }
}
