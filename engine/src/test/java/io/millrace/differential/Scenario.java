package io.millrace.differential;

import io.millrace.Engine;
import io.millrace.EngineBuilder;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** The job and input of one seed. It can be run once. */
final class Scenario {
    private final Transcript transcript = new Transcript();
    private final AtomicLong clock = new AtomicLong();
    private final JobDraft job;
    private final List<RandomSource> sources;

    Scenario(long seed) {
        Dice dice = new Dice(seed);
        job = new JobDraft(dice, InputShape.random(dice), transcript);
        sources = RandomJob.build(job, transcript);
    }

    /** A line for each source, step and sink. */
    List<String> description() {
        return job.description();
    }

    /** What the sinks have been given so far, also after a run that threw. */
    Transcript transcript() {
        return transcript;
    }

    Transcript run(RunSettings settings) {
        try (Engine engine = builder(settings).start()) {
            return feed(engine);
        }
    }

    EngineBuilder builder(RunSettings settings) {
        clock.set(job.shape().startNanos());
        return settings.builder(job.pipeline(), clock);
    }

    /** Sends the input to an engine of its {@link #builder}. */
    Transcript feed(Engine engine) {
        new Feed(job.dice(), job.shape(), engine, clock, transcript).run(sources);
        return transcript;
    }
}
