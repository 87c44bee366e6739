package io.millrace.connectors.internal.layout;

import static io.millrace.connectors.internal.layout.names.UsualNames.UNUSUAL;

import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.names.UsualNames;
import io.millrace.connectors.internal.layout.names.VendorLetters;
import io.millrace.connectors.internal.layout.names.VendorNames;
import io.millrace.connectors.internal.table.ReadSettings;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.connectors.spelling.SizeMeaning;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The columns of one input that could have a role by their names, from the likeliest on. */
final class RankedColumns {
    private static final int TOTAL = -2;
    private static final int MAY_BE_TOTAL = -1;

    private final int[] ranks;

    RankedColumns(List<String> columns, ReadSettings settings, Role role) {
        Optional<VendorLetters> vendor = VendorLetters.of(columns);
        ranks = columns.stream()
                .mapToInt(column -> adjusted(
                        vendor.map(known -> known.rank(role, column)).orElseGet(() -> UsualNames.rank(role, column)),
                        column,
                        settings,
                        role))
                .toArray();
    }

    private static int adjusted(int rank, String column, ReadSettings settings, Role role) {
        if (role == Role.SYMBOL && UsualNames.isBeside(column)) {
            return settings.has(ReadOption.ROWS) && !settings.has(ReadOption.NAME) ? rank : UNUSUAL;
        }
        if (role == Role.SIZE && settings.is(ReadOption.SIZE_IS, SizeMeaning.RUNNING) && !UsualNames.isBeside(column)) {
            boolean doubtful = rank != UNUSUAL && VendorNames.hasColumn("size.doubtful", column);
            return VendorNames.hasColumn("size.total", column) ? TOTAL : doubtful ? MAY_BE_TOTAL : rank;
        }
        return role == Role.SIZE && settings.is(ReadOption.SIZE_IS, SizeMeaning.NONE) ? UNUSUAL : rank;
    }

    List<Integer> all() {
        return IntStream.range(0, ranks.length)
                .filter(cell -> ranks[cell] != UNUSUAL)
                .boxed()
                .sorted(Comparator.comparingInt(cell -> ranks[cell]))
                .toList();
    }

    /** Those of some cells, which are in the order of {@link #all}, that rank as the first does. */
    List<Integer> bestOf(List<Integer> cells) {
        return cells.stream().filter(cell -> ranks[cell] == ranks[cells.get(0)]).toList();
    }
}
