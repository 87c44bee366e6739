package io.millrace.internal.operator.pattern;

import io.millrace.internal.operator.LateOutput;
import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.RowOperation;
import io.millrace.internal.plan.Identity;
import io.millrace.internal.plan.KeyedInput;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Outline;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.Traits;
import io.millrace.internal.plan.WatermarkEffect;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Schema;
import java.util.List;
import java.util.Map;

/** A pattern, bound to its input. */
public final class PatternOperation implements RowOperation {
    static final String TIMEOUTS = "timeouts";

    /** A key's partial matches are one blob. */
    private static final int MAX_BYTES_OF_KEY = 1 << 29;

    final List<PatternStep> steps;
    final MatchRules rules;
    final PartialLayout partials;
    final MatchSummary summary;

    private final KeyedInput input;

    /** The last step must have a fixed number of rows. */
    public PatternOperation(KeyedInput input, List<PatternStep> steps, MatchRules rules) {
        this.input = input;
        this.steps = steps;
        this.rules = rules;
        partials = new PartialLayout(input.node().layout(), steps.size());
        summary = new MatchSummary(input, steps, partials);
        int most = MAX_BYTES_OF_KEY / partials.bytes;
        if (rules.maxPartials() > most) {
            throw new IllegalArgumentException("A partial match of this pattern takes " + partials.bytes
                    + " bytes, so a key can have at most " + most + ", not " + rules.maxPartials()
                    + ". Lower maxPartialMatches, or map the rows to fewer columns first.");
        }
    }

    @Override
    public List<OperatorInput> create(OperatorContext context) {
        return List.of(new PatternOperator(context, this));
    }

    @Override
    public Schema schema() {
        MatchRules.Selection selection = rules.selection();
        return selection == null ? summary.layout.schema() : selection.schema();
    }

    @Override
    public Traits traits() {
        return rules.selection() == null ? input.keptTraits() : Traits.NONE;
    }

    @Override
    public KeyedInput input() {
        return input;
    }

    @Override
    public Map<String, Schema> sideOutputs() {
        Schema late = LateOutput.schema(input.schema());
        return Map.of(Plan.Output.LATE.name(), late, TIMEOUTS, summary.layout.schema());
    }

    /** The cap is left out, so that a job that it stopped can resume with a higher one. State holds rows of the input. */
    @Override
    public Identity identity() {
        return Identity.of("pattern")
                .with("key", key())
                .with("steps", steps.stream().map(PatternStep::identity).toList())
                .withSpan("within", rules.withinNanos())
                .with("overlapping", rules.overlapping())
                .with("rows", input.schema());
    }

    @Override
    public Outline outline(Node node) {
        String state = "up to " + rules.maxPartials() + " partial matches of each key" + Outline.AND_WAITING_ROWS;
        String life = "for " + Nanos.formatSpan(rules.withinNanos()) + " of event time";
        return new Outline("pattern", identity().describe(), state, life);
    }

    @Override
    public WatermarkEffect watermarkEffect(Node node) {
        return WatermarkEffect.TIMING;
    }
}
