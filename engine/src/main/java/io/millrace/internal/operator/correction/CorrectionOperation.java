package io.millrace.internal.operator.correction;

import io.millrace.extension.RowFilter;
import io.millrace.internal.operator.LateOutput;
import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.keyed.KeyedOperation;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.plan.Identity;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Outline;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.SideContent;
import io.millrace.internal.plan.Traits;
import io.millrace.internal.plan.UpdateRules;
import io.millrace.internal.plan.WatermarkEffect;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Schema;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The operation that lets a row replace or cancel the earlier one of its identity. A row of the kind {@code RETRACT} cancels too.
 *
 * @param withinNanos how far behind the watermark a row may still be added or changed
 * @param settles whether rows are held until they can no longer change, so that each is given once
 */
public record CorrectionOperation(
        Schema schema, RowIdentity id, @Nullable RowFilter cancels, long withinNanos, boolean settles)
        implements KeyedOperation, GivesChanges {
    /** The side output that has the same results as {@linkplain Change changes}. */
    public static final String CHANGES = "changes";

    /** Changes are made in the collector, as {@link Change} explains. */
    @Override
    public List<String> key() {
        return settles ? id.columns() : List.of();
    }

    @Override
    public Identity identity() {
        return Identity.of("correct")
                .with("id", id.columns())
                .with("match", id.match().name().toLowerCase(Locale.ROOT))
                .withSpan("within", withinNanos, Long.MAX_VALUE)
                .with("settled", settles);
    }

    @Override
    public Outline outline(Node node) {
        String life = withinNanos == Long.MAX_VALUE
                ? "until the input ends"
                : "until " + Nanos.formatSpan(withinNanos) + " after its time";
        return new Outline("correct", identity().describe(), "the last version of each row", life);
    }

    @Override
    public Traits traits() {
        return new Traits(id.columns(), null, settles ? UpdateRules.NONE : UpdateRules.byId(id.columns(), withinNanos));
    }

    @Override
    public boolean seesAllKeys() {
        return false;
    }

    @Override
    public boolean waitsForWatermark() {
        return settles;
    }

    @Override
    public Map<String, Schema> sideOutputs() {
        return settles
                ? LateOutput.sideOutputs(schema)
                : Map.of(Plan.Output.LATE.name(), LateOutput.schema(schema), CHANGES, schema);
    }

    @Override
    public SideContent contentOf(Plan.Output side) {
        return SideContent.INPUT_ROWS;
    }

    @Override
    public WatermarkEffect watermarkEffect(Node node) {
        return WatermarkEffect.RESULTS;
    }

    @Override
    public List<OperatorInput> create(OperatorContext context) {
        return List.of(settles ? new SettlingCorrector(context, this) : new LiveCorrector(context, this));
    }
}
