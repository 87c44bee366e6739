package io.millrace.benchmarks.jet;

import static java.util.Objects.requireNonNull;

import com.hazelcast.jet.core.AbstractProcessor;
import com.hazelcast.jet.core.Watermark;
import io.millrace.benchmarks.rig.Checksum;
import io.millrace.benchmarks.rig.RollingAverages;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Each trade with its rolling averages, for which Jet has no processor that keeps the order of event time. A key has one
 * {@link RollingAverages}, and a watermark visits only the keys with a waiting trade.
 */
public final class JetRolling implements JetQuery {
    @Override
    public void addTo(Graph graph) {
        graph.byKey(Averaging::new);
    }

    private static final class Averaging extends AbstractProcessor {
        private final Checksum checksum = new Checksum();
        private final Map<Integer, Keyed> byKey = new HashMap<>();
        private final List<Keyed> waiting = new ArrayList<>();
        private @Nullable LongAdder total;

        private record Keyed(int key, RollingAverages averages) {}

        @Override
        protected void init(Context context) {
            total = Harness.of(context).checksum();
        }

        @Override
        protected boolean tryProcess(int ordinal, Object item) {
            Trade trade = (Trade) item;
            Keyed keyed = byKey.computeIfAbsent(trade.key(), key -> new Keyed(key, new RollingAverages()));
            if (!keyed.averages().hasWaitingTrades()) {
                waiting.add(keyed);
            }
            keyed.averages().add(trade.timeNanos(), trade.price(), trade.size());
            return true;
        }

        @Override
        public boolean tryProcessWatermark(Watermark next) {
            // A row may still come at the very time of Jet's watermark.
            releaseUpTo(next.timestamp() - 1);
            return true;
        }

        @Override
        public boolean complete() {
            releaseUpTo(Long.MAX_VALUE);
            requireNonNull(total).add(checksum.value());
            return true;
        }

        private void releaseUpTo(long timeNanos) {
            for (Keyed next : waiting) {
                next.averages().release(timeNanos, next.key(), checksum);
            }
            waiting.removeIf(next -> !next.averages().hasWaitingTrades());
        }
    }
}
