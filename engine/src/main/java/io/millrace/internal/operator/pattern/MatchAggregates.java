package io.millrace.internal.operator.pattern;

import io.millrace.internal.aggregate.AggregateSet;
import io.millrace.internal.aggregate.fold.Accumulator;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.BatchRow;
import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.Memory;
import io.millrace.row.Row;
import io.millrace.row.Schema;

/** Keeps and reads the aggregates in partial matches. One thread uses it. */
final class MatchAggregates {
    private final Running[] all;
    private final RowCodec codec;
    /** The row on offer, which is loaded when an aggregate first needs it. */
    private final Batch offered;

    private long unloadedRow;

    private record Running(
            String name,
            long steps,
            int offset,
            int bytes,
            Accumulator accumulator,
            long trial,
            Batch result,
            BatchRow view) {
        boolean counts(int step) {
            return (steps & (1L << step)) != 0;
        }
    }

    MatchAggregates(OperatorContext context, PatternOperation pattern, Blobs blobs) {
        RowLayout input = pattern.input().node().layout();
        codec = new RowCodec(input);
        offered = single(input.schema());
        all = new Running[pattern.aggregates.size()];
        int offset = pattern.partials.aggregatesOffset;
        for (int i = 0; i < all.length; i++) {
            AggregateSet set = pattern.aggregates.get(i);
            Schema result = StepAggregate.resultOf(set);
            all[i] = new Running(
                    set.names().get(0),
                    pattern.rules.aggregates().get(i).steps(),
                    offset,
                    set.stateBytes(),
                    set.instantiate(result, blobs, context::scratch),
                    context.scratch(set.stateBytes()),
                    single(result),
                    new BatchRow(new RowLayout(result)));
            offset += set.stateBytes();
        }
    }

    private static Batch single(Schema schema) {
        Batch batch = new Batch(schema, 1, new Timeline(1));
        batch.selectFirst(1);
        return batch;
    }

    /** Turns to the row that the partial matches are offered next. */
    void offer(long row, long time) {
        unloadedRow = row;
        offered.timeline().times()[0] = time;
    }

    /** Adds the row on offer, which a step has taken. */
    void take(long partial, int step) {
        for (Running each : all) {
            if (each.counts(step)) {
                add(each, partial + each.offset);
            }
        }
    }

    private void add(Running aggregate, long state) {
        if (unloadedRow != 0) {
            offered.clearColumns();
            codec.load(unloadedRow, offered, 0);
            unloadedRow = 0;
            for (Running each : all) {
                each.accumulator.prepare(offered);
            }
        }
        aggregate.accumulator.add(state, offered, 0);
    }

    /** An aggregate's result, as it would be if a step took the row on offer. For the step -1 it is as it stands. */
    Row read(String name, long partial, int step) {
        Running aggregate = named(name);
        long state = partial + aggregate.offset;
        if (step >= 0 && aggregate.counts(step)) {
            Memory.copyWords(state, aggregate.trial, aggregate.bytes);
            state = aggregate.trial;
            add(aggregate, state);
        }
        aggregate.result.loadedColumn(0).clear();
        aggregate.accumulator.write(state, aggregate.result, 0);
        return aggregate.view.wrap(aggregate.result, 0);
    }

    private Running named(String name) {
        for (Running each : all) {
            if (each.name.equals(name)) {
                return each;
            }
        }
        throw new IllegalArgumentException("The pattern has no aggregate '" + name + "'. Add it with aggregate().");
    }
}
