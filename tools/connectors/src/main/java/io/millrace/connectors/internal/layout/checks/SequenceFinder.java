package io.millrace.connectors.internal.layout.checks;

import static io.millrace.connectors.internal.parse.TimeParser.UNREADABLE;
import static io.millrace.connectors.internal.records.Records.NO_CELL;

import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.ColumnFinder;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.layout.RowCheck;
import io.millrace.connectors.internal.layout.names.VendorNames;
import io.millrace.connectors.internal.records.CellValues;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.records.MutableBytes;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Finds the column that orders rows of equal time. In a file with the newest rows first, some vendors reverse such rows too
 * and some do not. A number that falls whenever the time does, such as a trade id, tells which.
 */
public final class SequenceFinder {
    /** A column under an unknown name must follow the time this often to be believed. */
    private static final int LEAST_STEPS = 10;

    private SequenceFinder() {}

    /**
     * The cell that {@link ReadOption#SEQUENCE} names or that is found, or {@link Records#NO_CELL}. The input must have been
     * profiled.
     */
    public static int find(RowRules rules) {
        Layout layout = rules.layout();
        if (!layout.has(Role.TIME)) {
            return NO_CELL;
        }
        Optional<String> chosen = layout.settings().get(ReadOption.SEQUENCE);
        List<Integer> named =
                chosen.map(name -> ColumnFinder.called(layout.columns(), name)).orElse(List.of());
        if (named.size() == 1) {
            return wholeNumbers(rules, named.get(0));
        }
        if (chosen.isPresent() && !layout.settings().isSecondary()) {
            throw layout.refusal(
                    "has no single column {}, which {} names. {}",
                    Excerpt.of(chosen.get()),
                    ReadOption.SEQUENCE,
                    ColumnFinder.listing(layout.table()));
        }
        int found = rules.isNewestFirst ? followingTime(rules) : NO_CELL;
        if (found != NO_CELL) {
            layout.note(
                    "the newest rows come first, and those with equal times count in the order of {}. {} chooses another column.",
                    Excerpt.of(layout.columns().get(found)),
                    ReadOption.SEQUENCE);
        } else if (rules.hasTiesInDoubt) {
            layout.note(
                    "the newest rows come first. Rows with equal times count in the order of their lines, which decides an open or a close among them. If "
                            + "those are newest first too, give {} or reverse the lines.",
                    ReadOption.SEQUENCE.to("COL"));
        }
        return found;
    }

    /** A live input cannot be sorted, so this makes a check that its rows are in order. The rows at hand must pass it. */
    public static RowCheck requiringOrder(RowRules rules, int cell) {
        Layout layout = rules.layout();
        RowValidator validator = rules.forSample();
        RowCheck order = new SequenceOrderCheck(layout, cell);
        layout.probe(record -> {
            Message doubt = validator.leavesOut(record) ? null : order.doubt(record, layout.time(record));
            if (doubt != null && rules.mayRefuse()) {
                throw layout.refusal(record, doubt);
            }
        });
        return new SequenceOrderCheck(layout, cell);
    }

    private static int wholeNumbers(RowRules rules, int cell) {
        Layout layout = rules.layout();
        RowValidator validator = rules.forSample();
        layout.probe(record -> {
            if (!CellValues.isNull(record, cell) && !CellValues.isWhole(record, cell) && !validator.leavesOut(record)) {
                throw layout.refusal(
                        record,
                        Message.of(
                                "{} is no whole number, so its column cannot order rows. Name another with {}",
                                Excerpt.of(record.cell(cell)),
                                ReadOption.SEQUENCE.to("COL")));
            }
        });
        return cell;
    }

    private static int followingTime(RowRules rules) {
        Layout layout = rules.layout();
        List<SequenceOrderCheck> candidates = layout.spareCells().stream()
                .filter(cell -> !VendorNames.hasColumn(
                        "sequence.never", layout.columns().get(cell)))
                .map(cell -> new SequenceOrderCheck(layout, cell))
                .collect(Collectors.toCollection(ArrayList::new));
        RowValidator validator = rules.forSample();
        if (!candidates.isEmpty()) {
            layout.table().sample(InputTable.SAMPLE_RECORDS, record -> {
                boolean counts = layout.fault(record) == null && !validator.leavesOut(record);
                long time = counts ? layout.time(record) : UNREADABLE;
                candidates.removeIf(candidate -> time != UNREADABLE && !candidate.follows(record, time));
                return !candidates.isEmpty();
            });
        }
        return candidates.stream()
                .filter(candidate -> candidate.steps >= (candidate.isNamed ? 1 : LEAST_STEPS))
                .min(Comparator.comparingLong((SequenceOrderCheck candidate) -> candidate.repeats)
                        .thenComparing(candidate -> !candidate.isNamed))
                .map(candidate -> candidate.cell)
                .orElse(NO_CELL);
    }

    /** Compares two whole numbers of any length by their digits. */
    static int compare(MutableBytes number, MutableBytes other) {
        return number.size() == other.size()
                ? Arrays.compare(number.bytes(), 0, number.size(), other.bytes(), 0, other.size())
                : Integer.compare(number.size(), other.size());
    }

    /** Puts a cell's digits, without the zeros before them, in place of others. A cell that is no whole number has none. */
    static MutableBytes read(Records record, int cell, MutableBytes into) {
        int from = record.start(cell);
        int to = CellValues.isWhole(record, cell) ? CellValues.endOfDigits(record, cell) : from;
        while (from < to && record.bytes()[from] == '0') {
            from++;
        }
        return into.keep(0).add(record.bytes(), from, to);
    }
}
