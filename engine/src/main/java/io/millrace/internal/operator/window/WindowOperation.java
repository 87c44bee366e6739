package io.millrace.internal.operator.window;

import io.millrace.internal.aggregate.AggregateSet;
import io.millrace.internal.operator.Input;
import io.millrace.internal.operator.KeyedOperation;
import io.millrace.internal.operator.KeyedOperator;
import io.millrace.internal.operator.Site;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Outline;
import io.millrace.internal.plan.Traits;
import io.millrace.internal.plan.WindowRules;
import io.millrace.internal.plan.WindowSpec;
import io.millrace.internal.time.Grid;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Schema;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** The operation that aggregates each key's rows in windows. It chooses the operator for the kind of window. */
public record WindowOperation(
        List<String> key, WindowRules rules, AggregateSet aggregates, Schema schema, Map<String, Schema> sideOutputs)
        implements KeyedOperation {
    @Override
    public Outline outline(Node node) {
        return new Outline(
                "window",
                rules.describe() + ", giving " + aggregates.describe(),
                "the aggregates of " + (key.isEmpty() ? "each " : "each key and ")
                        + (rules.spec() instanceof WindowSpec.Sliding ? "slice of an open window" : "open window"),
                rules.life());
    }

    @Override
    public boolean seesAllKeys() {
        return rules.seesAllKeys();
    }

    @Override
    public boolean waitsForWatermark() {
        return !rules.onProcessingTime() && !(rules.spec() instanceof WindowSpec.Global);
    }

    @Override
    public boolean needsClock() {
        return rules.needsClock();
    }

    @Override
    public String describe() {
        return rules.describe() + " by " + key + " with " + aggregates.describe();
    }

    @Override
    public boolean handsOnStalls() {
        return waitsForWatermark();
    }

    @Override
    public Traits traits() {
        return new Traits(key, rules.spec(), rules.revisions());
    }

    @Override
    public IntFunction<Input> create(Site site) {
        KeyedOperator windows = operator(new WindowOperator.Setting(site, this));
        Input input = rules.onProcessingTime() ? new ProcessingTime(site, windows) : windows;
        return port -> input;
    }

    private static KeyedOperator operator(WindowOperator.Setting setting) {
        WindowSpec spec = setting.rules().spec();
        if (spec instanceof WindowSpec.Tumbling tumbling) {
            return setting.rules().fill()
                    ? FilledWindows.of(setting, tumbling)
                    : new TumblingWindows(setting, tumbling.grid());
        } else if (spec instanceof WindowSpec.Sliding sliding) {
            return new SlidingWindows(setting, sliding);
        } else if (spec instanceof WindowSpec.Session session) {
            return new SessionWindows(setting, session);
        } else if (spec instanceof WindowSpec.Threshold threshold) {
            return new ThresholdWindows(setting, threshold);
        } else if (spec instanceof WindowSpec.Global global && global.ttl() != null) {
            return new ExpiringWindows(setting, global.ttl());
        } else if (setting.rules().fill()) {
            return new CertainWindow(setting, new AllTime());
        }
        return new TumblingWindows(setting, new AllTime());
    }

    /** The grid of a global window. */
    private record AllTime() implements Grid {
        @Override
        public long start(long time) {
            return Nanos.BEGINNING;
        }

        @Override
        public long end(long time) {
            return Nanos.END;
        }
    }
}
