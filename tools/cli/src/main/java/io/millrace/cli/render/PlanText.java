package io.millrace.cli.render;

import io.millrace.Explanation;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A job's plan as {@code --explain} prints it. */
public final class PlanText {
    private PlanText() {}

    /** The steps that lead to the sinks of these names, and not those that set rows aside. */
    public static String of(Explanation plan, Set<String> results) {
        List<Explanation.Step> steps = plan.steps();
        BitSet shown = new BitSet();
        for (int place = steps.size() - 1; place >= 0; place--) {
            Explanation.Step step = steps.get(place);
            if (shown.get(place)
                    || step.kind().equals("source")
                    || (step.kind().equals("sink") && results.contains(step.name()))) {
                shown.set(place);
                step.inputs().forEach(shown::set);
            }
        }
        return shown.stream().mapToObj(plan::describe).collect(Collectors.joining());
    }
}
