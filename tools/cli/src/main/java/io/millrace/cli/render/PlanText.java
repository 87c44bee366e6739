package io.millrace.cli.render;

import io.millrace.Explanation;
import io.millrace.UpgradePlan;
import io.millrace.diagnostic.SettingNames;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A job's plan as {@code --explain} prints it. */
public final class PlanText {
    private PlanText() {}

    /** A line for each part of an upgrade, and one for each reason why it would be refused. */
    public static String of(UpgradePlan plan, SettingNames names) {
        int width = plan.parts().stream()
                .mapToInt(part -> part.name().length())
                .max()
                .orElse(1);
        Stream<String> parts = plan.parts().stream()
                .map(part -> String.format(
                        Locale.ROOT,
                        "%-8s %-9s %-" + width + "s  %s%s",
                        part.action().name().toLowerCase(Locale.ROOT),
                        part.role().equals("sink") ? "output" : part.role(),
                        part.name(),
                        part.reason(),
                        part.withheldUntil()
                                .map(time -> "; results up to " + time + " are withheld")
                                .orElse("")));
        return Stream.concat(parts, plan.refusals().stream().map(refusal -> "refused  " + refusal.spell(names)))
                .collect(Collectors.joining("\n", "", "\n"));
    }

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
