package io.millrace.internal.operator.pattern;

import io.millrace.internal.aggregate.AggregateSet;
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
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Schema;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A pattern, bound to its input. */
public final class PatternOperation implements RowOperation {
    static final String TIMEOUTS = "timeouts";

    /** A key's partial matches are one blob. */
    private static final int MAX_BYTES_OF_KEY = 1 << 29;

    private static final int DEFAULT_MAX_PARTIALS = 10_000;
    /** With a skip rule, finished matches wait in the list too. */
    private static final int DEFAULT_MAX_PARTIALS_WITH_SKIP = 100_000;

    final List<PatternStep> steps;
    final MatchRules rules;
    final List<AggregateSet> aggregates;
    final int maxPartials;
    final PartialLayout partials;
    final MatchSummary summary;

    private final KeyedInput input;

    /** Some step must not be optional. */
    public PatternOperation(KeyedInput input, List<PatternStep> steps, MatchRules rules) {
        this.input = input;
        this.steps = steps;
        this.rules = rules;
        RowLayout rows = input.node().layout();
        aggregates = rules.aggregates().stream().map(each -> each.bind(rows)).toList();
        partials = new PartialLayout(
                rows,
                steps.size(),
                rules,
                aggregates.stream().mapToInt(AggregateSet::stateBytes).sum());
        summary = new MatchSummary(input, steps, partials);
        int most = MAX_BYTES_OF_KEY / partials.bytes;
        int usual = rules.skip() == null
                ? DEFAULT_MAX_PARTIALS
                : Math.max(1, Math.min(most, DEFAULT_MAX_PARTIALS_WITH_SKIP));
        maxPartials = rules.maxPartials() == 0 ? usual : rules.maxPartials();
        if (maxPartials > most) {
            throw new IllegalArgumentException("A partial match of this pattern takes " + partials.bytes
                    + " bytes, so a key can have at most " + most + ", not " + maxPartials
                    + ". Lower maxPartialMatches, or map the rows to fewer columns first.");
        }
    }

    /** Whether a match may have to wait for an attempt that began before it. If all matches have one length, none does. */
    boolean holdsMatches() {
        return rules.skip() != null
                && steps.subList(0, steps.size() - 1).stream().anyMatch(PatternStep::varies);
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
        SkipRule skip = rules.skip();
        List<Identity> kept = IntStream.range(0, aggregates.size())
                .mapToObj(i -> aggregates
                        .get(i)
                        .identity()
                        .with("steps", rules.aggregates().get(i).steps()))
                .toList();
        return Identity.of("pattern")
                .with("key", key())
                .with("steps", steps.stream().map(PatternStep::identity).toList())
                .withSpan("within", rules.withinNanos())
                .with("overlapping", rules.overlapping())
                .with("skip", skip == null ? null : skip.identity())
                .with("kept_rows", rules.keptRows() == 1 ? null : rules.keptRows())
                .with("aggregates", kept.isEmpty() ? null : kept)
                .with("rows", input.schema());
    }

    @Override
    public Outline outline(Node node) {
        String state = "up to " + maxPartials + " partial matches of each key" + Outline.AND_WAITING_ROWS;
        String life = rules.withinNanos() == MatchRules.NO_TIME_LIMIT
                ? "until a row ends them"
                : "for " + Nanos.formatSpan(rules.withinNanos()) + " of event time";
        return new Outline("pattern", identity().describe(), state, life);
    }

    @Override
    public WatermarkEffect watermarkEffect(Node node) {
        return WatermarkEffect.TIMING;
    }
}
