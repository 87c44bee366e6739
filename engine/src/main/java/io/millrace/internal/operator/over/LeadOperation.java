package io.millrace.internal.operator.over;

import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.RowOperation;
import io.millrace.internal.plan.Expiry;
import io.millrace.internal.plan.Identity;
import io.millrace.internal.plan.KeyedInput;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Outline;
import io.millrace.internal.plan.Traits;
import io.millrace.internal.plan.WatermarkEffect;
import io.millrace.row.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The operation that takes each key's rows in time order, and gives each with values of later ones as soon as those have come. */
public record LeadOperation(KeyedInput input, Map<String, OverColumn.Shifted> columns) implements RowOperation {
    public LeadOperation {
        Expiry ttl = input.ttl();
        if (ttl != null && ttl.onProcessingTime()) {
            throw new IllegalArgumentException("lead takes a time to live only on event time. Use Ttl.ofEventTime.");
        }
    }

    @Override
    public Schema schema() {
        Schema.Builder schema = Schema.builder().keepAll(input.schema());
        columns.forEach((name, lead) ->
                schema.column(name, input.schema().column(lead.column()).type()));
        return schema.build();
    }

    @Override
    public Traits traits() {
        return Traits.NONE;
    }

    @Override
    public WatermarkEffect watermarkEffect(Node node) {
        return input.ttl() == null ? WatermarkEffect.TIMING : WatermarkEffect.RESULTS;
    }

    @Override
    public Identity identity() {
        List<Identity> leads = new ArrayList<>();
        columns.forEach((name, lead) -> leads.add(Identity.of("led")
                .with("column", lead.column())
                .with("rows", lead.rows())
                .with("name", name)));
        return Identity.of("lead").with("key", key()).with("leads", leads).with("ttl", Expiry.identity(input.ttl()));
    }

    @Override
    public Outline outline(Node node) {
        return new Outline(
                "lead",
                identity().describe(),
                "each key's last rows" + Outline.AND_WAITING_ROWS,
                Expiry.life(input.ttl()));
    }

    @Override
    public List<OperatorInput> create(OperatorContext context) {
        return List.of(new LeadOperator(context, this));
    }
}
