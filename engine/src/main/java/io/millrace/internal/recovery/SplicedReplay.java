package io.millrace.internal.recovery;

import static java.util.Objects.requireNonNull;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.error.MillraceException;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.dispatch.IdleMode;
import io.millrace.internal.dispatch.Stages;
import io.millrace.internal.dispatch.StartPoint;
import io.millrace.internal.entry.ControlEntry;
import io.millrace.internal.entry.CopiedEntry;
import io.millrace.internal.entry.Entry;
import io.millrace.internal.entry.JournalCatalog;
import io.millrace.internal.entry.SourceRecord;
import io.millrace.internal.entry.WantedRows;
import io.millrace.internal.entry.Widening;
import io.millrace.internal.journal.JournalException;
import io.millrace.internal.journal.read.JournalCursor;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.row.Schema;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * Runs a plan over entries that no one run has had in this order: those of several journals, or only those with rows in a range of
 * event time. No checkpoint holds such a state, so it always runs from the beginning.
 */
final class SplicedReplay {
    private final Launcher run;
    private final List<RunDirectory> directories;
    private final Replay.Range range;
    private final IdleMode idleMode;
    private final ReplayPace pace;
    private final Entry entry = new Entry();
    private final CopiedEntry copy = new CopiedEntry();

    /** By the name of their source. */
    private final Map<String, LaneSplicer> splicers = new LinkedHashMap<>();

    /** The column of event time of each source that has one. */
    private Map<String, Integer> timeColumns = Map.of();

    private long clockNanos = Long.MIN_VALUE;
    private boolean hasFinished;

    /**
     * The journal that is being sent.
     *
     * @param lanes by its own numbers of the sources
     * @param endSequence its first entry that is left out as part of the input's end
     */
    private record Journal(
            JournalCatalog catalog, List<LaneSplicer> lanes, WantedRows wanted, boolean isLast, long endSequence) {}

    SplicedReplay(Launcher run, List<RunDirectory> directories, Replay.Range range, IdleMode idleMode) {
        this.run = run;
        this.idleMode = idleMode;
        this.directories = directories;
        this.range = range;
        pace = new ReplayPace(run, range);
    }

    void run() {
        Stages stages = stages();
        stages.collector().muteBefore(range.fromNanos());
        if (sendAll(stages, /* endsInput= */ true) && !range.isStopped()) {
            releaseEnds();
        }
    }

    /** Checks the journals, and builds the operators as they are before the first. */
    Stages stages() {
        Map<String, Schema> unread = checkJournals();
        StartPoint start = savedState()
                .orElseGet(() -> StartPoint.empty(JournalCatalog.of(run.plan().sourceSchemas())));
        // Their entries define ids that the rows of the others may use.
        unread.forEach(start.catalog()::addSource);
        timeColumns = timeColumns();
        Stages stages = run.stagesAt(start);
        range.rows()
                .forEach((source, times) ->
                        stages.narrow(start.catalog().source(source).index(), times.least(), times.greatest()));
        return stages;
    }

    /**
     * Launches the stages and sends them the journals. It returns false if the range ends within those.
     *
     * @param endsInput whether the last journal's end counts. The others' never do.
     */
    boolean sendAll(Stages stages, boolean endsInput) {
        StartPoint start = stages.start();
        run.launch(stages).recovered();
        start.catalog()
                .sources()
                .forEach(source -> splicers.put(source.name(), new LaneSplicer(run.sequencer(), source)));
        boolean goesOn = true;
        for (int place = 0; goesOn && place < directories.size(); place++) {
            try (JournalCursor cursor = open(directories.get(place))) {
                goesOn = send(
                        cursor,
                        place,
                        endsInput && place == directories.size() - 1,
                        place == 0 && start.state() != null);
            } catch (JournalException e) {
                run.failure().record(e, run.sequencer().sequence() + 1);
                run.failure().check();
            }
        }
        return goesOn;
    }

    /** The lanes of a source of the plan. */
    LaneSplicer lanesOf(String source) {
        return requireNonNull(splicers.get(source));
    }

    private JournalCursor open(RunDirectory directory) {
        return Widening.open(directory.journal(), run.plan().sourceSchemas());
    }

    /** Refuses journals that do not suit the plan, before any sink is opened. Returns the sources that the plan does not read. */
    private Map<String, Schema> checkJournals() {
        Map<String, Schema> unread = new LinkedHashMap<>();
        Map<UUID, Path> seen = new HashMap<>();
        for (int place = 0; place < directories.size(); place++) {
            Path path = directories.get(place).path();
            try (JournalCursor cursor = open(directories.get(place))) {
                Path same = seen.put(cursor.journalId(), path);
                if (same != null) {
                    throw new MillraceException(same + " and " + path
                            + " hold the same journal, whose rows would count twice. Name it once.");
                }
                Map<String, Schema> stored =
                        JournalCatalog.decode(cursor.preamble()).schemas();
                run.plan().sourceSchemas().forEach((name, schema) -> requireSource(path, stored, name, schema));
                for (Map.Entry<String, Schema> source : stored.entrySet()) {
                    if (!run.plan().sourceSchemas().containsKey(source.getKey())) {
                        unread.put(nameOf(source.getKey(), place), source.getValue());
                    }
                }
                if (cursor.firstSequence() > 1) {
                    warn("The journal in {} has been pruned, so the windows at its beginning are partial.", path);
                }
            }
        }
        return unread;
    }

    private static void requireSource(Path directory, Map<String, Schema> stored, String name, Schema schema) {
        if (!stored.containsKey(name)) {
            throw new MillraceException(
                    "The journal in " + directory + " has no source '" + name + "'. Its sources are " + stored.keySet()
                            + ". Leave that directory out, or read only sources that all have.");
        } else if (!schema.equals(stored.get(name))) {
            throw new MillraceException("The source '" + name + "' has the columns " + stored.get(name) + " in "
                    + directory + ", but " + schema
                    + " in the pipeline. Declare the same columns, with types that hold those of every journal.");
        }
    }

    /** What a journal's source is called here. One that the plan does not read may have other columns in each journal. */
    private String nameOf(String source, int place) {
        return run.plan().sourceSchemas().containsKey(source) ? source : source + " of journal " + (place + 1);
    }

    /** The state that the first journal goes on from, if it is this job's and holds no row that is to be left out. */
    private Optional<StartPoint> savedState() {
        RunDirectory first = directories.get(0);
        try (JournalCursor cursor = open(first)) {
            JournalCatalog catalog = JournalCatalog.decode(cursor.preamble());
            if (!catalog.isFromSavepoint() || cursor.firstSequence() > 1) {
                return Optional.empty();
            } else if (!range.rows().isEmpty() || catalog.sources().stream().anyMatch(SourceRecord::isEnded)) {
                warn(
                        "The journal in {} goes on from a savepoint, whose state is left out, so the first windows are partial.",
                        first.path());
                return Optional.empty();
            }
            return Optional.of(new Replay(run, first, range).beginning(cursor)).filter(start -> start.state() != null);
        }
    }

    private Map<String, Integer> timeColumns() {
        Map<String, Integer> columns = new HashMap<>();
        for (Node node : run.plan().nodes()) {
            String column = node.operation() instanceof Operation.Read read
                    ? read.time().column()
                    : null;
            if (column != null) {
                columns.put(node.name(), node.schema().column(column).index());
            }
        }
        for (String source : range.rows().keySet()) {
            if (!columns.containsKey(source)) {
                throw new MillraceException("The pipeline has no source '" + source
                        + "' that goes by event time. Leave out the range of its rows.");
            }
        }
        return columns;
    }

    private WantedRows wantedOf(JournalCatalog catalog) {
        WantedRows wanted = new WantedRows(catalog);
        run.plan().sourceSchemas().keySet().forEach(wanted::addAll);
        range.rows()
                .forEach((source, times) ->
                        wanted.add(source, requireNonNull(timeColumns.get(source)), times.least(), times.greatest()));
        return wanted;
    }

    /**
     * Sends one journal, and returns false if the replay's range ends within it.
     *
     * @param isLast whether its end is that of the input
     * @param hasLanes whether the run has begun with the lanes that this journal begins with
     */
    private boolean send(JournalCursor cursor, int place, boolean isLast, boolean hasLanes) {
        JournalCatalog catalog = JournalCatalog.decode(cursor.preamble());

        long endSequence = isLast ? new Replay(run, directories.get(place), range).endSequence() : Long.MAX_VALUE;
        List<LaneSplicer> lanes = catalog.sources().stream()
                .map(source -> requireNonNull(splicers.get(nameOf(source.name(), place))))
                .toList();
        for (SourceRecord source : catalog.sources()) {
            if (!hasLanes || !run.plan().sourceSchemas().containsKey(source.name())) {
                lanes.get(source.index()).beginJournal(source.lanes(), clockNanos);
            }
            if (isLast && source.isEnded()) {
                lanes.get(source.index()).releaseEnd(clockNanos);
            }
        }
        if (!catalog.parameters().all().isEmpty()) {
            run.sequencer()
                    .replay(ControlEntry.setParameters(catalog.parameters().all()), clockNanos);
        }
        WantedRows wanted = wantedOf(catalog);
        if (!range.rows().isEmpty()) {
            cursor.skip(wanted::areNoneIn);
        }
        copy.forgetIds();
        ReplayFeed feed = new ReplayFeed(
                run, directories.get(place), cursor, catalog, isLast ? range : Replay.Range.ALL, idleMode);
        boolean goesOn = sendEntries(cursor, feed, new Journal(catalog, lanes, wanted, isLast, endSequence));
        hasFinished = catalog.isFinished();
        return goesOn;
    }

    /** Whether the run of the journal that was sent last had finished. */
    boolean hasFinished() {
        return hasFinished;
    }

    /**
     * What the index lets a cursor skip must have no effect when it is read. So rows out of range do not move the clock, and nor do
     * the ticks after them.
     */
    private boolean sendEntries(JournalCursor cursor, ReplayFeed feed, Journal journal) {
        boolean isOutOfRange = false;
        boolean hasSentRows = false;
        for (long before = cursor.sequence(); feed.next(); before = cursor.sequence()) {
            if (cursor.sequence() >= journal.endSequence || pace.isPastEnd(cursor.clockNanos())) {
                return false;
            }
            journal.catalog.apply(entry.wrap(cursor.payloadAddress(), cursor.payloadBytes()));
            boolean hasRows = entry.rowCount() > 0;
            isOutOfRange = hasRows ? !journal.wanted.mayBeIn(entry) : isOutOfRange || cursor.sequence() > before + 1;
            if (isOutOfRange && (hasRows || entry.isFiller()) && !entry.hasRejects()) {
                if (hasRows && entry.hasMoreThanRows()) {
                    sendCopy(journal.lanes, false);
                }
                continue;
            }
            // No time is spent on what lies before a journal's first rows, or outside the range.
            if (!hasSentRows) {
                pace.restart();
            }
            if (!isOutOfRange) {
                pace.awaitTurn(cursor.clockNanos());
                hasSentRows |= hasRows;
            }
            clockNanos = cursor.clockNanos();
            sendEntry(journal.catalog, journal.lanes, journal.isLast, !isOutOfRange);
        }
        return true;
    }

    private void sendEntry(JournalCatalog catalog, List<LaneSplicer> lanes, boolean isLast, boolean withRows) {
        switch (entry.type()) {
            case OPEN_LANE ->
                lanes.get(entry.source())
                        .open(catalog.sources().get(entry.source()).lanes().get(entry.lane()), clockNanos);
            case END_LANE -> {
                lanes.get(entry.source()).end(entry.lane(), clockNanos);
                if (isLast) {
                    lanes.get(entry.source()).releaseEnd(clockNanos);
                }
            }
            case FINISH ->
                run.sequencer().replay(isLast ? ControlEntry.finish() : new ControlEntry().tick(), clockNanos);
            case TICK, SET_PARAMETERS -> run.sequencer().replay(copy.of(entry, 0, 0, false), clockNanos);
            default -> sendCopy(lanes, withRows);
        }
    }

    private void sendCopy(List<LaneSplicer> lanes, boolean withRows) {
        LaneSplicer splicer = lanes.get(entry.source());
        run.sequencer().replay(copy.of(entry, splicer.source(), splicer.lane(entry.lane()), withRows), clockNanos);
    }

    /** A source that ended in an earlier journal may have no lane in the last. */
    private void releaseEnds() {
        if (range.end() != Replay.End.LEFT_OUT) {
            splicers.values().forEach(splicer -> splicer.releaseEnd(clockNanos));
        }
    }

    private void warn(String template, Path directory) {
        run.warn(Diagnostic.ofRun(Diagnostic.Kind.DOUBTFUL_RESULTS, template, directory));
    }
}
