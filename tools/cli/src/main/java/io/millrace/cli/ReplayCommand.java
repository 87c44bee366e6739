package io.millrace.cli;

import io.millrace.EngineBuilder;
import io.millrace.Pipeline;
import io.millrace.Stats;
import io.millrace.connectors.RowOutput;
import io.millrace.error.MemoryBudgetException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "replay",
        description = "Run the job stored in DIR again, over its journal. DIR is left as it is.",
        footer = {
            "%nExample:",
            "  millrace bars examples/trades.csv --every 1m --dir run/today --out bars.csv",
            "  millrace replay run/today --workers 2 | cmp - bars.csv"
        })
final class ReplayCommand implements Callable<Integer> {
    private final Shell shell;

    @Parameters(paramLabel = "DIR", description = "The --dir of an earlier run.")
    private Path dir = Path.of("");

    @Mixin
    private final RangeOptions range = new RangeOptions();

    @Option(
            names = "--query",
            paramLabel = "NAME",
            description = "Whose results to write, if a job file has several outputs.")
    private @Nullable String query;

    @Option(
            names = "--source",
            paramLabel = "NAME",
            description = "Whose rows go to --late and --rejects, if a job file has several sources.")
    private @Nullable String source;

    @Mixin
    private final ResultOptions result = new ResultOptions();

    @Mixin
    private final AsideOptions aside = new AsideOptions();

    @Mixin
    private final KafkaOptions kafka = new KafkaOptions();

    @Mixin
    private final RunningOptions running = new RunningOptions();

    @Mixin
    final CommonOptions common = new CommonOptions();

    ReplayCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() throws IOException {
        running.check();
        JobDirectory directory = new JobDirectory(dir);
        directory.requireJournal();
        StoredJob stored = directory.read();
        Job job = stored.job();
        Outputs outputs = outputs(job);
        outputs.check(List.of(dir));
        Wiring wiring = new Wiring(job, outputs, shell.messages());
        wiring.leftOut().areReplayedFrom(dir);
        Pipeline pipeline = Pipeline.create();

        boolean finished = directory.finish().isPresent();
        Stats stats;
        try (Monitor monitor = running.monitor(job, shell.messages());
                ProgressLine progress = new ProgressLine(shell.messages())) {
            wiring.wire(pipeline, stored.shapes(), /* live= */ false, () -> false, monitor);
            EngineBuilder builder = running.builder(pipeline, wiring::passOn);
            monitor.replaying(pipeline, builder);
            progress.show(() -> "Replaying");
            stats = builder.replay(dir, range.range(job.zone()));
        } catch (MemoryBudgetException e) {
            throw wiring.explain(e, running, false);
        }
        if (stored.amended()) {
            shell.messages()
                    .warn(
                            "The job in " + dir
                                    + " has been changed since it began. These are its present results, and those that it wrote before the change may differ.");
        }
        if (range.isPart() && wiring.results(stats) == 0) {
            shell.messages()
                    .warn("No result lies in that range. --from and --to are times at which rows were journaled,"
                            + " and not those in the rows; 'millrace journal info " + dir + "' shows them.");
        }
        if (!finished && !range.hasEnd()) {
            shell.messages()
                    .warn("The run in " + dir + " has not finished, so "
                            + job.query().pending().leftOut + " are left out.");
        }
        return wiring.report(stats, true);
    }

    private Outputs outputs(Job job) {
        Outputs outputs = new Outputs(shell);
        List<String> results = job.query().results();
        boolean wantsOnlyAside =
                results.size() > 1 && query == null && result.out().isEmpty() && aside.isGiven();
        if (!wantsOnlyAside) {
            String sink = choose("--query", query, results, "outputs");
            result.addTo(outputs, sink, job.query().scopeOf(sink), kafka, this::unlessTheRunsOwn);
        }
        if (aside.isGiven() || source != null) {
            boolean shared = job.scopes().containsKey(Scope.JOB);
            aside.addTo(
                    outputs,
                    shared
                            ? Scope.JOB
                            : new Scope(choose(
                                    "--source",
                                    source,
                                    List.copyOf(job.sources().keySet()),
                                    "sources")));
        }
        return outputs;
    }

    private String choose(String option, @Nullable String given, List<String> names, String what) {
        return names.stream()
                .filter(name -> given == null ? names.size() == 1 : name.equalsIgnoreCase(given))
                .findFirst()
                .orElseThrow(() -> CommandException.usage("The " + what + " of the job in " + dir + " are "
                        + String.join(", ", names) + ". Pick one with " + option + "."));
    }

    private RowOutput unlessTheRunsOwn(String address, Map<String, String> properties) {
        RowOutput topic = RowOutput.topic(address, properties);
        if (topic.isOutputOf(dir)) {
            throw CommandException.usage("--out is the topic that the run in " + dir
                    + " writes to, and a replay would double its results. Name another.");
        }
        return topic;
    }
}
