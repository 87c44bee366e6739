package io.millrace.connectors.internal.layout;

import static io.millrace.connectors.internal.layout.names.UsualNames.UNUSUAL;
import static io.millrace.connectors.internal.parse.TimeParser.UNREADABLE;
import static io.millrace.connectors.internal.records.Records.NO_CELL;

import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.names.UsualNames;
import io.millrace.connectors.internal.layout.names.VendorNames;
import io.millrace.connectors.internal.parse.TimeParser;
import io.millrace.connectors.internal.records.CellValues;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.connectors.internal.table.ReadSettings;
import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Looks at the first values of columns, to choose among them where their names do not settle it. */
public final class ColumnProbe {
    private static final int PROBED_RECORDS = 200;

    private final InputTable table;
    private final ReadSettings settings;

    public ColumnProbe(InputTable table, ReadSettings settings) {
        this.table = table;
        this.settings = settings;
    }

    /** Shows an action the first records that have the right cells. */
    public void probe(Consumer<Records> action) {
        probe(PROBED_RECORDS, action);
    }

    public void probe(int most, Consumer<Records> action) {
        try (Records records = table.preview()) {
            for (int i = 0; i < most && table.advance(records); i++) {
                if (records.fault() == null && records.cells() == table.width()) {
                    action.accept(records);
                }
            }
        } catch (IOException e) {
            // The profiler meets the same fault, and reports it.
        }
    }

    /** Whether a test passes for most of a column's values, and there are some. */
    private boolean holdsMostly(int cell, Predicate<Records> test) {
        int[] lead = {0};
        probe(record -> lead[0] += record.start(cell) == record.end(cell) ? 0 : test.test(record) ? 1 : -1);
        return lead[0] > 0;
    }

    boolean hasValues(int cell) {
        return holdsMostly(cell, record -> true);
    }

    private static boolean isTime(Records record, int cell, TimeParser times) {
        times.forgetDate();
        return CellValues.time(record, cell, times) != UNREADABLE
                || times.dateReadings().exist();
    }

    /** Whether a column holds both a day and a time of day. Ids may look like epoch numbers, so those need a fitting name. */
    boolean holdsTimestamps(int cell) {
        String name = table.columns().get(cell);
        boolean clock = UsualNames.rank(Role.TIME, name) != UNUSUAL || VendorNames.hasColumn("time.like", name);
        TimeParser times = new TimeParser(null, null, settings.zone());
        return holdsMostly(
                cell,
                record -> isTime(record, cell, times)
                        && (record.cell(cell).contains(":") || (clock && CellValues.epochUnit(record, cell) != null)));
    }

    /** Whether a column holds times that lack their day. */
    boolean holdsTimesOfDay(int cell) {
        TimeParser alone = new TimeParser(null, null, settings.zone());
        TimeParser onDay = new TimeParser(null, LocalDate.EPOCH, settings.zone());
        return holdsMostly(
                cell,
                record ->
                        record.cell(cell).contains(":") && !isTime(record, cell, alone) && isTime(record, cell, onDay));
    }

    /** The most precise of some columns for a role if they all agree, and otherwise {@link Records#NO_CELL}. */
    int bestOfAgreeing(Role role, List<Integer> cells) {
        int best = cells.get(0);
        for (int other : cells.subList(1, cells.size())) {
            AgreementCheck agreement = new AgreementCheck(role, best, other, table.columns(), settings);
            boolean[] agreed = {hasValues(other)};
            probe(record -> agreed[0] &= agreement.holdsFor(record));
            if (!agreed[0]) {
                return NO_CELL;
            }
            best = agreement.isOtherFiner() ? other : best;
        }
        return best;
    }
}
