package io.millrace.internal.operator.rolling;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.rank.Numbering;
import io.millrace.internal.state.memory.Memory;
import java.util.List;

/**
 * The rank of a row among those of its key by event time, which rows of one time share.
 *
 * <pre>
 * head: | rows so far | the last one's time | its rank |
 * </pre>
 */
final class TimeRank extends StoredRollingState {
    private static final int TIME = Long.BYTES;
    private static final int RANK = 2 * Long.BYTES;

    private final Numbering numbering;

    TimeRank(Setup setup, RollingColumn.Rank rank, String name) {
        super(setup, List.of(name), 3 * Long.BYTES, List.of());
        numbering = rank.isDense() ? Numbering.DENSE_RANK : Numbering.RANK;
    }

    @Override
    void add(long head, Batch batch, int row, long time) {
        long index = Memory.getLong(head);
        boolean isPeer = index > 0 && Memory.getLong(head + TIME) == time;
        Memory.putLong(head, index + 1);
        Memory.putLong(head + TIME, time);
        Memory.putLong(head + RANK, numbering.of(index, Memory.getLong(head + RANK), isPeer));
    }

    @Override
    void write(long head, Batch results, int row) {
        results.column(columns[0]).set(row, Memory.getLong(head + RANK));
    }
}
