package io.millrace.connectors.internal.journal;

import io.millrace.JournalReader;
import io.millrace.connectors.input.BatchReader;
import io.millrace.connectors.input.BatchSource;
import io.millrace.connectors.input.LayoutException;
import io.millrace.diagnostic.Setting;
import io.millrace.row.BoolColumn;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The rows that an earlier run journaled for one source. It has no position, so a resumed run reads it again and finds any change.
 *
 * @param wanted the source to read if the journal has several
 */
public record JournalSource(Path directory, String wanted) implements BatchSource {
    private static final Setting DUMP = new Setting.Action("journal dump", "JournalReader");
    private static final Setting SOURCE = new Setting("source");

    @Override
    public String name() {
        return directory.toString();
    }

    @Override
    public boolean isLive() {
        return false;
    }

    @Override
    public Optional<Path> path() {
        return Optional.of(directory);
    }

    @Override
    public Schema schema() {

        try (JournalReader journal = JournalReader.open(directory)) {
            Schema schema = journal.sources().get(sourceIn(journal));
            if (schema == null) {
                throw new LayoutException(
                        "The journal in {} has the sources {}, and none is named '{}'. Write one to a file with {} and {}.",
                        directory,
                        journal.sources().keySet(),
                        wanted,
                        DUMP,
                        SOURCE);
            }
            return schema;
        }
    }

    String sourceIn(JournalReader journal) {
        return journal.sources().size() == 1
                ? journal.sources().keySet().iterator().next()
                : wanted;
    }

    @Override
    public BatchReader read(ByteBuffer position) {
        JournalReader journal = JournalReader.open(directory);
        return new Entries(journal, sourceIn(journal));
    }

    /** Gives each entry as a batch. */
    static class Entries implements BatchReader {
        final JournalReader journal;
        final String source;
        private final ByteBuffer text = ByteBuffer.allocate(ColumnType.MAX_TEXT_BYTES);
        private @Nullable Row inHand;
        private int inHandIndex;

        Entries(JournalReader journal, String source) {
            this.journal = journal;
            this.source = source;
        }

        @Override
        public void narrow(Column column, long least, long greatest) {
            if (column instanceof TimestampColumn time) {
                journal.narrow(source, time, least, greatest);
            }
        }

        @Override
        public boolean getLongs(Column column, int from, int count, long[] into) {
            inHand = null;
            return journal.getLongs(column, from, count, into);
        }

        @Override
        public byte[] getTexts(Column column, int from, int count, int[] starts, int[] ends) {
            inHand = null;
            return journal.getTexts((TextColumn) column, from, count, starts, ends);
        }

        @Override
        public int next() {
            return journal.next() ? rowsOfEntry() : END;
        }

        /** Turns to the entry that the journal has moved to. */
        int rowsOfEntry() {
            inHand = null;
            return journal.source().equals(source) ? journal.rowCount() : 0;
        }

        private Row at(int row) {
            if (inHand == null || row != inHandIndex) {
                inHand = journal.row(row);
                inHandIndex = row;
            }
            return inHand;
        }

        @Override
        public boolean isNull(Column column, int row) {
            return at(row).isNull(column);
        }

        @Override
        public long getLong(Column column, int row) {
            if (column instanceof BoolColumn truth) {
                return at(row).get(truth) ? 1 : 0;
            }
            return column instanceof TimestampColumn time ? at(row).get(time) : at(row).get((Int64Column) column);
        }

        @Override
        public double getDouble(Column column, int row) {
            return at(row).get((Float64Column) column);
        }

        @Override
        public void getDecimal(Column column, int row, Decimal into) {
            at(row).get((DecimalColumn) column, into);
        }

        @Override
        public ByteBuffer getText(Column column, int row) {
            return text.clear().limit(at(row).get((TextColumn) column, text.array(), 0));
        }

        @Override
        public void close() {
            journal.close();
        }
    }
}
