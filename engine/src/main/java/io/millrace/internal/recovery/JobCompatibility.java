package io.millrace.internal.recovery;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.error.JobChangedException;
import io.millrace.error.MillraceException;
import io.millrace.internal.checkpoint.JobIdentity;
import io.millrace.internal.checkpoint.Lineage;
import io.millrace.internal.checkpoint.Manifest;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.entry.EntryCursor;
import io.millrace.internal.entry.Widening;
import io.millrace.internal.operator.Counter;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.upgrade.Upgrade;
import io.millrace.row.Schema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Decides whether a job can go on from stored state: as it is, or after an {@link Upgrade}. */
public final class JobCompatibility {
    private final Plan plan;
    private final boolean onRocksDb;

    public JobCompatibility(Plan plan, boolean onRocksDb) {
        this.plan = plan;
        this.onRocksDb = onRocksDb;
    }

    /** The upgrade that the plan has asked for, whether or not that is needed or possible. It only reads the directory. */
    public Upgrade askedFor(Manifest checkpoint, RunDirectory directory) {
        checkBackend(checkpoint, directory.path());
        return EntryCursor.translated(() -> Upgrade.of(plan, checkpoint, directory.journal()));
    }

    /** What it takes to go on from a directory's checkpoint: nothing, or an upgrade. It throws if the job cannot. */
    Optional<Upgrade> check(Manifest checkpoint, RunDirectory directory, Consumer<Diagnostic> warnings) {
        if (plan.upgrade().isEmpty()) {
            return checkWithoutLeave(checkpoint, directory);
        }
        Upgrade upgrade = askedFor(checkpoint, directory);
        List<Message> refusals = upgrade.refusals();
        if (!refusals.isEmpty()) {
            Message message = refusals.stream()
                    .reduce(
                            Message.of("The job in {} cannot be upgraded.", directory.path()),
                            (all, next) -> all.then(" {}", next));
            throw new JobChangedException(
                    message,
                    directory.path(),
                    refusals.stream().map(Message::toString).toList());
        }
        if (upgrade.namesAreSpent()) {
            String text = "The job in {} has been started before with the steps that {} names, so they are not rebuilt."
                    + " Take the names out; or if their code has changed again, give their sinks new outputs.";
            warnings.accept(
                    Diagnostic.ofRun(Diagnostic.Kind.DOUBTFUL_SETTING, text, directory.path(), Setting.UPGRADE));
        }
        return Optional.of(upgrade).filter(Upgrade::isNeeded);
    }

    /** A job whose columns have only been widened needs no leave, if the journal can rebuild all its state. */
    private Optional<Upgrade> checkWithoutLeave(Manifest checkpoint, RunDirectory directory) {
        JobIdentity stored = JobIdentity.storedIn(plan, checkpoint);
        JobIdentity job = stored.continuedBy(plan);
        if (!isWidened(checkpoint) || !job.isWidened(stored, continuedSinks(checkpoint))) {
            List<String> differences = job.differencesFrom(stored);
            if (!differences.isEmpty()) {
                throw changed(directory.path(), differences);
            }
            checkBackend(checkpoint, directory.path());
            return Optional.empty();
        }
        checkBackend(checkpoint, directory.path());
        Upgrade widening = Upgrade.ofWidening(plan, checkpoint, directory.journal());
        if (widening.gaps().exist()) {
            throw new MillraceException("The columns in " + directory.path()
                    + " cannot be widened: that rebuilds the state from all input, and the journal "
                    + widening.gaps().cause()
                    + ". Go on with the types that it has, or begin a new directory with the wider ones.");
        }
        return Optional.of(widening);
    }

    private boolean isWidened(Manifest stored) {
        Map<String, Schema> schemas = plan.sourceSchemas();
        return stored.decodeCatalog().schemas().entrySet().stream().anyMatch(source -> {
            Schema now = schemas.get(source.getKey());
            return now != null && !now.equals(source.getValue()) && Widening.widens(now, source.getValue());
        });
    }

    /** The sinks that add to what they have written. */
    private static Set<String> continuedSinks(Manifest stored) {
        return stored.sinkPositions().keySet().stream()
                .filter(sink -> stored.sinkPosition(sink).length > 0
                        && stored.counts().getOrDefault(Counter.key(Counter.Measure.RESULTS, sink), 0L) > 0)
                .collect(Collectors.toSet());
    }

    /** Whether a checkpoint is from before the upgrade that led to a newer one, from which this job can go on. */
    boolean isSuperseded(Manifest older, Manifest newest) {
        JobIdentity stored = JobIdentity.storedIn(plan, older);
        return stored.upgrades() != newest.job().upgrades()
                || !stored.continuedBy(plan).differencesFrom(stored).isEmpty();
    }

    /** Throws unless the job is that of a savepoint. Its sinks may differ, since they start empty. */
    void checkSavepoint(Manifest savepoint, Path where) {
        JobIdentity stored = JobIdentity.storedIn(plan, savepoint);
        JobIdentity job = stored.continuedBy(plan).withoutSinks();
        List<String> differences = new ArrayList<>(job.differencesFrom(stored));
        if (differences.isEmpty() && plan.upgrade().isPresent()) {
            job.parts().forEach((name, part) -> {
                if (Lineage.in(part).orElseThrow().hasOtherCode(stored.parts().get(name))) {
                    differences.add("the code before the " + name + " has changed");
                }
            });
        }
        if (!differences.isEmpty()) {
            String text =
                    "The state in the savepoint {} is of another job: {}. Begin with the job as it was, and then give {} with the"
                            + " changed one. Or run that over the old journal: replay it, or read it into a new directory.";
            throw new JobChangedException(
                    Message.of(text, where, String.join("; ", differences), Setting.UPGRADE), where, differences);
        }
        checkBackend(savepoint, where);
    }

    static JobChangedException changed(Path where, List<String> differences) {
        String text = "The state in {} is of another job: {}. To let the changed job take over, give {}."
                + " Or run it over the old journal: replay that, or read it into a new directory.";
        return new JobChangedException(
                Message.of(text, where, String.join("; ", differences), Setting.UPGRADE), where, differences);
    }

    /** For a standby, which must not undo that upgrade. */
    static JobChangedException upgradedMeanwhile(Path where) {
        String text =
                "The state in {} is of another job now: it has been upgraded. Start the standby again with that job.";
        return new JobChangedException(Message.of(text, where), where, List.of("it has been upgraded"));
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
