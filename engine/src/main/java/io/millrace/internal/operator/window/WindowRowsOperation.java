package io.millrace.internal.operator.window;

import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.keyed.KeyedOperation;
import io.millrace.internal.operator.keyed.KeyedOperator;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.plan.Identity;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Outline;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.SideContent;
import io.millrace.internal.plan.Traits;
import io.millrace.internal.plan.UpdateRules;
import io.millrace.internal.plan.WatermarkEffect;
import io.millrace.internal.plan.WindowRules;
import io.millrace.internal.plan.WindowSpec;
import io.millrace.row.Schema;
import java.util.List;
import java.util.Map;

/** The operation that gives each row once for each window that holds it. */
public record WindowRowsOperation(List<String> key, WindowRules rules, Schema schema, Map<String, Schema> sideOutputs)
        implements KeyedOperation {
    @Override
    public Outline outline(Node node) {
        return new Outline("window", identity().describe(), "only its watermark", "for as long as the job runs");
    }

    @Override
    public Identity identity() {
        return Identity.of("window_rows").with("key", key).with("windows", rules.identity());
    }

    @Override
    public boolean seesAllKeys() {
        return false;
    }

    @Override
    public boolean waitsForWatermark() {
        return false;
    }

    @Override
    public boolean handsOnStalls() {
        return !rules.onProcessingTime();
    }

    @Override
    public boolean needsClock() {
        return rules.needsClock();
    }

    @Override
    public long remembersUntil(long inputTime) {
        return rules.remembersUntil(inputTime);
    }

    @Override
    public boolean freesStateAtWatermarks() {
        return false;
    }

    @Override
    public WatermarkEffect watermarkEffect(Node node) {
        return WatermarkEffect.NONE;
    }

    @Override
    public SideContent contentOf(Plan.Output side) {
        return rules.spec() instanceof WindowSpec.Sliding ? SideContent.INPUT_ROWS : SideContent.LATE_ROWS;
    }

    /** A key has many rows in a window, so it does not tell them apart. */
    @Override
    public Traits traits() {
        return new Traits(List.of(), rules.spec(), UpdateRules.NONE);
    }

    @Override
    public List<OperatorInput> create(OperatorContext context) {
        KeyedOperator rows = new WindowRows(context, key, rules.spec());
        return List.of(rules.onProcessingTime() ? new ProcessingTime(context, rows) : rows);
    }
}
