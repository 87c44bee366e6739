package io.millrace.internal.operator.window;

import io.millrace.internal.aggregate.AggregateSet;
import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.correction.RevisingWindows;
import io.millrace.internal.operator.keyed.KeyedOperation;
import io.millrace.internal.operator.keyed.KeyedOperator;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.window.base.WindowOperator;
import io.millrace.internal.operator.window.session.SessionWindows;
import io.millrace.internal.operator.window.sliding.SlidingWindows;
import io.millrace.internal.operator.window.tumbling.AlwaysEmittingWindow;
import io.millrace.internal.operator.window.tumbling.FilledWindows;
import io.millrace.internal.operator.window.tumbling.TumblingWindows;
import io.millrace.internal.plan.Identity;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.plan.Outline;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.SideContent;
import io.millrace.internal.plan.TimeRules;
import io.millrace.internal.plan.Traits;
import io.millrace.internal.plan.UpdateRules;
import io.millrace.internal.plan.WatermarkEffect;
import io.millrace.internal.plan.WindowRules;
import io.millrace.internal.plan.WindowSpec;
import io.millrace.internal.time.Grid;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Schema;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The operation that aggregates each key's rows in windows. It chooses the operator for the kind of window.
 *
 * @param inputUpdates how the rows may be replaced. If they may, they come as changes. */
public record WindowOperation(
        List<String> key,
        WindowRules rules,
        AggregateSet aggregates,
        Schema schema,
        Map<String, Schema> sideOutputs,
        UpdateRules inputUpdates)
        implements KeyedOperation {
    @Override
    public Outline outline(Node node) {
        String does = rules.identity().describe() + ", giving "
                + aggregates.identity().describe();
        String part = rules.spec() instanceof WindowSpec.Sliding || rules.spec() instanceof WindowSpec.Cumulative
                ? "slice of an open window"
                : "open window";
        String state = (inputUpdates.any() ? "the rows that can still change, and " : "") + "the aggregates of each "
                + (key.isEmpty() ? "" : "key and ") + part;
        return new Outline("window", does, state, rules.life());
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
    public Identity identity() {
        return Identity.of("window")
                .with("key", key)
                .with("windows", rules.identity())
                .with("aggregates", aggregates.identity())
                .with("changes_within", inputUpdates.any() ? Duration.ofNanos(inputUpdates.latenessNanos()) : null);
    }

    @Override
    public boolean handsOnStalls() {
        return waitsForWatermark();
    }

    @Override
    public Traits traits() {
        return new Traits(key, rules.spec(), rules.updates());
    }

    @Override
    public List<OperatorInput> create(OperatorContext context) {
        WindowOperator.Setup setup = new WindowOperator.Setup(context, key, rules, aggregates);
        KeyedOperator windows =
                inputUpdates.any() ? RevisingWindows.of(setup, inputUpdates.latenessNanos()) : operator(setup);
        return List.of(rules.onProcessingTime() ? new ProcessingTime(context, windows) : windows);
    }

    private static KeyedOperator operator(WindowOperator.Setup setup) {
        WindowSpec spec = setup.rules().spec();
        if (spec instanceof WindowSpec.Tumbling tumbling) {
            return setup.rules().fill()
                    ? FilledWindows.of(setup, tumbling)
                    : new TumblingWindows(setup, tumbling.grid());
        } else if (spec instanceof WindowSpec.Sliding sliding) {
            return new SlidingWindows(setup, sliding);
        } else if (spec instanceof WindowSpec.Cumulative cumulative) {
            return new CumulativeWindows(setup, cumulative);
        } else if (spec instanceof WindowSpec.Session session) {
            return new SessionWindows(setup, session);
        } else if (spec instanceof WindowSpec.Threshold threshold) {
            return new ThresholdWindows(setup, threshold);
        } else if (spec instanceof WindowSpec.Global global && global.ttl() != null) {
            return new ExpiringWindows(setup, global.ttl());
        } else if (setup.rules().fill()) {
            return new AlwaysEmittingWindow(setup, new AllTime());
        }
        return new TumblingWindows(setup, new AllTime());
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

    /** Sliding windows also set aside the rows that are near the ends of time. */
    @Override
    public SideContent contentOf(Plan.Output side) {
        return rules.spec() instanceof WindowSpec.Sliding ? SideContent.INPUT_ROWS : SideContent.LATE_ROWS;
    }

    @Override
    public long remembersUntil(long inputTime) {
        return rules.remembersUntil(inputTime);
    }

    @Override
    public boolean freesStateAtWatermarks() {
        return waitsForWatermark();
    }

    @Override
    public WatermarkEffect watermarkEffect(Node node) {
        WindowSpec spec = rules.spec();
        if (inputUpdates.any()) {
            return WatermarkEffect.RESULTS;
        } else if (spec instanceof WindowSpec.Global global) {
            return global.ttl() == null ? WatermarkEffect.NONE : WatermarkEffect.RESULTS;
        } else if (rules.updates().early() != null) {
            return WatermarkEffect.RESULTS;
        } else if (spec instanceof WindowSpec.Threshold) {
            // The windows that are unfinished at the end take the time of the last watermark.
            return WatermarkEffect.RESULTS;
        } else if (spec instanceof WindowSpec.Sliding) {
            // A key that has been freed begins anew: it has another origin, and its slices merge in other groups.
            return aggregates.ignoresGrouping() ? WatermarkEffect.KEY_ORDER : WatermarkEffect.RESULTS;
        } else if (rules.fill()) {
            // Windows are filled up to the watermark, and one that is opened as empty has the origin of the one before.
            boolean dropsRows = spec instanceof WindowSpec.Tumbling tumbling && tumbling.hasCalendar();
            return !dropsRows && hasAllRowsOfItsSources(node.input())
                    ? WatermarkEffect.KEY_ORDER
                    : WatermarkEffect.RESULTS;
        }
        return WatermarkEffect.TIMING;
    }

    /** If so, a watermark that does not pass its source's last row does not pass this flow's either. */
    private static boolean hasAllRowsOfItsSources(Node flow) {
        Node node = flow;
        while (node.operation() instanceof Operation.Transform) {
            node = node.input();
        }
        return node.operation() instanceof Operation.Read read && read.time().maxAheadNanos() == TimeRules.UNSET;
    }
}
