package io.millrace;

import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.plan.Outline;
import io.millrace.internal.plan.Plan;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Puts a plan into words. */
record ExplainedPlan(List<Step> steps) implements Explanation {
    record ExplainedStep(
            String name,
            String kind,
            String does,
            List<Integer> inputs,
            List<String> key,
            Optional<State> state,
            RunsOn runsOn)
            implements Step {}

    record KeptState(String what, String howLong) implements State {}

    static Explanation of(Plan plan) {
        return new ExplainedPlan(
                plan.nodes().stream().map(node -> step(node, plan.nodes())).toList());
    }

    private static Step step(Node node, List<Node> nodes) {
        Outline outline = node.operation().outline(node);
        State state = new KeptState(outline.keeps(), outline.howLong());
        return new ExplainedStep(
                node.name(),
                outline.kind(),
                outline.does(),
                node.inputs().stream().map(nodes::indexOf).toList(),
                node.operation() instanceof Operation.Keyed keyed ? List.copyOf(keyed.key()) : List.of(),
                state.what().isEmpty() ? Optional.empty() : Optional.of(state),
                switch (node.placement()) {
                    case REPLICATED -> RunsOn.EVERY_WORKER;
                    case PARTITIONED -> RunsOn.KEY_OWNER;
                    case GLOBAL -> RunsOn.COLLECTOR;
                });
    }

    @Override
    public String toString() {
        return IntStream.range(0, steps.size()).mapToObj(this::describe).collect(Collectors.joining());
    }

    @Override
    public String describe(int place) {
        Step step = steps.get(place);
        Optional<String> state = step.state().map(kept -> kept.what() + ", " + kept.howLong());
        return title(place) + "\n" + line("does", step.does())
                + line("from", step.inputs().stream().map(this::title).collect(Collectors.joining(" and ")))
                + line("key", String.join(", ", step.key()))
                + line("state", state.orElse("none"))
                + line("thread", step.runsOn().toString());
    }

    private String title(int place) {
        return steps.get(place).kind() + " '" + steps.get(place).name() + "'";
    }

    private static String line(String label, String value) {
        return value.isEmpty() ? "" : String.format(Locale.ROOT, "  %-7s %s", label, value) + "\n";
    }
}
