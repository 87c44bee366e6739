package io.millrace.connectors.internal.layout;

import static io.millrace.connectors.internal.records.Records.NO_CELL;

import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.names.InstrumentNames;
import io.millrace.connectors.internal.records.CopiedCells;
import io.millrace.connectors.internal.records.MutableBytes;
import io.millrace.connectors.internal.records.RecordView;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.table.ForwardingTable;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.connectors.internal.table.ReadSettings;
import io.millrace.connectors.spelling.ReadOption;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A table with one more column, its last, for a symbol that no single cell holds: one joined from several columns, or one
 * made from the name of an archive's member.
 */
public final class DerivedSymbolTable extends ForwardingTable {
    private static final char BETWEEN_PARTS = '.';

    private final List<String> columns;
    private final int[] parts;
    private final String namePattern;

    private DerivedSymbolTable(InputTable table, String column, int[] parts, String namePattern) {
        super(table);
        columns = Stream.concat(table.columns().stream(), Stream.of(column)).toList();
        this.parts = parts;
        this.namePattern = namePattern;
    }

    /** The table with such a column if the settings call for one, and otherwise as it is. */
    public static InputTable addTo(InputTable table, ReadSettings settings) {
        List<String> columns = table.columns();
        String usual = Role.SYMBOL.columnName();
        String chosen = settings.column(Role.SYMBOL).orElse("");
        if (chosen.contains(",") && !columns.contains(chosen) && !columns.isEmpty()) {
            int[] parts = Stream.of(chosen.split(",", -1))
                    .mapToInt(part -> ColumnFinder.named(table, settings, Role.SYMBOL, part.strip()))
                    .toArray();
            return new DerivedSymbolTable(
                    table, ColumnFinder.called(columns, usual).isEmpty() ? usual : chosen, parts, "");
        }
        return settings.get(ReadOption.NAME)
                .filter(name -> InstrumentNames.isPattern(name) && table.isArchive() && !columns.isEmpty())
                .filter(name -> ColumnFinder.lookUp(columns, settings, Role.SYMBOL) == NO_CELL)
                .<InputTable>map(name -> new DerivedSymbolTable(table, usual, new int[0], name))
                .orElse(table);
    }

    @Override
    public List<String> columns() {
        return columns;
    }

    @Override
    public int width() {
        return table.width();
    }

    @Override
    public UnaryOperator<Records> newCompleter() {
        UnaryOperator<Records> inner = table.newCompleter();
        View view = new View();
        return record -> view.of(inner.apply(record));
    }

    @Override
    public Records preview() throws IOException {
        return new View().over(table.preview());
    }

    /** A record with its symbol as a last cell, which {@link #cells} does not count. */
    private final class View extends RecordView {
        private final CopiedCells cells = new CopiedCells();
        private final MutableBytes symbol = new MutableBytes();
        private String member = "";

        @Override
        protected void onRecord(Records next) {
            if (next.fault() == null && next.cells() == width()) {
                makeSymbol(next);
                cells.copy(next, width());
                cells.add(symbol);
            }
        }

        private void makeSymbol(Records next) {
            if (parts.length > 0) {
                symbol.keep(0);
                for (int part : parts) {
                    if (next.start(part) < next.end(part)) {
                        (symbol.size() > 0 ? symbol.add(BETWEEN_PARTS) : symbol).add(next, part);
                    }
                }
            } else if (symbol.size() == 0 || !next.member().equals(member)) {
                member = next.member();
                // The lines at hand of a pipe do not know their member.
                symbol.keep(0)
                        .add(
                                member.isEmpty()
                                        ? InstrumentNames.fill(namePattern, input())
                                        : InstrumentNames.fill(namePattern, input(), member));
            }
        }

        @Override
        public byte[] bytes() {
            return cells.bytes();
        }

        @Override
        public int start(int cell) {
            return cells.start(cell);
        }

        @Override
        public int end(int cell) {
            return cells.end(cell);
        }

        @Override
        public boolean isEmptyText(int cell) {
            return cells.isEmptyText(cell);
        }
    }
}
