package io.millrace.connectors.internal.layout;

import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.records.RecordView;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.table.ForwardingTable;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.connectors.internal.table.ReadSettings;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.connectors.spelling.ZeroSide;
import java.io.IOException;
import java.util.function.UnaryOperator;

/** Shows a bid or an ask of 0 as an empty cell, for {@link ZeroSide#EMPTY}. */
public final class ZeroSideTable extends ForwardingTable {
    private final int bid;
    private final int ask;

    private ZeroSideTable(InputTable table, ReadSettings settings) {
        super(table);
        bid = ColumnFinder.lookUp(table.columns(), settings, Role.BID);
        ask = ColumnFinder.lookUp(table.columns(), settings, Role.ASK);
    }

    /** The table with such cells if the settings call for them, and otherwise as it is. */
    public static InputTable of(InputTable table, ReadSettings settings) {
        return settings.is(ReadOption.ZERO_SIDE, ZeroSide.EMPTY) ? new ZeroSideTable(table, settings) : table;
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

    /** Whether all the digits before any exponent are zeros, as in {@code 0}, {@code -0,00} and {@code 0E-8}. */
    private static boolean isZero(byte[] bytes, int from, int to) {
        boolean hasZero = false;
        for (int at = from; at < to && !(hasZero && (bytes[at] == 'e' || bytes[at] == 'E')); at++) {
            if (bytes[at] >= '1' && bytes[at] <= '9') {
                return false;
            }
            hasZero |= bytes[at] == '0';
        }
        return hasZero;
    }

    private final class View extends RecordView {
        @Override
        public int end(int cell) {
            int end = super.end(cell);
            return (cell == bid || cell == ask) && isZero(bytes(), start(cell), end) ? start(cell) : end;
        }
    }
}
