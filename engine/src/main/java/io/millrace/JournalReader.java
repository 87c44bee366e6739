package io.millrace;

import io.millrace.error.MillraceException;
import io.millrace.extension.Reject;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.BatchColumns;
import io.millrace.internal.batch.BatchRow;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.checkpoint.LiveJournal;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.entry.BulkColumns;
import io.millrace.internal.entry.Entry;
import io.millrace.internal.entry.EntryCursor;
import io.millrace.internal.entry.JournalFailures;
import io.millrace.internal.entry.JournaledParameters;
import io.millrace.internal.entry.RowsDecoder;
import io.millrace.internal.entry.SourceRecord;
import io.millrace.internal.entry.TimeColumnFinder;
import io.millrace.internal.entry.WantedRows;
import io.millrace.internal.journal.JournalException;
import io.millrace.internal.journal.read.JournalCursor;
import io.millrace.internal.runtime.JvmFlags;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Column;
import io.millrace.row.Row;
import io.millrace.row.RowBatch;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads the entries of a run's journal in order, checking each. It changes nothing, and may be used while an engine
 * appends. One thread uses it. Damage is thrown as a {@link MillraceException}, never read past.
 *
 * <pre>{@code
 * try (JournalReader journal = JournalReader.open(dir)) {
 *     while (journal.next()) {
 *         for (int i = 0; i < journal.rowCount(); i++) {
 *             System.out.println(journal.row(i));
 *         }
 *     }
 * }
 * }</pre>
 */
public final class JournalReader implements AutoCloseable {
    /** What an entry says. Later versions may add to these. */
    public enum EntryType {
        /** A lane begins. */
        OPEN_LANE,
        /** Rows and rejects of one lane. */
        ROWS,
        /** A lane has ended. */
        END_LANE,
        /** All input has ended. */
        FINISH,
        /** The journal clock has moved. */
        TICK,
        /** A writer has advanced its lane's watermark to {@link JournalReader#nanos}. */
        WATERMARK,
        /** A lane has been quiet for {@link JournalReader#nanos}. */
        QUIET,
        /** A lane holds no other back, until its next row or watermark. */
        LEAVE_OUT,
        /** A lane has been {@linkplain Lane#reset reset}. */
        RESET_LANE,
        /** Some {@linkplain JournalReader#parameters parameters} have new values from the next entry on. */
        SET_PARAMETERS
    }

    private final EntryCursor entries;
    private final List<BatchRow> views;
    private final List<BatchColumns> columnViews;
    private final Timeline timeline = new Timeline(Batch.MAX_ROWS);
    private final BulkColumns bulk;
    private final Path runDirectory;
    private @Nullable WantedRows wanted;
    private @Nullable LiveJournal live;
    private boolean atEntry;
    private boolean closed;

    private JournalReader(Path runDirectory) {
        this.runDirectory = runDirectory;
        this.entries = openEntries();
        this.bulk = new BulkColumns(entries);
        this.views = entries.catalog().sources().stream()
                .map(source -> new BatchRow(source.layout()))
                .toList();
        this.columnViews = entries.catalog().sources().stream()
                .map(source -> new BatchColumns(source.layout()))
                .toList();
    }

    /** Whether a directory is that of a run, with a journal in it. */
    public static boolean exists(Path runDirectory) {
        JvmFlags.check();
        return EntryCursor.translated(() -> JournalCursor.exists(new RunDirectory(runDirectory).journal()));
    }

    /**
     * Opens the journal in a run's directory, before its first entry.
     *
     * @throws MillraceException if there is no journal, or it is damaged or of a newer version
     */
    public static JournalReader open(Path runDirectory) {
        JvmFlags.check();
        return new JournalReader(runDirectory);
    }

    private EntryCursor openEntries() {
        return EntryCursor.open(new RunDirectory(runDirectory).journal());
    }

    /** The schema of each source, by name. */
    public Map<String, Schema> sources() {
        return entries.catalog().schemas();
    }

    /**
     * The column that a source's writers took event time from; empty if they went by the clock. Where the journal does not say, as
     * when it has no row of the source, it is the source's only timestamp. The reader does not move.
     *
     * @throws MillraceException if the journal has no such source
     */
    public Optional<TimestampColumn> timeColumn(String source) {
        SourceRecord stored = entries.catalog().source(source);
        Schema schema = stored.layout().schema();
        try (EntryCursor first = openEntries()) {
            boolean found = false;
            while (!found && first.next()) {
                found = first.entry().rowCount() > 0 && first.entry().source() == stored.index();
            }
            int marked = found ? new TimeColumnFinder(schema).in(first.entry()) : TimeColumnFinder.NONE;
            boolean isSaid = found && !first.isOfVersion1();
            List<TimestampColumn> candidates = schema.columns().stream()
                    .filter(column -> column instanceof TimestampColumn && (!isSaid || column.index() == marked))
                    .map(TimestampColumn.class::cast)
                    .toList();
            return candidates.size() == 1 ? Optional.of(candidates.get(0)) : Optional.empty();
        }
    }

    /**
     * Has {@link #next} give only the entries that may have rows of one source in a range of time. Their other rows come too, so
     * test each. If the column is the {@linkplain #timeColumn source's time}, most other entries are not read, and damage in those
     * is not met.
     *
     * @param least the first time that is wanted, in nanoseconds since the epoch
     * @param greatest the last
     * @throws MillraceException if the journal has no such source
     */
    public void narrow(String source, TimestampColumn column, long least, long greatest) {
        WantedRows rows = new WantedRows(entries.catalog());
        rows.add(source, entries.catalog().source(source).layout().indexOf(column), least, greatest);
        entries.skipAllBut(rows);
        wanted = rows;
    }

    /**
     * Moves so that {@link #next} gives the entry of this number.
     *
     * @param sequence an entry's number, or one past the last
     * @throws MillraceException if that entry has been pruned, or the journal ends earlier
     */
    public void seek(long sequence) {
        leaveEntry();
        if (wanted != null) {
            throw new IllegalStateException("A reader that has been narrowed cannot seek. Seek first.");
        }
        live = null;
        entries.seek(sequence);
    }

    /**
     * Moves to the next entry. The methods that describe an entry throw {@link IllegalStateException} unless the last move found one.
     *
     * @return false at the end of the journal
     */
    public boolean next() {
        leaveEntry();
        boolean found = entries.next();
        while (found && wanted != null && !wanted.mayBeIn(entries.entry())) {
            found = entries.next();
        }
        atEntry = found;
        return atEntry;
    }

    /**
     * Like {@link #next}, but it waits for an engine in any process to journal the entry, also across that engine's restarts. It gives a
     * provisional end only once that is whole, and nothing follows a {@link EntryType#FINISH}.
     *
     * @return false if none has come in this time
     * @throws MillraceException also if pruning has overtaken the reader, or the thread is interrupted
     */
    public boolean next(Duration patience) {
        leaveEntry();
        if (wanted != null) {
            throw new IllegalStateException("A reader that has been narrowed cannot wait for entries.");
        }
        if (live == null) {
            live = new LiveJournal(new RunDirectory(runDirectory), entries.cursor(), /* takesProvisionalEnd= */ true);
        }
        long startNanos = System.nanoTime();
        long patienceNanos = Nanos.notNegative("time to wait", patience);
        try {
            while (entries.catalog().isFinished() || !live.next()) {
                if (Thread.currentThread().isInterrupted()) {
                    throw new MillraceException("The wait for the journal in " + runDirectory + " was interrupted.");
                } else if (System.nanoTime() - startNanos >= patienceNanos) {
                    return false;
                }
                live.pause();
            }
        } catch (JournalException e) {
            throw JournalFailures.translate(e);
        }
        entries.takeEntry();
        atEntry = true;
        return true;
    }

    /** Whether {@link #next(Duration)} has come to a provisional end, whose entries the run's next start takes back. */
    public boolean isProvisional() {
        return live != null && live.isInProvisionalEnd();
    }

    /**
     * Whether the entries so far have ended a source, so that no more of its rows can follow.
     *
     * @throws MillraceException if the journal has no such source
     */
    public boolean hasEnded(String source) {
        return entries.catalog().source(source).isEnded() || entries.catalog().isFinished();
    }

    /** The entry's number. They run from 1 without a gap. */
    public long sequence() {
        entry();
        return entries.sequence();
    }

    /** The journal clock when the entry was written, in nanoseconds since the epoch. It never goes back. */
    public long clockNanos() {
        entry();
        return entries.clockNanos();
    }

    /** What the entry says. */
    public EntryType type() {
        return EntryType.valueOf(entry().type().name());
    }

    /** The name of the entry's source; empty if it concerns none. */
    public String source() {
        return entry().type().hasLane() ? storedSource().name() : "";
    }

    /** The name of the entry's lane; empty if it concerns none. */
    public String lane() {
        return entry().type().hasLane()
                ? storedSource().lanes().get(entry().lane()).name()
                : "";
    }

    /**
     * The watermark that a {@link EntryType#WATERMARK} entry gives, in nanoseconds since the epoch, or the quiet time of a
     * {@link EntryType#QUIET} one; 0 for any other.
     */
    public long nanos() {
        return entry().type().hasNanos() ? entry().nanos() : 0;
    }

    /** The number of rows in the entry. */
    public int rowCount() {
        return entry().rowCount();
    }

    /**
     * A view of one of the entry's rows, valid until the next call that moves the reader or gives a row. A journal holds
     * nothing of the job, so the row's {@link Row#time} is the journal clock.
     *
     * @param index from 0, and below {@link #rowCount}
     */
    public Row row(int index) {
        RowsDecoder rows = decoded(index);
        return views.get(entry().source()).wrap(rows.batch(), index - rows.first());
    }

    /**
     * A view of the entry's rows from one on, to be read a column at a time. It is valid as long as a {@link #row} is, and ends before the
     * entry does if the rows are very wide.
     */
    public RowBatch rows(int first) {
        RowsDecoder rows = decoded(first);
        return columnViews.get(entry().source()).wrap(rows.batch(), first - rows.first());
    }

    /**
     * Puts the values of some of the entry's rows into an array, from its start. This is the quickest way to read a column. A time
     * is in nanoseconds, a bool is 1 or 0, a decimal is its digits at the column's scale, and a double is its bits.
     *
     * @return false if a value is null, is text, or does not fit a {@code long}. Read the {@linkplain #row rows} then.
     */
    public boolean getLongs(Column column, int from, int count, long[] into) {
        return bulk.getLongs(indexOf(column, from, count), from, count, into);
    }

    /**
     * Tells where the texts of some of the entry's rows lie in one array of UTF-8. The first goes from {@code starts[0]} up to
     * {@code ends[0]}, and a null's is empty. A text that repeats is not copied again.
     *
     * @return the array, which is not to be changed, and is good until the next call for this column
     */
    public byte[] getTexts(TextColumn column, int from, int count, int[] starts, int[] ends) {
        return bulk.getTexts(indexOf(column, from, count), from, count, starts, ends);
    }

    private int indexOf(Column column, int from, int count) {
        Objects.checkFromIndexSize(from, count, entry().rowCount());
        return storedSource().layout().indexOf(column);
    }

    private RowsDecoder decoded(int index) {
        RowsDecoder rows = entries.rowsAt(Objects.checkIndex(index, entry().rowCount()));
        if (timeline.times()[0] != entries.clockNanos()) {
            Arrays.fill(timeline.times(), entries.clockNanos());
        }
        rows.batch().useTimeline(timeline);
        return rows;
    }

    /** Whether a job that wrote the journal has had parameters. */
    public boolean hasParameters() {
        return !entries.catalog().parameters().all().isEmpty();
    }

    /** The parameters that a {@link EntryType#SET_PARAMETERS} entry sets; none for any other. */
    public List<ParameterValue> parameters() {
        return type() == EntryType.SET_PARAMETERS ? ParameterValue.of(JournaledParameters.in(entry())) : List.of();
    }

    /** The input in this entry that could not be read. */
    public List<Reject> rejects() {
        return entry().hasRejects() ? entry().rejects(storedSource().layout().rowBytes()) : List.of();
    }

    private SourceRecord storedSource() {
        return entries.catalog().sources().get(entries.entry().source());
    }

    private Entry entry() {
        if (!atEntry) {
            throw new IllegalStateException("The reader is at no entry. Call next first.");
        }
        return entries.entry();
    }

    private void leaveEntry() {
        if (closed) {
            throw new IllegalStateException("The reader has been closed.");
        }
        atEntry = false;
        for (int i = 0; i < views.size(); i++) {
            views.get(i).release();
            columnViews.get(i).release();
        }
    }

    @Override
    public void close() {
        if (!closed) {
            leaveEntry();
            closed = true;
            entries.close();
        }
    }
}
