package io.millrace.internal.operator.dedup;

import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.RowOperation;
import io.millrace.internal.plan.Identity;
import io.millrace.internal.plan.KeyedInput;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Outline;
import io.millrace.internal.plan.WatermarkEffect;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Schema;
import java.util.List;

/** The operation that drops a row if a kept row of its key lies within a span of event time from it. */
public record Deduplication(KeyedInput input, long spanNanos) implements RowOperation {

    @Override
    public Schema schema() {
        return input.schema();
    }

    @Override
    public boolean inTimeOrder() {
        return false;
    }

    @Override
    public Identity identity() {
        return Identity.of("deduplicate").with("key", key()).withSpan("span", spanNanos);
    }

    @Override
    public List<OperatorInput> create(OperatorContext context) {
        return List.of(new Deduplicator(context, key(), spanNanos));
    }

    @Override
    public Outline outline(Node node) {
        String life = "for " + Nanos.formatSpan(spanNanos) + " of event time";
        return new Outline("deduplicate", identity().describe(), "the times of each key's kept rows", life);
    }

    @Override
    public WatermarkEffect watermarkEffect(Node node) {
        return WatermarkEffect.NONE;
    }
}
