package io.millrace.internal.recovery;

import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.error.JobChangedException;
import io.millrace.error.MillraceException;
import io.millrace.internal.checkpoint.JobIdentity;
import io.millrace.internal.checkpoint.Manifest;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.checkpoint.StrayJoins;
import io.millrace.internal.entry.JournalCatalog;
import io.millrace.internal.entry.Widening;
import io.millrace.internal.journal.read.JournalCursor;
import io.millrace.internal.operator.Counter;
import io.millrace.internal.plan.Plan;
import io.millrace.row.Schema;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Decides whether a job can go on from stored state: as it is, or after a rebuild because columns of its sources have been widened. */
final class JobCompatibility {
    private final Plan plan;
    private final Map<String, Schema> schemas;
    private final boolean onRocksDb;

    JobCompatibility(Plan plan, boolean onRocksDb) {
        this.plan = plan;
        this.schemas = plan.sourceSchemas();
        this.onRocksDb = onRocksDb;
    }

    /** Whether some source has wider columns now than at a checkpoint, whose state then cannot be restored. */
    boolean isWidened(Manifest stored) {
        return stored.decodeCatalog().schemas().entrySet().stream().anyMatch(source -> {
            Schema now = schemas.get(source.getKey());
            return now != null && !now.equals(source.getValue()) && Widening.widens(now, source.getValue());
        });
    }

    /** Throws unless the job is that of a directory's newest checkpoint, or is a wider one whose state the journal can rebuild. */
    void checkCheckpoint(Manifest newest, RunDirectory directory) {
        Set<String> continued = newest.sinkPositions().keySet().stream()
                .filter(sink -> newest.sinkPosition(sink).length > 0
                        && newest.counts().getOrDefault(Counter.key(Counter.Measure.RESULTS, sink), 0L) > 0)
                .collect(Collectors.toSet());
        JobIdentity job = JobIdentity.of(plan, newest);
        if (!isWidened(newest) || !job.isWidened(new StrayJoins(plan, newest).job(), continued)) {
            checkSame(job, newest, directory.path(), "");
            return;
        }
        checkBackend(newest, directory.path());
        try (JournalCursor cursor = JournalCursor.open(directory.journal())) {
            if (cursor.firstSequence() > 1
                    || JournalCatalog.decode(cursor.preamble()).isFromSavepoint()) {
                throw new MillraceException("The columns in " + directory.path()
                        + " cannot be widened: that rebuilds the state from all input, and the journal "
                        + (cursor.firstSequence() > 1 ? "has been pruned" : "begins at a savepoint")
                        + ". Go on with the types that it has, or begin a new directory with the wider ones.");
            }
        }
    }

    /** Throws unless the job is that of a savepoint. Its sinks may differ, since they start empty. */
    void checkSavepoint(Manifest savepoint, Path where) {
        checkSame(JobIdentity.of(plan, savepoint).withoutSinks(), savepoint, where, "the savepoint ");
    }

    private void checkSame(JobIdentity wanted, Manifest stored, Path where, String what) {
        List<String> differences = wanted.differencesFrom(new StrayJoins(plan, stored).job());
        if (!differences.isEmpty()) {
            throw changed(what, where, differences);
        }
        checkBackend(stored, where);
    }

    static JobChangedException changed(String what, Path where, List<String> differences) {
        String text =
                "The state in {}{} is of another job: {}. To go on with the changed job, run it over the old journal: replay that, or read it into a new directory.";
        Message message = Message.of(text, what, where, String.join("; ", differences));
        return new JobChangedException(message, where, differences);
    }

    private void checkBackend(Manifest stored, Path where) {
        if (stored.isOnRocksDb() != onRocksDb) {
            Message backend = Setting.STATE.to(stored.isOnRocksDb() ? "rocksdb" : "memory");
            String advice = "To change, read the journal into a new directory.";
            throw new MillraceException(Message.of(
                    "The state in {} was kept with {}, and can go on only with that. {}", where, backend, advice));
        }
    }
}
