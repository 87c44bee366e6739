package io.millrace.benchmarks.compare;

import io.millrace.benchmarks.rig.Scratch;
import io.millrace.benchmarks.rig.Timing;
import java.io.IOException;
import java.util.List;

/** Measures one entrant once, in a JVM of its own. */
record Trial(Workload workload, Entrant entrant, Effort effort, Storage storage) {
    Measurement measure() throws IOException, InterruptedException {
        String title = entrant.title(storage);
        List<Run> runs;
        try (Scratch data = new Scratch(storage.directory(entrant.journal()))) {
            List<?> arguments = List.of(
                    workload.name(),
                    entrant.id(),
                    storage.maxRows(entrant),
                    effort.warmUp(),
                    effort.timed(),
                    data.path());
            storage.warmMemoryFor(entrant);
            runs =
                    entrant
                            .contender()
                            .jvm()
                            .run(workload.name() + " on " + title, TrialMain.class, arguments, data)
                            .stream()
                            .map(Run::parse)
                            .toList();
        }
        Timing timing = runs.stream()
                .map(run -> run.checkedTiming(workload.answeredBy(entrant), title))
                .reduce(Timing.NONE, Timing::plus);
        return new Measurement(timing, runs.get(0).journalBytesPerRow());
    }
}
