package io.millrace.internal.operator.process;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.BatchRow;
import io.millrace.internal.operator.Counter;
import io.millrace.internal.operator.LateOutput;
import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.ResultOrder;
import io.millrace.internal.operator.ScalarState;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.operator.WatermarkCoalescer;
import io.millrace.internal.operator.WatermarkCoalescer.Channel;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.KeyFormat;
import io.millrace.internal.operator.keyed.KeyedPort;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.OrderBuffer;
import io.millrace.internal.plan.KeyedInput;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.row.RowView;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Kind;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Calls a function with the rows of two inputs. Its watermark is the lesser of theirs, leaving out one that is idle.
 *
 * <p>In time order, a row waits until the watermark has passed it, so that all rows of its time have come. The timers of a time then go first, the right's
 * rows next, and the left's last. A row is late against its own input's watermark. So neither order nor lateness depends on how the inputs interleave, unless
 * one was idle.
 */
final class TwoInputProcess {
    /** Added to the origins of right rows where results are merged. That puts them after timers, and before left rows. */
    private static final long RIGHT_FIRST = Long.MIN_VALUE / 2;

    private final OperatorContext context;
    private final ResultOrder order;
    private final WatermarkCoalescer least = new WatermarkCoalescer(this::follow);
    private final Input left;
    private final Input right;
    private final FunctionRunner runner;
    private final boolean inTimeOrder;
    private long combined = Nanos.BEGINNING;

    TwoInputProcess(OperatorContext context, ProcessOperation operation, KeyedInput rightInput) {
        this.context = context;
        order = context.order();
        inTimeOrder = operation.inTimeOrder();
        RowLayout layout = operation.input().node().layout();
        List<Integer> widths =
                operation.key().stream().map(name -> layout.field(name).bytes()).toList();
        Stage stage = context.stage();
        Counter late = stage.counter(context.node(), Counter.Measure.LATE);
        left = new Input(operation.input(), widths, false, late);
        right = new Input(rightInput, widths, true, late);
        runner = new FunctionRunner(context, operation, left.extractor());
        context.onClock(clockNanos -> runner.followClock(combined));
        stage.remember(context.node(), new ScalarState(this::save, this::restore));
        stage.showWatermark(context.node(), () -> combined);
        stage.answer(context.node(), (keyRow, findings) -> {
            left.extractor().turnToKey(keyRow);
            runner.inspect(left.extractor().key(), findings);
        });
    }

    List<OperatorInput> inputs() {
        return List.of(left, right);
    }

    private void follow(long given) {
        boolean isIdle = given == Nanos.IDLE;
        long greatest = Math.max(left.greatest(), right.greatest());
        long previous = combined;
        // While no input moves, the rows that wait have nothing to wait for.
        combined = Math.max(previous, isIdle && inTimeOrder ? greatest : given);
        left.carry();
        right.carry();
        order.nextStep();
        runner.setWatermarks(previous, combined);
        if (inTimeOrder) {
            long latest = isIdle || combined == Nanos.END ? combined : Nanos.minus(combined, 1);
            left.release(latest);
            right.release(latest);
        }
        runner.fireEventTimers(combined, inTimeOrder ? greatest : Nanos.BEGINNING);
        runner.settle();
        if (!isIdle || combined > previous) {
            context.passOn(combined);
        }
        if (isIdle) {
            context.passOn(Nanos.IDLE);
        }
    }

    private long[] save() {
        return least.save(LongStream.of(
                        combined, left.channel.watermark, left.greatest(), right.channel.watermark, right.greatest()))
                .build()
                .toArray();
    }

    private void restore(long[] saved) {
        combined = saved[1];
        left.restore(saved[2], saved[3]);
        right.restore(saved[4], saved[5]);
        least.restore(saved, 5);
    }

    /** One of the two inputs. Its {@code watermark} is the greater of its own and the combined one. */
    private final class Input extends KeyedPort {
        private final Channel channel = least.add(Nanos.BEGINNING);
        private final OrderBuffer.Reader released = this::take;
        private final boolean isRight;
        private final BatchRow arrived;
        private final RowView stored;

        // Both are null in arrival order.
        private final @Nullable OrderBuffer waiting;
        private final @Nullable LateOutput late;

        Input(KeyedInput input, List<Integer> keyWidths, boolean isRight, Counter lateRows) {
            super(
                    TwoInputProcess.this.context,
                    new KeyExtractor(
                            TwoInputProcess.this.context,
                            new KeyFormat(input.node().layout(), input.key(), keyWidths)));
            this.isRight = isRight;
            arrived = new BatchRow(input.node().layout());
            stored = new RowView(input.node().layout());
            tracksGreatestTime = inTimeOrder;
            String lateSide = isRight ? ProcessOperation.LATE_RIGHT : Plan.Output.LATE.name();
            waiting = inTimeOrder
                    ? new OrderBuffer(context, isRight ? "waiting right rows" : "waiting rows", extractor.format())
                    : null;
            late = inTimeOrder ? context.lateOutput(input.node(), lateSide, "late", lateRows) : null;
        }

        KeyExtractor extractor() {
            return extractor;
        }

        long greatest() {
            return greatestTime;
        }

        void carry() {
            watermark = Math.max(channel.watermark, combined);
        }

        void restore(long ownWatermark, long greatest) {
            channel.watermark = ownWatermark;
            greatestTime = greatest;
            carry();
        }

        private OrderBuffer waiting() {
            return Objects.requireNonNull(waiting);
        }

        @Override
        protected long runLimit() {
            return inTimeOrder ? Nanos.END : NO_RUNS;
        }

        @Override
        protected int mostRunRows() {
            return waiting().intake().mostRunRows();
        }

        @Override
        protected int stripRows() {
            return context.capacity();
        }

        @Override
        protected void addRun(Batch batch, int from, int to) {
            waiting().intake().add(batch, extractor, from, to);
        }

        @Override
        protected void add(Batch batch, int row, long time) {
            if (late == null) {
                runner.setWatermarks(combined, combined);
                try {
                    runner.row(extractor, order.origin(), arrived.wrap(batch, row), isRight);
                } finally {
                    arrived.release();
                }
            } else if (time < watermark) {
                late.setAside(batch, row);
            } else {
                waiting().intake().add(batch, extractor, row);
            }
        }

        @Override
        protected void watermark(long given) {
            if (given == Nanos.IDLE) {
                least.markIdle(channel);
            } else {
                least.raise(channel, given);
                carry();
            }
        }

        void release(long latest) {
            waiting().release(latest, released);
        }

        /** A left row is taken after the right rows up to its time. */
        private void take(long row, long time) {
            long origin = order.origin();
            if (!isRight) {
                right.release(time);
            }
            runner.fireEventTimers(time, Math.max(left.greatest(), right.greatest()));
            order.firing(time, isRight ? RIGHT_FIRST + origin : origin);
            try {
                runner.row(waiting().extractor(), origin, stored.wrap(row, time, Kind.RESULT), isRight);
            } finally {
                stored.release();
            }
        }
    }
}
