package io.millrace.connectors.internal.journal;

import io.millrace.JournalReader;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.stream.Waiting;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.diagnostic.Setting;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongConsumer;

/** The journaled rows of an earlier run. */
public record JournalTable(JournalSource input, String source, Schema schema) implements InputTable {
    private static final Setting DUMP = new Setting.Action("journal dump", "JournalReader");
    private static final Setting SOURCE = new Setting("source");

    public static JournalTable open(JournalSource run, String wanted) {
        if (!JournalReader.exists(run.directory())) {
            throw new LayoutException(
                    "{} is a directory with no journal in it. Name the files to read, or the directory that an earlier run had as {}.",
                    run.name(),
                    Setting.DIR);
        }
        try (JournalReader journal = JournalReader.open(run.directory())) {
            Map<String, Schema> sources = journal.sources();
            String source = sources.size() == 1 ? sources.keySet().iterator().next() : wanted;
            Schema schema = sources.get(source);
            if (schema == null) {
                throw new LayoutException(
                        "The journal in {} has the sources {}, and none is named '{}'. Write one to a file with {} and {}.",
                        run.name(),
                        sources.keySet(),
                        wanted,
                        DUMP,
                        SOURCE);
            }
            return new JournalTable(run, source, schema);
        }
    }

    @Override
    public List<String> columns() {
        return schema.columns().stream().map(Column::name).toList();
    }

    @Override
    public Optional<ColumnType> type(int column) {
        return Optional.of(schema.columns().get(column).type());
    }

    @Override
    public OptionalLong sizeBytes() {
        return OptionalLong.empty();
    }

    @Override
    public Records preview() {
        return new JournalRecords(input.directory(), source, schema);
    }

    @Override
    public Records read(LongConsumer readBytes, Waiting waiting) {
        return preview();
    }
}
