package io.millrace.benchmarks.compare;

import java.time.Duration;

/**
 * How long a comparison runs.
 *
 * @param openRounds in so many rounds every entrant runs; in the rest, only Millrace's that compete and all of the faster peer's
 * @param warmUp the untimed part of a run. It is long because the JIT compiler shares the cores with the job
 * @param timed the least time that is measured in each JVM
 */
record Effort(int rounds, int openRounds, Duration warmUp, Duration timed) {
    static final Effort FULL = new Effort(5, 3, Duration.ofSeconds(10), Duration.ofSeconds(6));
    static final Effort QUICK = new Effort(1, 1, Duration.ofSeconds(7), Duration.ofSeconds(2));

    Effort withRounds(int other) {
        return new Effort(other, Math.min(openRounds, other), warmUp, timed);
    }
}
