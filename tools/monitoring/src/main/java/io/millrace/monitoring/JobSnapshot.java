package io.millrace.monitoring;

import io.millrace.Explanation;
import io.millrace.Metrics;
import io.millrace.Standby;
import io.millrace.diagnostic.Diagnostic;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A job at one moment.
 *
 * @param failure the cause in the user's terms, if it has failed
 * @param metrics empty until its engine has been built
 * @param diagnostics what holds now: what it waits for, and what is wrong
 * @param outputs the names of the sinks that take results, as opposed to late and unreadable rows
 * @param standby how ready it is to take over, while it stands by
 */
record JobSnapshot(
        JobState state,
        @Nullable String failure,
        List<Explanation.Step> plan,
        Optional<Metrics> metrics,
        List<Diagnostic> diagnostics,
        List<String> outputs,
        Optional<Standby.Status> standby) {
    /** The results of all of the outputs. */
    long results() {
        return metrics.stream()
                .flatMapToLong(now -> outputs.stream().mapToLong(now.stats()::results))
                .sum();
    }

    List<Diagnostic> problems() {
        return diagnostics.stream().filter(JobSnapshot::isWarning).toList();
    }

    static boolean isWarning(Diagnostic diagnostic) {
        return diagnostic.kind() != Diagnostic.Kind.NOTE && diagnostic.kind() != Diagnostic.Kind.AWAITING_INPUT;
    }
}
