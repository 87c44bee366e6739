package io.millrace;

import io.millrace.extension.Reject;
import io.millrace.extension.Sink;
import io.millrace.internal.operator.LateOutput;
import io.millrace.internal.plan.EarlyWatermarks;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.TimeRules;
import io.millrace.internal.plan.Traits;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The flow of rows that enter a pipeline at one point, from {@link Pipeline#source}. To send it rows, give it to {@link Engine#writer} or
 * {@link Engine#lane}. In a replay its rows come from the journal.
 */
public final class Source extends Flow {
    final TimeRules rules;

    Source(Plan plan, Node node, TimeRules rules) {
        super(plan, node);
        this.rules = rules;
    }

    /** The name that the journal knows it by. */
    public String name() {
        return node.name();
    }

    /** The column that holds its event time, or none if it goes by ingest time. */
    public Optional<String> timeColumn() {
        return Optional.ofNullable(rules.column());
    }

    /** The {@linkplain EventTime#idle idle time} that it was given, if any. */
    public Optional<Duration> idle() {
        return rules.hasIdle() ? Optional.of(Duration.ofNanos(rules.idleNanos())) : Optional.empty();
    }

    /** The {@linkplain EventTime#outOfOrder out-of-order bound} that it was given, if any. */
    public Optional<Duration> outOfOrder() {
        return rules.outOfOrderNanos() == TimeRules.UNSET
                ? Optional.empty()
                : Optional.of(Duration.ofNanos(rules.outOfOrderNanos()));
    }

    /**
     * Whether a batch can save memory by giving this source watermarks before its end, with no change to what any sink
     * is given: the same rows in the same order, whichever watermarks come and however many. Only the order between
     * different sinks may change. Ask once the pipeline is complete.
     *
     * <p>This holds if every lane of the pipeline is {@linkplain Engine#boundedLane bounded}, and each {@linkplain
     * RowWriter#advanceWatermark watermark} is before the time of every row that its lane has yet to write, and not after
     * the greatest time that it has written.
     */
    public boolean suitsEarlyWatermarks() {
        return EarlyWatermarks.suit(plan, node);
    }

    /**
     * The rows that were set aside as {@linkplain EventTime#maxAhead too far ahead} of the clock, with their own columns
     * and then the text {@code reason}, which is {@code too_far_ahead}.
     */
    public Flow late() {
        return then("late", new Operation.Side(Plan.Output.LATE), LateOutput.schema(schema()), Traits.NONE);
    }

    /**
     * Sends the input that writers {@linkplain RowWriter#reject could not read} to a sink. Each piece comes before the rows of its batch.
     *
     * @param name the sink's name, which no other sink of the pipeline may have
     * @param others more sources whose rejects go to the same sink, in the order of the journal
     */
    public void rejectsTo(String name, Sink<Reject> sink, Source... others) {
        List<Node> sources = Stream.concat(Stream.of(this), Stream.of(others))
                .map(source -> source.node)
                .distinct()
                .toList();
        plan.add(name, new Operation.WriteRejects(sink), sources, schema(), Traits.NONE);
    }
}
