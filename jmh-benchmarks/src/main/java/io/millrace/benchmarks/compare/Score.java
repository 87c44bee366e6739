package io.millrace.benchmarks.compare;

import io.millrace.benchmarks.rig.Timing;
import java.util.List;
import java.util.stream.Stream;

/** An entrant's measurements on one workload, one for each round that it ran in. */
record Score(Entrant entrant, List<Measurement> rounds) {
    Score with(Measurement round) {
        return new Score(
                entrant, Stream.concat(rounds.stream(), Stream.of(round)).toList());
    }

    double medianRowsPerSecond() {
        double[] rates = sortedRates();
        return (rates[(rates.length - 1) / 2] + rates[rates.length / 2]) / 2;
    }

    double leastRowsPerSecond() {
        return sortedRates()[0];
    }

    double mostRowsPerSecond() {
        return sortedRates()[rounds.size() - 1];
    }

    double bytesPerRow() {
        return rounds.stream()
                .map(Measurement::timing)
                .reduce(Timing.NONE, Timing::plus)
                .bytesPerRow();
    }

    double journalBytesPerRow() {
        return rounds.stream()
                .mapToDouble(Measurement::journalBytesPerRow)
                .average()
                .orElseThrow();
    }

    private double[] sortedRates() {
        return rounds.stream()
                .map(Measurement::timing)
                .mapToDouble(Timing::rowsPerSecond)
                .sorted()
                .toArray();
    }
}
