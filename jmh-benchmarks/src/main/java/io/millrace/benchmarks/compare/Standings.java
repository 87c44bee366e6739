package io.millrace.benchmarks.compare;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** All scores on one workload. */
record Standings(String workload, List<Score> scores) {
    /**
     * The configuration with the highest median, if the contender takes part. Millrace's must have run in every round, so that one
     * lucky round never stands for it.
     */
    Optional<Score> best(Contender contender) {
        Comparator<Score> byRounds = Comparator.comparingInt(
                score -> contender == Contender.MILLRACE ? score.rounds().size() : 0);
        return scores.stream()
                .filter(score -> score.entrant().contender() == contender
                        && score.entrant().competes())
                .max(byRounds.thenComparingDouble(Score::medianRowsPerSecond));
    }

    /** The best configuration of whichever other engine is faster. */
    Optional<Score> fasterPeer() {
        return Stream.of(Contender.FLINK, Contender.JET)
                .flatMap(peer -> best(peer).stream())
                .max(Comparator.comparingDouble(Score::medianRowsPerSecond));
    }

    /** Whether it is any of Millrace's that compete, or of the faster peer's: one unlucky round must not put out a contender's best. */
    boolean decidesRatio(Score score) {
        return score.entrant().contender() == Contender.MILLRACE
                ? score.entrant().competes()
                : fasterPeer()
                        .filter(peer ->
                                peer.entrant().contender() == score.entrant().contender())
                        .isPresent();
    }

    boolean isBest(Score score) {
        return best(score.entrant().contender()).equals(Optional.of(score));
    }
}
