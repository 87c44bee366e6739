package io.millrace.connectors.internal.input;

import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.parse.TimeParser;
import io.millrace.connectors.internal.records.ByteRun;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.spelling.ReadOption;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Finds the column that orders rows of equal time. In a file with the newest first, some vendors reverse such rows with the rest and some
 * do not, and the times cannot tell. A number that has fallen whenever the time has, such as a trade's id, can.
 */
final class SequenceFinder {
    /** A column under an unknown name must follow the time this often to be believed. */
    private static final int LEAST_STEPS = 10;

    private SequenceFinder() {}

    /** The cell that {@code --sequence} names or that is found, or {@link Layout#NONE}. The input must have been surveyed. */
    static int find(Layout layout) throws IOException {
        if (layout.cell(Role.TIME) == Layout.NONE) {
            return Layout.NONE;
        }
        Optional<String> chosen = layout.settings().get(ReadOption.SEQUENCE);
        List<Integer> named = chosen.map(
                        name -> ColumnFinder.called(layout.table().columns(), name))
                .orElse(List.of());
        if (named.size() == 1) {
            return wholeNumbers(layout, named.get(0));
        }
        if (chosen.isPresent() && !layout.settings().isSecondary()) {
            throw layout.refusal("has no single column " + Excerpt.of(chosen.get()) + ", which --sequence names. "
                    + ColumnFinder.listing(layout.table()));
        }
        int found = layout.meaning().isNewestFirst() ? followingTime(layout) : Layout.NONE;
        if (found != Layout.NONE) {
            layout.note("the newest rows come first, and those with equal times count in the order of "
                    + Excerpt.of(layout.table().columns().get(found)) + ". --sequence chooses another column.");
        } else if (layout.meaning().hasTiesInDoubt()) {
            layout.note(
                    "the newest rows come first. Rows with equal times count in the order of their lines, which"
                            + " decides an open or a close among them. If those are newest first too, give --sequence COL or reverse the lines.");
        }
        return found;
    }

    /** The check that a live input, whose rows cannot wait to be sorted, has them in order. Those at hand must pass it. */
    static RowCheck requiringOrder(Layout layout, int cell) {
        RowJudge judge = layout.meaning().forSurvey(layout);
        RowCheck order = new SequenceSteps(layout, cell);
        new ColumnValues(layout.table(), layout.settings()).probe(record -> {
            String doubt = judge.leavesOut(record) ? null : order.doubt(record, layout.time(record));
            if (doubt != null && layout.meaning().mayRefuse(layout)) {
                throw layout.refusal(record, doubt);
            }
        });
        return new SequenceSteps(layout, cell);
    }

    private static int wholeNumbers(Layout layout, int cell) {
        RowJudge judge = layout.meaning().forSurvey(layout);
        new ColumnValues(layout.table(), layout.settings()).probe(record -> {
            if (!Cells.isNull(record, cell) && !Cells.isWhole(record, cell) && !judge.leavesOut(record)) {
                throw layout.refusal(
                        record,
                        Excerpt.of(record.cell(cell))
                                + " is no whole number, so its column cannot order rows. Name another with --sequence COL");
            }
        });
        return cell;
    }

    private static int followingTime(Layout layout) throws IOException {
        List<String> columns = layout.table().columns();
        List<Candidate> candidates = new ArrayList<>();
        layout.spareCells().stream()
                .filter(cell -> !VendorNames.hasColumn("sequence.never", columns.get(cell)))
                .forEach(cell -> candidates.add(new Candidate(layout, cell)));
        RowJudge judge = layout.meaning().forSurvey(layout);
        try (Records records = layout.table().preview()) {
            for (int i = 0;
                    i < Table.SAMPLE_RECORDS && !candidates.isEmpty() && Survey.next(records, layout.table());
                    i++) {
                long time = layout.fault(records) == null && !judge.leavesOut(records)
                        ? layout.time(records)
                        : TimeParser.UNREADABLE;
                if (time != TimeParser.UNREADABLE) {
                    candidates.removeIf(candidate -> !candidate.follows(records, time));
                }
            }
        }
        return candidates.stream()
                .filter(candidate -> candidate.steps >= (candidate.isNamed ? 1 : LEAST_STEPS))
                .min(Comparator.comparingLong((Candidate candidate) -> candidate.repeats)
                        .thenComparing(candidate -> !candidate.isNamed))
                .map(candidate -> candidate.cell)
                .orElse(Layout.NONE);
    }

    /** Compares two whole numbers of any length by their digits. */
    static int compare(ByteRun number, ByteRun other) {
        return number.size() == other.size()
                ? Arrays.compare(number.bytes(), 0, number.size(), other.bytes(), 0, other.size())
                : Integer.compare(number.size(), other.size());
    }

    /** Puts a cell's digits, without the zeros before them, in place of others. A cell that is no whole number has none. */
    static ByteRun read(Records record, int cell, ByteRun into) {
        int from = record.start(cell);
        int to = Cells.isWhole(record, cell) ? Cells.endOfDigits(record, cell) : from;
        while (from < to && record.bytes()[from] == '0') {
            from++;
        }
        return into.keep(0).add(record.bytes(), from, to);
    }

    /** A column that has followed the time so far. Each symbol may count by itself. */
    private static final class Candidate {
        final int cell;
        final boolean isNamed;
        private final SequenceSteps order;
        long steps;
        long repeats;

        Candidate(Layout layout, int cell) {
            this.cell = cell;
            isNamed = VendorNames.hasColumn("sequence", layout.table().columns().get(cell));
            order = new SequenceSteps(layout, cell);
        }

        boolean follows(Records record, long time) {
            if (!Cells.isWhole(record, cell)) {
                return isNamed && Cells.isNull(record, cell);
            }
            if (!order.step(record, time)) {
                return true;
            }
            steps += order.ofTime() == 0 ? 0 : 1;
            repeats += order.ofNumber() == 0 ? 1 : 0;
            return order.ofTime() == 0 || order.ofTime() == order.ofNumber();
        }
    }
}
