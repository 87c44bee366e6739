package io.millrace.internal.state.snapshot;

import io.millrace.internal.state.table.SlotShape;
import java.util.BitSet;

/**
 * The records of one table in one snapshot file. Its sets are never changed.
 *
 * @param groups the key groups that it speaks for
 * @param wholeGroups those of them of which it holds every slot; of the others it holds only what changed
 * @param offset where its records start in the file
 * @param bytes the length of its records
 * @param liveBytes the length that they would have if it were whole
 */
record Section(
        String table, SlotShape shape, BitSet groups, BitSet wholeGroups, long offset, long bytes, long liveBytes) {}
