package io.millrace.benchmarks.compare;

import io.millrace.benchmarks.rig.TrialException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Runs the throughput table. Figures go to stdout, and progress to stderr. */
public final class Compare {
    private static final int EXIT_FAILURE = 1;
    private static final int EXIT_USAGE = 2;

    private Compare() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (List.of(arguments).contains("--help")) {
            System.out.println(Options.USAGE);
            return;
        }
        Options options;
        try {
            options = Options.parse(List.of(arguments));
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage() + "\n" + Options.USAGE);
            System.exit(EXIT_USAGE);
            return;
        }
        try {
            run(options);
        } catch (TrialException e) {
            System.err.println(e.getMessage());
            System.exit(EXIT_FAILURE);
        }
    }

    private static void run(Options options) throws IOException, InterruptedException {
        Storage storage = Storage.find();
        List<Standings> all = new ArrayList<>();
        for (Workload workload : options.workloads()) {
            if (!options.entrants(workload, storage).isEmpty()) {
                all.add(measure(workload, options, storage));
            }
        }
        if (all.isEmpty()) {
            System.err.println(
                    "No entrant has " + String.join(" and ", options.only()) + " in its title.\n" + Options.USAGE);
            System.exit(EXIT_USAGE);
        }
        System.out.print(Report.heading(storage));
        all.forEach(standings -> System.out.print(Report.table(standings, storage)));
        if (options.json().isPresent()) {
            Files.writeString(options.json().get(), Report.json(all));
        }
        if (options.plot().isPresent()) {
            Files.writeString(options.plot().get(), Chart.of(all));
        }
    }

    /** Entrants take turns, so that a slow spell of the machine falls on all of them. */
    private static Standings measure(Workload workload, Options options, Storage storage)
            throws IOException, InterruptedException {
        Effort effort = options.effort();
        List<Score> scores = new ArrayList<>();
        options.entrants(workload, storage).forEach(entrant -> scores.add(new Score(entrant, List.of())));
        for (int round = 1; round <= effort.rounds(); round++) {
            Standings soFar = new Standings(workload.name(), List.copyOf(scores));
            for (int i = 0; i < scores.size(); i++) {
                Score score = scores.get(i);
                if (options.alwaysRuns(workload, score.entrant(), round) || soFar.decidesRatio(score)) {
                    Measurement measurement = new Trial(workload, score.entrant(), effort, storage).measure();
                    scores.set(i, score.with(measurement));
                    System.err.printf(
                            Locale.ROOT,
                            "%s, round %d of %d: %s: %.2f million rows a second%n",
                            workload.name(),
                            round,
                            effort.rounds(),
                            score.entrant().title(storage),
                            measurement.timing().rowsPerSecond() / 1e6);
                }
            }
        }
        return new Standings(workload.name(), List.copyOf(scores));
    }
}
