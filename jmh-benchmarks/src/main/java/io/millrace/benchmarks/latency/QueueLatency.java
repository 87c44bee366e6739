package io.millrace.benchmarks.latency;

import static java.util.Objects.requireNonNull;

import io.millrace.benchmarks.rig.Ballast;
import io.millrace.benchmarks.rig.Scratch;
import io.millrace.benchmarks.rig.TrialJvm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/** Measures the time from a row's publication until a stock Chronicle tailer in another process has read its result. */
public final class QueueLatency {
    private static final String USAGE = "Usage: jmh-benchmarks/chronicle [ROWS_A_SECOND [ROUNDS [SECONDS]]]";
    private static final int WARM_UP_SECONDS = 5;
    private static final long BALLAST_BYTES = 512 << 20;
    private static final double MOST_HOPS = 3;
    private static final TrialJvm JVM = TrialJvm.with("-XX:+UseSerialGC -Xms256m -Xmx256m");

    private QueueLatency() {}

    public static void main(String[] arguments) throws IOException, InterruptedException, ExecutionException {
        if (arguments.length > 3 || !Stream.of(arguments).allMatch(number -> number.matches("[1-9][0-9]{0,6}"))) {
            System.err.println(USAGE);
            System.exit(2);
        }
        int[] given = {100_000, 3, 2};
        for (int i = 0; i < arguments.length; i++) {
            given[i] = Integer.parseInt(arguments[i]);
        }
        Path place = Scratch.tmpfs().orElse(Scratch.disk());
        Map<QueuePublisher, List<double[]>> rounds = new EnumMap<>(QueuePublisher.class);
        for (int round = 1; round <= given[1]; round++) {
            for (QueuePublisher publisher : QueuePublisher.values()) {
                double[] micros = measure(publisher, given[0], given[2], place);
                System.err.printf("Round %d, %s: p50 %.2f, p99 %.2f%n", round, publisher.title, micros[0], micros[1]);
                rounds.computeIfAbsent(publisher, first -> new ArrayList<>()).add(micros);
            }
        }
        System.out.printf(
                "%,d rows a second on %d cores, in %s. Microseconds, and medians of %d round(s).%n",
                given[0], Runtime.getRuntime().availableProcessors(), place, given[1]);
        System.out.printf("%-28s %9s %9s %12s %12s%n", "", "p50", "p99", "hops at p50", "hops at p99");
        List<double[]> hop = requireNonNull(rounds.get(QueuePublisher.ONE_HOP));
        rounds.forEach((publisher, micros) -> System.out.printf(
                "%-28s %9.2f %9.2f %12.2f %12.2f%n",
                publisher.title,
                median(micros, 0),
                median(micros, 1),
                median(micros, 0) / median(hop, 0),
                median(micros, 1) / median(hop, 1)));
        boolean isMet = median(requireNonNull(rounds.get(QueuePublisher.NO_WORKER)), 0) <= MOST_HOPS * median(hop, 0);
        System.out.printf("Must, within %.0f hops at p50 with no worker: %s.%n", MOST_HOPS, isMet ? "met" : "MISSED");
    }

    /** Returns the p50 and the p99. */
    private static double[] measure(QueuePublisher publisher, int rate, int seconds, Path place)
            throws IOException, InterruptedException, ExecutionException {
        try (Scratch data = new Scratch(place);
                Scratch ofTailer = new Scratch(place)) {
            Ballast.fillAndDelete(data.path(), BALLAST_BYTES);
            List<Object> arguments = List.of(publisher.name(), rate, WARM_UP_SECONDS, seconds, data.path());
            FutureTask<List<String>> tailer =
                    new FutureTask<>(() -> JVM.run("The tailer", QueueTailer.class, arguments, ofTailer));
            new Thread(tailer, "tailer").start();
            JVM.run(publisher.title, QueuePublisher.class, arguments, data);
            return tailer.get().stream()
                    .mapToDouble(nanos -> Long.parseLong(nanos) / 1e3)
                    .toArray();
        }
    }

    private static double median(List<double[]> rounds, int figure) {
        double[] sorted =
                rounds.stream().mapToDouble(round -> round[figure]).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
