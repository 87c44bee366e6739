package io.millrace.connectors.internal.layout.checks;

import static io.millrace.connectors.internal.layout.names.UsualNames.UNUSUAL;
import static io.millrace.connectors.internal.records.Records.NO_CELL;

import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.layout.RowCheck;
import io.millrace.connectors.internal.layout.names.ArrayPaths;
import io.millrace.connectors.internal.layout.names.UsualNames;
import io.millrace.connectors.internal.layout.names.VendorNames;
import io.millrace.connectors.internal.records.CellValues;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.records.MutableBytes;
import io.millrace.connectors.internal.records.PerValueCache;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Checks columns such as an expiry, a strike or a share class. If one has two values under one symbol, there are two
 * instruments.
 */
final class InstrumentPartCheck implements RowCheck {
    private static final long DAY_NANOS = Duration.ofDays(1).toNanos();

    private final List<String> columns;
    private final int symbolCell;
    private final int[] cells;
    private final boolean[] emptyCounts;
    private final boolean[] mayChange;
    private final PerValueCache<Parts> bySymbol;

    /** The values that a symbol has had on one day. An id may change overnight, as the contract of a continuous future does. */
    private final class Parts {
        final @Nullable MutableBytes[] values = new MutableBytes[cells.length];
        long day;
    }

    private InstrumentPartCheck(Layout layout, int[] cells) {
        this.cells = cells;
        columns = layout.columns();
        symbolCell = layout.cell(Role.SYMBOL);
        emptyCounts = new boolean[cells.length];
        mayChange = new boolean[cells.length];
        for (int i = 0; i < cells.length; i++) {
            emptyCounts[i] = VendorNames.hasColumn("instrument.suffix", columns.get(cells[i]));
            mayChange[i] = VendorNames.hasColumn("instrument.part", columns.get(cells[i]));
        }
        bySymbol = new PerValueCache<>(symbolCell, symbol -> new Parts());
    }

    static Optional<RowCheck> of(Layout layout) {
        List<String> columns = layout.columns();
        boolean hasSymbol = layout.has(Role.SYMBOL);
        boolean hasStrike = VendorNames.hasAnyColumn("instrument.strike", columns);
        int[] cells = layout.spareCells().stream()
                .filter(cell -> isPart(columns.get(cell), hasSymbol, hasStrike))
                .mapToInt(cell -> cell)
                .toArray();
        return cells.length == 0 ? Optional.empty() : Optional.of(new InstrumentPartCheck(layout, cells));
    }

    private static boolean isPart(String column, boolean hasSymbol, boolean hasStrike) {
        return !ArrayPaths.isInElement(column)
                && (VendorNames.hasColumn("instrument.suffix", column)
                        || VendorNames.hasColumn("instrument.part", column)
                        || (hasStrike && VendorNames.hasColumn("instrument.right", column))
                        || (!hasSymbol && isWholeName(column)));
    }

    private static boolean isWholeName(String column) {
        return (UsualNames.isBeside(column) && UsualNames.rank(Role.SYMBOL, column) != UNUSUAL)
                || VendorNames.hasColumn("instrument.channel", column)
                || (VendorNames.hasColumn("instrument.whole", column)
                        && !VendorNames.hasColumn("instrument.never", column));
    }

    @Override
    public @Nullable Message doubt(Records record, long time) {
        Parts parts = bySymbol.of(record);
        long day = Math.floorDiv(time, DAY_NANOS);
        boolean isNewDay = day > parts.day;
        parts.day = Math.max(parts.day, day);
        for (int i = 0; i < cells.length; i++) {
            MutableBytes value = parts.values[i];
            if (!emptyCounts[i] && CellValues.isEmpty(record, cells[i])) {
                continue;
            }
            if (value == null) {
                parts.values[i] = new MutableBytes().add(record, cells[i]);
            } else if (isNewDay && mayChange[i]) {
                value.keep(0).add(record, cells[i]);
            } else if (!value.matches(record, cells[i])) {
                return twoInstruments(columns, symbolCell, record, cells[i], value.toString(), Arrays.stream(cells));
            }
        }
        return null;
    }

    static Message twoInstruments(
            List<String> columns, int symbolCell, Records record, int cell, String earlier, IntStream parts) {
        return Message.of(
                "{} is {} and in other rows {}{}, so there may be several instruments. {}",
                Excerpt.of(UsualNames.withoutMark(columns.get(cell))),
                Excerpt.of(record.cell(cell)),
                symbolCell == NO_CELL ? "" : "of " + Excerpt.of(record.cell(symbolCell)) + " ",
                Excerpt.of(earlier),
                advice(columns, symbolCell, parts));
    }

    /** Advises the option that adds these cells to the symbol, and the one that says that there is only one instrument. */
    static Message advice(List<String> columns, int symbolCell, IntStream parts) {
        String all = IntStream.concat(IntStream.of(symbolCell), parts)
                .filter(part -> part != NO_CELL)
                .mapToObj(part -> UsualNames.withoutMark(columns.get(part)))
                .collect(Collectors.joining(","));
        return Message.of(
                "Give {} to tell them apart, or {} if they are one",
                ReadOption.SYMBOL.to(Excerpt.asArgument(all)),
                symbolCell != NO_CELL
                        ? ReadOption.SYMBOL.to(Excerpt.asArgument(UsualNames.withoutMark(columns.get(symbolCell))))
                        : ReadOption.NAME.to("SYMBOL"));
    }
}
