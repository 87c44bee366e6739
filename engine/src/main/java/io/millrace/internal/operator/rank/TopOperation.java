package io.millrace.internal.operator.rank;

import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.RowOperation;
import io.millrace.internal.plan.Expiry;
import io.millrace.internal.plan.Identity;
import io.millrace.internal.plan.KeyedInput;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Outline;
import io.millrace.internal.plan.Traits;
import io.millrace.internal.plan.UpdateRules;
import io.millrace.internal.plan.WatermarkEffect;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Schema;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The operation that gives the best rows of each key, among rows of any event time.
 *
 * @param inputUpdates how the rows may be replaced. If they may, they come as changes.
 */
public record TopOperation(KeyedInput input, TopRule rule, UpdateRules inputUpdates) implements RowOperation {
    /** With more rows than this, a tree is quicker than moving them in a list. */
    private static final int MOST_LISTED = 32;

    /** Whether an update names the rank that it is for. If not, a row that leaves is retracted, and one that enters is a new result. */
    boolean updatesByRank() {
        return rule.emission() == TopRule.Emission.UPDATES
                && rule.numbering() == Numbering.ROW_NUMBER
                && (rule.rankColumn() != null
                        || (rule.isSingle() && !input.key().isEmpty()));
    }

    /** The column that tells a key's results apart, where their ranks do not. */
    @Nullable
    String idColumn() {
        if (!rule.updates() || updatesByRank()) {
            return null;
        }
        String name = "row_id";
        while (input.schema().has(name) || name.equals(rule.rankColumn())) {
            name = "top_" + name;
        }
        return name;
    }

    private List<String> addedColumns() {
        return Stream.of(rule.rankColumn(), idColumn()).filter(Objects::nonNull).toList();
    }

    /** How long a key outlives its last row, which is at least as long as that row can change. */
    long lifeNanos() {
        Expiry ttl = input.ttl();
        return ttl == null ? Long.MAX_VALUE : Nanos.plus(ttl.nanos(), inputUpdates.latenessNanos());
    }

    @Override
    public Schema schema() {
        Schema.Builder schema = Schema.builder().keepAll(input.schema());
        addedColumns().forEach(schema::int64);
        return schema.build();
    }

    @Override
    public Traits traits() {
        if (!rule.updates()) {
            return Traits.NONE;
        }
        // A key's latest row expires with the key. Any other may grow old while the key lives, and then be displaced.
        boolean keepsLast = rule.isSingle()
                && rule.ordering().latestFirst()
                && rule.ordering().measures().isEmpty()
                && !inputUpdates.any();
        List<String> id = Stream.concat(
                        input.key().stream(),
                        addedColumns().stream().skip(Math.max(0, addedColumns().size() - 1)))
                .toList();
        UpdateRules.Form form = updatesByRank() ? UpdateRules.Form.VERSIONS : UpdateRules.Form.WHOLE_ROWS;
        return new Traits(List.of(), null, new UpdateRules(keepsLast ? lifeNanos() : Long.MAX_VALUE, null, id, form));
    }

    @Override
    public boolean inTimeOrder() {
        return false;
    }

    @Override
    public boolean takesChanges() {
        return true;
    }

    @Override
    public boolean needsOneThread() {
        return inputUpdates.any();
    }

    @Override
    public boolean handsOnStalls() {
        return rule.updates();
    }

    @Override
    public boolean freesStateAtWatermarks() {
        return input.ttl() != null;
    }

    @Override
    public WatermarkEffect watermarkEffect(Node node) {
        return input.ttl() == null ? WatermarkEffect.NONE : WatermarkEffect.RESULTS;
    }

    @Override
    public Identity identity() {
        return Identity.of("top_n")
                .with("key", key())
                .with("order", rule.ordering().identity())
                .with("numbering", rule.numbering().word())
                .with("count", rule.count())
                .with("skipped", rule.skipped() == 0 ? null : rule.skipped())
                .with("columns", schema())
                .with("updates", rule.updates())
                .with("by_rank", updatesByRank())
                .with("changes", inputUpdates.any())
                .with("ttl", Expiry.identity(input.ttl()));
    }

    @Override
    public Outline outline(Node node) {
        String keeps = inputUpdates.any()
                ? "every row, since any may rise when another is replaced"
                : "the best " + rule.count() + " rows" + (key().isEmpty() ? "" : " of each key");
        return new Outline("top", identity().describe(), keeps, Expiry.life(input.ttl()));
    }

    @Override
    public List<OperatorInput> create(OperatorContext context) {
        EntryFormat format = new EntryFormat(input.node().layout(), rule.ordering());
        boolean isShort =
                !inputUpdates.any() && rule.numbering() == Numbering.ROW_NUMBER && rule.count() <= MOST_LISTED;
        if (isShort && rule.isSingle() && updatesByRank() && rule.skipped() == 0) {
            return List.of(new SingleTop(context, this, format));
        }
        if (!isShort && rule.updates() && rule.rankColumn() == null && !updatesByRank()) {
            return List.of(new UnrankedTop(context, this, format));
        }
        // An update of ranks that are shown walks those after it in any case.
        boolean isListed = isShort || (rule.updates() && !inputUpdates.any());
        return List.of(isListed ? new ListedTop(context, this, format) : new TreeTop(context, this, format));
    }
}
