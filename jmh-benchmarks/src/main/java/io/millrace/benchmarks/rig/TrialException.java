package io.millrace.benchmarks.rig;

/** A trial failed, hung or gave wrong results, so the benchmark has no figures. */
public final class TrialException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public TrialException(String message) {
        super(message);
    }
}
