package io.millrace.internal.recovery;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.internal.checkpoint.Manifest;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.dispatch.FailureLatch;
import io.millrace.internal.dispatch.Stages;
import io.millrace.internal.dispatch.StartPoint;
import io.millrace.internal.metrics.RunStatus;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.sequencer.Sequencer;
import io.millrace.internal.sequencer.SignalSender;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The run that {@link Recovery} or {@link Replay} brings to its start point. Only the thread that starts the run calls it. */
public interface Launcher {
    Plan plan();

    FailureLatch failure();

    RunStatus status();

    void warn(Diagnostic warning);

    /**
     * Builds the operators, with the state of a start point. They are the caller's until {@link #launch}.
     *
     * @throws io.millrace.internal.state.snapshot.SnapshotException if that state is damaged
     */
    Stages stagesAt(StartPoint start);

    /** Starts the threads, and opens the sinks where the stages' start point has them. */
    default SignalSender launch(Stages stages) {
        return launch(stages, stages.start().state(), sink -> true);
    }

    /** Starts the threads, and opens the sinks as {@link #openSinks} does. */
    default SignalSender launch(Stages stages, @Nullable Manifest outputs, Predicate<String> mayRetract) {
        startThreads(stages);
        openSinks(outputs, mayRetract);
        return signals();
    }

    /** The first half of a launch. */
    void startThreads(Stages stages);

    /**
     * The second half of a launch.
     *
     * @param outputs the checkpoint whose positions the sinks go on from, unless they begin anew
     * @param mayRetract which sinks, by name, may replace what they hold beyond those
     */
    void openSinks(@Nullable Manifest outputs, Predicate<String> mayRetract);

    /**
     * Has some work launch a second run, with the same settings and failure, and stops that afterwards. No one is told of its warnings or
     * its metrics.
     *
     * @param scratch where its RocksDB works
     */
    void runAside(Plan part, RunDirectory scratch, Consumer<Launcher> work);

    /** The budget for state. */
    long memoryBytes();

    /** There is one from the launch on. */
    Sequencer sequencer();

    /** There is one from the launch on. */
    SignalSender signals();
}
