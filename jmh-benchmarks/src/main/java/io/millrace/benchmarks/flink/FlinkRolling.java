package io.millrace.benchmarks.flink;

import static java.util.Objects.requireNonNull;

import io.millrace.benchmarks.rig.Checksum;
import io.millrace.benchmarks.rig.RollingAverages;
import java.io.IOException;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.TimerService;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * Each trade with its rolling averages, for which the DataStream API has no operator. A key has one {@link
 * RollingAverages}. While it has waiting trades it also has one timer, for the next watermark: that delays no result, and
 * costs less than a timer for each trade.
 */
public final class FlinkRolling implements FlinkQuery {
    @Override
    public DataStream<Void> apply(DataStream<Trade> trades, Layout layout) {
        return layout.byKey(trades).process(new Averaging());
    }

    private static final class Averaging extends KeyedProcessFunction<Integer, Trade, Void> {
        private static final long serialVersionUID = 1;

        private final Checksum checksum = new Checksum();
        private transient @Nullable ValueState<RollingAverages> state;

        @Override
        public void open(OpenContext context) {
            state = getRuntimeContext()
                    .getState(new ValueStateDescriptor<>("averages", Types.POJO(RollingAverages.class)));
        }

        @Override
        public void processElement(Trade trade, Context context, Collector<Void> out) throws IOException {
            RollingAverages averages = averages();
            if (!averages.hasWaitingTrades()) {
                awaitNextWatermark(context.timerService());
            }
            averages.add(trade.timeNanos, trade.price, trade.size);
        }

        @Override
        public void onTimer(long time, OnTimerContext context, Collector<Void> out) throws IOException {
            RollingAverages averages = averages();
            averages.release(context.timerService().currentWatermark(), context.getCurrentKey(), checksum);
            if (averages.hasWaitingTrades()) {
                awaitNextWatermark(context.timerService());
            }
        }

        @Override
        public void close() {
            getRuntimeContext().getLongCounter(CHECKSUM).add(checksum.value());
        }

        private static void awaitNextWatermark(TimerService timers) {
            timers.registerEventTimeTimer(timers.currentWatermark() + 1);
        }

        private RollingAverages averages() throws IOException {
            RollingAverages averages = requireNonNull(state).value();
            if (averages == null) {
                averages = new RollingAverages();
                state.update(averages);
            }
            return averages;
        }
    }
}
