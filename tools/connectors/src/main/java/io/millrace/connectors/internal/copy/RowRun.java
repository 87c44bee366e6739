package io.millrace.connectors.internal.copy;

import io.millrace.connectors.internal.layout.checks.RowValidator;
import io.millrace.connectors.internal.records.CellBlock;
import io.millrace.connectors.internal.records.Records;

/** The rows that some neighbouring records of a block give, once the condition and the checks have seen them in order. It is reused. */
public final class RowRun {
    private final RowCopier copier;
    private final RowValidator validator;

    private int first;
    private int rows;
    private long greatestTime;

    RowRun(RowCopier copier, RowValidator validator) {

        this.copier = copier;
        this.validator = validator;
    }

    /**
     * Takes records up to the first that must be read alone, and moves their rows together.
     *
     * @return how many records it has taken, with those that give no row
     * @throws LayoutException as {@link RowCopier#copy} does
     */
    public int take(CellBlock cells, RowBlock block, int from, int most) {
        int to = from + Math.min(most, cells.count() - from);
        boolean takesRows = copier.hasTaken();
        boolean judges = validator.looksAtRows();
        int record = from;
        while (takesRows && !judges && record < to && block.outcomes[record] == RowBlock.ROW) {
            record++;
        }
        int end = record;
        for (; record < to; record++) {
            byte outcome = block.outcomes[record];
            if (outcome == RowBlock.OUTSIDE) {
                copier.noteOutside(block.times[record]);
                continue;
            }
            if (outcome == RowBlock.ODD || !takesRows) {
                break;
            }
            if (judges) {
                Records view = cells.record(record);
                if (validator.drops(view)) {
                    copier.countPassedOver();
                    continue;
                }
                if (validator.fault() != null) {
                    break;
                }
                copier.requireNoDoubt(view, block.times[record]);
            }
            if (end < record) {
                block.move(record, end);
            }
            end++;
        }
        first = from;
        rows = end - from;
        long greatest = Long.MIN_VALUE;
        for (int row = from; row < end; row++) {
            greatest = Math.max(greatest, block.times[row]);
        }
        greatestTime = greatest;
        return record - from;
    }

    /** The index in the block of its first row. */
    public int first() {
        return first;
    }

    public int rows() {
        return rows;
    }

    public long greatestTime() {
        return greatestTime;
    }
}
