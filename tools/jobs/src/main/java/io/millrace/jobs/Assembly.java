package io.millrace.jobs;

import io.millrace.EngineBuilder;
import io.millrace.Pipeline;
import io.millrace.jobs.internal.query.JobDefinition;
import io.millrace.jobs.internal.query.SourceShape;
import io.millrace.jobs.spec.Execution;
import io.millrace.jobs.spec.Retention;
import io.millrace.jobs.spec.Storage;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A job wired to its outputs, with the builder of its engine. No input or output is opened for it, so a standby can make one.
 *
 * @param live whether an input can be read only as it arrives
 * @param givenUp is set when an input has failed, so that no output passes for complete
 */
record Assembly(
        JobDefinition job,
        Map<String, SourceShape> shapes,
        boolean live,
        Pipeline pipeline,
        Wiring.Ends ends,
        AtomicBoolean givenUp,
        EngineBuilder builder) {
    static Assembly of(
            JobSpec spec,
            Execution execution,
            JobDefinition job,
            Wiring wiring,
            Map<String, SourceShape> shapes,
            boolean live) {
        AtomicBoolean givenUp = new AtomicBoolean();
        Pipeline pipeline = Pipeline.create();
        Wiring.Ends ends = wiring.wire(job, pipeline, shapes, live, givenUp::get);
        EngineBuilder builder = storing(wiring.builder(pipeline, execution), spec.storage());
        return new Assembly(job, shapes, live, pipeline, ends, givenUp, builder);
    }

    private static EngineBuilder storing(EngineBuilder builder, @Nullable Storage storage) {
        if (storage != null) {
            builder.directory(storage.dir()).sync(storage.sync());
            Optional.ofNullable(storage.checkpointEvery()).ifPresent(builder::checkpointEvery);
            Optional.ofNullable(storage.savepoint()).ifPresent(builder::savepoint);
            Optional.ofNullable(storage.warmUp())
                    .ifPresent(
                            warm -> builder.warmUp(warm.runs(), Objects.requireNonNullElse(warm.until(), Instant.MIN)));
            Optional.ofNullable(storage.backup()).ifPresent(builder::backup);
            if (storage.retain() instanceof Retention.Age age) {
                builder.retain(age.keep());
            } else if (storage.retain() instanceof Retention.Size size) {
                builder.retainBytes(size.keepBytes());
            }
        }
        return builder;
    }

    /** Whether it is the one that these inputs would get. */
    boolean isFor(JobDefinition wanted, OpenInputs inputs) {
        return job.equals(wanted) && shapes.equals(inputs.shapes()) && live == inputs.isLive();
    }
}
