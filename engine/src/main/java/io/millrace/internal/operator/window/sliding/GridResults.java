package io.millrace.internal.operator.window.sliding;

import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.operator.OperatorOutput;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.window.base.ResultWriter;
import io.millrace.internal.state.table.SlotTable;

/** Emits the results of one window of a {@link SliceGrid}. */
final class GridResults {
    private final GridKeys keys;
    private final SliceStacks stacks;
    private final ResultWriter results;
    private final OperatorOutput out;

    // By position in the batch of results.
    private final long[] states;
    private final long[] names;

    GridResults(OperatorContext context, GridKeys keys, SliceStacks stacks, ResultWriter results) {
        this.keys = keys;
        this.stacks = stacks;
        this.results = results;
        out = context.out();
        states = new long[context.capacity()];
        names = new long[states.length];
    }

    /** Emits a window for the first n of some cells, whose stacks have been slid to it. */
    void emit(int[] cells, int count, long start, long end) {
        for (int next = 0; next < count; ) {
            int first = out.reserve();
            int last = Math.min(states.length, first + Math.min(count - next, stacks.keysAtATime));
            boolean hasTextIds = gather(cells, next - first, first, last, end);
            results.begin(first, last, start, end);
            writeKeys(hasTextIds, cells, next - first, first, last);
            results.completeAll(states, first, last);
            next += last - first;
        }
    }

    /**
     * Notes the origins, states and text ids of a range of positions, whose cells lie at a distance from them in an array. It
     * returns whether all those ids are known.
     */
    private boolean gather(int[] cells, int shift, int from, int to, long end) {
        int unknown = 0;
        long[] origins = out.batch().timeline().origins();
        for (int row = from; row < to; row++) {
            int cell = cells[row + shift];
            long head = keys.heads[cell];
            long front = keys.fronts[cell];
            keys.mergedUntil[cell] = end;
            origins[row] = keys.origins[cell];
            names[row] = keys.textIds[cell];
            unknown |= keys.textIds[cell] - 1;
            states[row] =
                    front == SlotTable.NONE ? head : keys.hasBack[cell] ? stacks.join(front, head, row - from) : front;
        }
        return unknown >= 0;
    }

    private void writeKeys(boolean hasTextIds, int[] cells, int shift, int from, int to) {
        TextDictionary dictionary = keys.dictionary();
        if (dictionary != null && hasTextIds) {
            results.keyColumn(0).setTexts(dictionary, names, from, to);
            return;
        }
        for (int row = from; row < to; row++) {
            names[row] = stacks.table.key(keys.heads[cells[row + shift]]);
        }
        results.writeKeys(names, from, to);
    }
}
