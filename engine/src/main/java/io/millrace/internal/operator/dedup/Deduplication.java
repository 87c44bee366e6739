package io.millrace.internal.operator.dedup;

import io.millrace.internal.operator.LateOutput;
import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.keyed.KeyedOperation;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.plan.Identity;
import io.millrace.internal.plan.KeyedInput;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Outline;
import io.millrace.internal.plan.Traits;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Schema;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** The operation that drops rows less than a span of event time from an earlier arrival of their key that was kept. */
public record Deduplication(KeyedInput input, long spanNanos) implements KeyedOperation {
    public static KeyedOperation of(KeyedInput input, long spanNanos) {
        return new Deduplication(input, spanNanos);
    }

    @Override
    public List<String> key() {
        return input.key();
    }

    @Override
    public Schema schema() {
        return input.schema();
    }

    @Override
    public Traits traits() {
        return input.keptTraits();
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
    public Map<String, Schema> sideOutputs() {
        return LateOutput.sideOutputs(input.schema());
    }

    @Override
    public Identity identity() {
        return Identity.of("deduplicate").with("key", key()).withSpan("span", spanNanos);
    }

    @Override
    public IntFunction<OperatorInput> create(OperatorContext site) {
        OperatorInput operator = new Deduplicator(site, key(), spanNanos);
        return port -> operator;
    }

    @Override
    public Outline outline(Node node) {
        return new Outline(
                "deduplicate",
                identity().describe(),
                "the times of each key's kept rows",
                "for " + Nanos.formatSpan(spanNanos) + " of event time");
    }
}
