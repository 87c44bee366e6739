package io.millrace;

import io.millrace.internal.entry.Entry;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.TimeRules;
import io.millrace.internal.plan.Traits;
import io.millrace.internal.runtime.JvmFlags;
import io.millrace.row.Schema;
import java.util.ArrayList;
import java.util.List;

/**
 * A job: its sources, and the flows that lead from them to sinks. A wrong name, type or setting throws {@link
 * IllegalArgumentException} at the call that gives it. One thread builds a pipeline; an engine runs it as it was when
 * the engine started.
 *
 * <pre>{@code
 * Pipeline pipeline = Pipeline.create();
 * Source trades = pipeline.source("trades", trade, EventTime.of("time").outOfOrder(ofSeconds(2)));
 * trades.keyBy("symbol")
 *         .window(Windows.tumbling(ofMinutes(1)))
 *         .aggregate(sum("size").as("volume"))
 *         .top(5, "volume")
 *         .to("busiest", row -> System.out.println(row));
 * }</pre>
 */
public final class Pipeline {
    private final Plan plan = new Plan();
    private final List<Source> sources = new ArrayList<>();

    private Pipeline() {}

    /**
     * Starts an empty pipeline.
     *
     * @throws io.millrace.error.MillraceException if the JVM lacks a flag that Millrace needs
     */
    public static Pipeline create() {
        JvmFlags.check();
        return new Pipeline();
    }

    /**
     * Adds a source, through which rows enter the pipeline.
     *
     * @param name what the journal and checkpoints know the source by, so it must stay the same from run to run
     * @param time where each row's time comes from, and how far out of order rows may be
     * @throws IllegalArgumentException if another source has the name, or the time column is not a timestamp of the schema
     */
    public Source source(String name, Schema schema, EventTime time) {
        TimeRules rules = time.rules();
        String column = rules.column();
        if (column != null) {
            schema.timestamp(column);
        }
        if (plan.sourceSchemas().size() == Entry.MAX_SOURCES) {
            throw new IllegalArgumentException("A pipeline can have at most " + Entry.MAX_SOURCES + " sources.");
        }
        Source source =
                new Source(plan, plan.add(name, new Operation.Read(rules), List.of(), schema, Traits.NONE), rules);
        sources.add(source);
        return source;
    }

    /** Where values that can change while the job runs are declared. */
    public Parameters parameters() {
        return new Parameters(plan.parameters());
    }

    /** Its sources, in the order that they were added. */
    public List<Source> sources() {
        return List.copyOf(sources);
    }

    /** The plan as it is now: each step with its key, its state and the thread that it runs on. */
    public Explanation explain() {
        return ExplainedPlan.of(plan.copy());
    }

    /**
     * Stores where a sink writes, such as a path or a topic. In an {@linkplain EngineBuilder#upgrade upgrade}, a sink whose results change may
     * then keep its name if it writes somewhere new, and no new sink may write where an old one did.
     *
     * @throws IllegalArgumentException if the pipeline has no such sink
     */
    public void destination(String sink, String where) {
        plan.fingerprint(
                plan.nodes().stream()
                        .filter(node ->
                                node.role() == Node.Role.SINK && node.name().equals(sink))
                        .findFirst()
                        .orElseThrow(() -> new IllegalArgumentException(
                                "The pipeline has no sink '" + sink + "'. Add that first.")),
                where);
    }

    Plan plan() {
        return plan;
    }
}
