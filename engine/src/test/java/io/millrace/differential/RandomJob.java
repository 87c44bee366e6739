package io.millrace.differential;

import io.millrace.Source;
import io.millrace.WindowResults;
import io.millrace.row.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** Builds a job of one to three sources and one to three chains of steps. A chain may begin at any earlier flow. */
final class RandomJob {
    private static final int MAX_COLUMNS = 26;

    private final JobDraft job;
    private final Dice dice;
    private final List<RandomSource> sources = new ArrayList<>();
    private final List<Branch> branches = new ArrayList<>();

    private RandomJob(JobDraft job) {
        this.job = job;
        this.dice = job.dice();
    }

    /** Fills the draft's pipeline, and returns its sources. */
    static List<RandomSource> build(JobDraft job, Transcript transcript) {
        return build(job, transcript, RandomSource::addTo);
    }

    /** Likewise, with sources that a function adds. */
    static List<RandomSource> build(
            JobDraft job, Transcript transcript, BiFunction<JobDraft, Schema, RandomSource> newSource) {
        RandomJob random = new RandomJob(job);
        random.addSources(newSource);
        if (job.dice().percent(60)) {
            transcript.addRejectSink("rejects", job.pipeline().sources());
        }
        random.addChains();
        return List.copyOf(random.sources);
    }

    private void addSources(BiFunction<JobDraft, Schema, RandomSource> newSource) {
        int count = dice.oneOf(1, 1, 1, 2, 2, 3);
        Schema schema = RandomRows.schema(dice);
        for (int i = 0; i < count; i++) {
            RandomSource random = newSource.apply(job, dice.percent(70) ? schema : RandomRows.schema(dice));
            Source source = random.source();
            sources.add(random);
            branches.add(new Branch(
                    source.name(), source, job.shape().rows() / count + 1, List.of(), random.ingestTime(), true));
            if (dice.percent(35)) {
                job.sink(source.name() + ".late", source.late());
            }
        }
    }

    private void addChains() {
        int chains = dice.oneOf(1, 1, 2, 2, 3);
        for (int i = 0; i < chains; i++) {
            Branch branch = dice.percent(70) ? branches.get(i % sources.size()) : dice.pick(branches);
            for (int steps = dice.oneOf(1, 1, 2, 2, 3, 4); steps > 0; steps--) {
                if (dice.percent(12)) {
                    job.sink(branch.name(), branch.flow());
                }
                branch = addStep(branch.schema().columns().size() > MAX_COLUMNS ? RowSteps.map(job, branch) : branch);
                branches.add(branch);
            }
            for (int sinks = dice.percent(12) ? 2 : 1; sinks > 0; sinks--) {
                job.sink(branch.name(), branch.flow());
            }
        }
    }

    private Branch addStep(Branch input) {
        // Only steps without state can follow results that update.
        return switch (dice.between(0, input.flow().canUpdate() ? 6 : 30)) {
            case 0, 1, 2 -> RowSteps.filter(job, input);
            case 3, 4 -> RowSteps.map(job, input);
            case 5, 6 -> RowSteps.union(job, input, branches);
            case 7, 8, 9, 10, 11 -> JoinStep.add(job, input, branches);
            case 12, 13, 14 -> KeyedSteps.rolling(job, input);
            case 15 -> KeyedSteps.deduplicate(job, input);
            case 16, 17 -> KeyedSteps.process(job, input);
            case 18 -> KeyedSteps.pattern(job, input);
            case 19 -> input.rankable() ? TopStep.add(job, input, List.of()) : KeyedSteps.pattern(job, input);
            case 20 ->
                input.flow() instanceof WindowResults
                        ? RowSteps.lateRows(job, input)
                        : KeyedSteps.deduplicate(job, input);
            default -> WindowStep.add(job, input);
        };
    }
}
