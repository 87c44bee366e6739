package io.millrace.connectors.internal.block;

import static java.util.Objects.requireNonNull;

import io.millrace.RowWriter;
import io.millrace.connectors.internal.copy.RowBlock;
import io.millrace.connectors.internal.copy.RowCopier;
import io.millrace.connectors.internal.copy.RowRun;
import io.millrace.connectors.internal.records.BatchRecords;
import io.millrace.connectors.internal.records.Divisible;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.table.InputTable;
import java.io.IOException;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Takes runs of ordinary records from a bounded input, which is several times faster than copying each. A run gives exactly the rows that its
 * records would one by one, so a caller reads as usual wherever there is none. One thread uses it.
 */
public final class Runs implements AutoCloseable {
    private final Records records;
    private final RowCopier copier;
    private final ParserPool pool;
    private final RowRun run;
    private final boolean mayDivide;
    private @Nullable Divisible text;
    private @Nullable BlockReader reader;
    private @Nullable RowBlock block;

    public Runs(Records records, RowCopier copier, ParserPool pool) {
        this.records = records;
        this.copier = copier;
        this.pool = pool;
        run = copier.newRun();
        InputTable table = copier.table();
        // A column that is made from others may need the name of the archive's member, which a piece does not know.
        mayDivide = !table.isLive() && !(table.isArchive() && table.columns().size() > table.width());
        if (!table.isLive()
                && records instanceof BatchRecords batches
                && table.newCompleter().equals(UnaryOperator.identity())) {
            reader = new BatchBlockReader(batches, copier.newBlockParser());
        }
    }

    /**
     * Moves the cursor past the next run, of at most so many records.
     *
     * @return how many records it had, which is 0 if the cursor must read the next itself
     */
    public int next(int most) throws IOException {
        Divisible present = mayDivide ? records.divisible() : null;
        if (!Objects.equals(present, text)) {
            close();
            text = present;
            reader = present == null ? null : new TextBlockReader(records, present, copier, pool);
        }
        block = reader == null ? null : reader.ahead();
        if (reader == null || block == null) {
            return 0;
        }
        int taken = run.take(reader.cells(), block, reader.index(), most);
        if (taken > 0) {
            reader.skip(taken);
        }
        return taken;
    }

    /** Sends the run's rows, for which the writer must have room. */
    public void appendTo(RowWriter writer) {
        if (run.rows() > 0) {
            writer.append(requireNonNull(block).arrays(), run.first(), run.rows());
        }
    }

    /** The greatest time of the run's rows, or the least of all times if it has none. */
    public long greatestTime() {
        return run.greatestTime();
    }

    /** The least time of the run's rows, or the greatest of all times if it has none. */
    public long leastTime() {
        return requireNonNull(block).leastTime(run.first(), run.rows());
    }

    /** Lets go of what has been read ahead. */
    @Override
    public void close() {
        if (reader != null) {
            reader.close();
        }
        reader = null;
        block = null;
    }
}
