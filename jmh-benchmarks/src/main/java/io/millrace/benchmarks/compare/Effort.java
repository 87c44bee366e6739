package io.millrace.benchmarks.compare;

import java.time.Duration;

/**
 * How long a comparison runs.
 *
 * @param openRounds in so many rounds every entrant runs; in the rest, only each contender's best so far
 * @param warmUp the untimed part of a run
 * @param timed the least time that is measured in each JVM
 */
record Effort(int rounds, int openRounds, Duration warmUp, Duration timed) {
    static final Effort FULL = new Effort(5, 3, Duration.ofSeconds(5), Duration.ofSeconds(6));
    static final Effort QUICK = new Effort(2, 1, Duration.ofMillis(1500), Duration.ofSeconds(1));

    Effort withRounds(int other) {
        return new Effort(other, Math.min(openRounds, other), warmUp, timed);
    }
}
