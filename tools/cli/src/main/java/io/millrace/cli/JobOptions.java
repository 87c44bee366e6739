package io.millrace.cli;

import io.millrace.connectors.RowInput;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Mixin;

/** The options of every command that gives a job on its command line. */
final class JobOptions {
    @Mixin
    private final SourceOptions source = new SourceOptions();

    @Mixin
    private final ResultOptions result = new ResultOptions();

    @Mixin
    private final RunOptions run = new RunOptions();

    @Mixin
    final CommonOptions common = new CommonOptions();

    ZoneId zone() {
        return run.zone;
    }

    StorageOptions storage() {
        return run.storage;
    }

    TimeOptions time() {
        return source.time;
    }

    /** How these options have an input read. */
    RowInput.Builder reading() {
        return source.reading.settings(run.zone);
    }

    /** Takes the command's own reading options by name, as {@link Intake#reading} has them. */
    JobRun prepare(
            Query query, Timing timing, List<Inputs.OfSource> inputs, Map<String, String> ownReading, Shell shell) {
        run.check();
        Map<String, String> spelled = new TreeMap<>(source.reading.spelled());
        spelled.putAll(ownReading);
        Map<String, Intake> intakes = new LinkedHashMap<>();
        for (Inputs.OfSource input : inputs) {
            // The condition is for the first input: the trades, and not their quotes.
            intakes.put(
                    input.name(),
                    new Intake(timing, intakes.isEmpty() ? source.where : null, input.identities(), spelled));
        }
        String sink = query.results().get(0);
        Job job = new Job(query, run.zone, intakes, Map.of(sink, result.format()));
        List<Inputs.OfSource> conditioned = new ArrayList<>(inputs);
        Inputs.OfSource first = inputs.get(0);
        conditioned.set(
                0,
                new Inputs.OfSource(
                        first.name(),
                        first.arguments(),
                        () -> source.withCondition(first.settings().get(), first.name(), run.zone),
                        first.declared()));
        Inputs sources = new Inputs(job, conditioned, run.kafka, shell);
        if (!(query instanceof SqlQuery) && !source.reading.saysWhatSizesAre()) {
            Feeds.refuseJournaledTotals(first);
        }
        Outputs outputs = new Outputs(shell);
        result.addTo(outputs, sink, Scope.JOB, run.kafka, run.storage::deliveryTo);
        source.aside.addTo(outputs, Scope.JOB);
        return new JobRun(new Wiring(job, outputs, shell.messages()), sources, run.running, run.storage, shell);
    }
}
