package io.millrace.internal.upgrade;

import static java.util.Objects.requireNonNull;

import io.millrace.internal.checkpoint.JobIdentity;
import io.millrace.internal.checkpoint.Manifest;
import io.millrace.internal.entry.JournalCatalog;
import io.millrace.internal.entry.LaneRecord;
import io.millrace.internal.journal.read.JournalCursor;
import io.millrace.internal.legacy.Version1Job;
import io.millrace.internal.operator.source.SourceLanes;
import io.millrace.internal.plan.Identity;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.plan.TimeRules;
import io.millrace.internal.time.Nanos;
import java.nio.file.Path;
import java.util.List;

/** Says what a journal lacks of each source's input, because it has been pruned, or begins at a savepoint or a warm-up. */
public final class JournalGaps {
    private final Manifest checkpoint;
    private final JobIdentity stored;
    /** The sources and lanes before the first entry that the journal has. */
    private final JournalCatalog beginning;

    private final long firstSequence;
    private final long firstClockNanos;

    JournalGaps(Path journal, Manifest checkpoint, JobIdentity stored) {
        this.checkpoint = checkpoint;
        this.stored = stored;
        try (JournalCursor cursor = JournalCursor.open(journal)) {
            beginning = JournalCatalog.decode(cursor.preamble());
            firstSequence = cursor.sequence() + 1;
            boolean hasGaps = firstSequence > 1 || beginning.isFromSavepoint();
            firstClockNanos = hasGaps && firstSequence <= checkpoint.sequence() && cursor.next()
                    ? cursor.clockNanos()
                    : checkpoint.clockNanos();
        }
    }

    public long firstSequence() {
        return firstSequence;
    }

    public boolean exist() {
        return firstSequence > 1 || beginning.isFromSavepoint();
    }

    /** What is to be said of the journal, if there are any. */
    public String cause() {
        return firstSequence > 1 ? "has been pruned" : "begins at a savepoint or a warm-up";
    }

    /** Whether input is missing of any source at or before a part. */
    boolean lieBefore(Node part) {
        return part.role() == Node.Role.SOURCE
                ? missingUntil(part) != Nanos.BEGINNING
                : part.inputParts().stream().anyMatch(this::lieBefore);
    }

    /** No missing row of a source has a later event time. It is the beginning of time if none is missing. */
    long missingUntil(Node source) {
        List<LaneRecord> lanes = beginning.schemas().containsKey(source.name())
                ? beginning.source(source.name()).lanes()
                : List.of();
        long warmed = beginning.warmedUntil(source.name());
        if (warmed == Nanos.BEGINNING && lanes.stream().allMatch(lane -> lane.greatestTime() == Nanos.BEGINNING)) {
            return Nanos.BEGINNING;
        } else if (rulesOf(source).isIngest()) {
            return firstClockNanos;
        } else if (!keepsTimeColumn(source)) {
            return Nanos.END;
        }
        return lanes.stream()
                .mapToLong(lane -> SourceLanes.latestOf(lane, saved(source)))
                .reduce(warmed, Math::max);
    }

    private boolean keepsTimeColumn(Node source) {
        Identity was = stored.parts().get(source.toString());
        String column = requireNonNull(rulesOf(source).column());
        return was != null
                && Version1Job.sentenceOf(was)
                        .map(sentence -> sentence.startsWith("time in " + column + ","))
                        .orElseGet(() -> column.equals(
                                was.child("operation").properties().get("column")));
    }

    /** The greatest event time that a stored source had reached at the checkpoint. */
    long greatestTime(Node source) {
        return rulesOf(source).isIngest()
                ? checkpoint.clockNanos()
                : checkpoint.decodeCatalog().source(source.name()).lanes().stream()
                        .mapToLong(lane -> SourceLanes.savedGreatest(saved(source), lane.index()))
                        .reduce(beginning.warmedUntil(source.name()), Math::max);
    }

    /** No row that has counted by the checkpoint has a later time. Unlike {@link #greatestTime}, it covers a leap that is still doubted. */
    long latestRow(Node source) {
        TimeRules rules = rulesOf(source);
        return checkpoint.decodeCatalog().source(source.name()).lanes().stream()
                .filter(lane -> !rules.isIngest() && lane.greatestTime() != Nanos.END)
                .mapToLong(lane ->
                        Math.min(lane.greatestTime(), rules.latestTime(lane.isBounded(), checkpoint.clockNanos())))
                .reduce(greatestTime(source), Math::max);
    }

    /** A stored source's watermark at the checkpoint. */
    long watermark(Node source) {
        return saved(source).get(0);
    }

    private List<Long> saved(Node source) {
        return requireNonNull(checkpoint.scalars().get(source.toString()));
    }

    private static TimeRules rulesOf(Node source) {
        return ((Operation.Read) source.operation()).time();
    }
}
