package io.millrace;

import io.millrace.error.MillraceException;
import io.millrace.internal.checkpoint.Inventory;
import io.millrace.internal.checkpoint.Manifest;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.entry.Entry;
import io.millrace.internal.entry.EntryCursor;
import io.millrace.internal.entry.JournalCatalog;
import io.millrace.internal.entry.LaneRecord;
import io.millrace.internal.entry.SourceRecord;
import io.millrace.internal.journal.Damage;
import io.millrace.internal.journal.read.JournalSurvey;
import io.millrace.row.Schema;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads and checks a whole journal, and sums it up. */
record SurveyedJournal(
        List<File> files,
        Map<String, Schema> sources,
        List<LaneTotals> lanes,
        Map<JournalReader.EntryType, Long> entries,
        boolean finished,
        List<String> damage)
        implements JournalSummary {
    record SurveyedFile(
            Path path, long firstSequence, long lastSequence, long firstClockNanos, long lastClockNanos, long bytes)
            implements File {}

    record CountedLane(String source, String name, boolean bounded, boolean ended, long rows, long rejected)
            implements LaneTotals {}

    static JournalSummary of(Path runDirectory) {
        RunDirectory directory = new RunDirectory(runDirectory);
        Path journal = directory.journal();
        // Before the journal, which a running engine would otherwise have checkpointed beyond what was read.
        List<Manifest> checkpoints = Inventory.readable(directory);
        JournalSurvey survey = EntryCursor.translated(() -> JournalSurvey.of(journal));
        List<File> files = survey.files().stream()
                .<File>map(file -> new SurveyedFile(
                        file.path(),
                        file.firstSequence(),
                        file.lastSequence(),
                        file.firstClockNanos(),
                        file.lastClockNanos(),
                        file.bytes()))
                .toList();
        List<String> damage = new ArrayList<>();
        survey.damage().forEach(found -> damage.add(found.describe()));
        if (damage.isEmpty()) {
            checkpoints.forEach(
                    checkpoint -> outOfReach(directory, checkpoint, survey).ifPresent(damage::add));
        }
        JournalCatalog catalog = JournalCatalog.of(Map.of());
        Map<LaneRecord, long[]> totals = new HashMap<>();
        Map<JournalReader.EntryType, Long> byType = new EnumMap<>(JournalReader.EntryType.class);
        try (EntryCursor entries = EntryCursor.open(journal)) {
            catalog = entries.catalog();
            while (entries.next()) {
                entries.checkRows();
                count(catalog, entries.entry(), totals);
                byType.merge(
                        JournalReader.EntryType.valueOf(entries.entry().type().name()), 1L, Long::sum);
            }
        } catch (MillraceException e) {
            if (damage.isEmpty()) {
                damage.add(String.valueOf(e.getMessage()));
            }
        }
        return new SurveyedJournal(
                files,
                catalog.schemas(),
                lanes(catalog, totals),
                Collections.unmodifiableMap(byType),
                catalog.isFinished(),
                List.copyOf(damage));
    }

    /** Only a checkpoint shows that a journal which is sound in itself has lost files at either end. */
    private static Optional<String> outOfReach(RunDirectory directory, Manifest checkpoint, JournalSurvey survey) {
        Path manifest = directory.manifest(checkpoint.id());
        long first = survey.files().get(0).firstSequence();
        // A running engine removes a checkpoint before it prunes what that needs.
        if (checkpoint.sequence() + 1 < first && Files.exists(manifest)) {
            return Optional.of(directory.journal() + ", before entry " + first + ": files are missing, which "
                    + manifest + " needs from entry " + (checkpoint.sequence() + 1) + " on");
        }
        return survey.shortOf(directory.journal(), checkpoint.sequence()).map(Damage::describe);
    }

    private static void count(JournalCatalog catalog, Entry entry, Map<LaneRecord, long[]> totals) {
        if (entry.type().hasLane()) {
            SourceRecord source = catalog.sources().get(entry.source());
            long[] total = totals.computeIfAbsent(source.lanes().get(entry.lane()), lane -> new long[2]);
            total[0] += entry.rowCount();
            total[1] += entry.hasRejects()
                    ? entry.rejects(source.layout().rowBytes()).size()
                    : 0;
        }
    }

    private static List<LaneTotals> lanes(JournalCatalog catalog, Map<LaneRecord, long[]> totals) {
        List<LaneTotals> lanes = new ArrayList<>();
        for (SourceRecord source : catalog.sources()) {
            for (LaneRecord lane : source.lanes()) {
                long[] total = totals.getOrDefault(lane, new long[2]);
                lanes.add(new CountedLane(
                        source.name(), lane.name(), lane.isBounded(), lane.isEnded(), total[0], total[1]));
            }
        }
        return List.copyOf(lanes);
    }
}
