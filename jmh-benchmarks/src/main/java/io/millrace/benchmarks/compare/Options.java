package io.millrace.benchmarks.compare;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * The command line of {@link Compare}.
 *
 * @param only what an entrant's title must all contain, in any letter case, for it to run
 */
record Options(
        Effort effort,
        boolean quick,
        Optional<Path> json,
        Optional<Path> plot,
        List<String> only,
        List<Workload> workloads) {
    static final String USAGE = """
            Usage: jmh-benchmarks/compare [--quick] [--rounds N] [--only NAME]... [--json FILE] [--plot FILE.svg] [WORKLOAD...]
            --only runs just the entrants with NAME in their title, each in every round: --only millrace --only tmpfs
            JAVA_OPTS holds flags for the JVMs that are measured.""";

    /** Throws {@link IllegalArgumentException}, with a message for the user, before any time is spent on measuring. */
    static Options parse(List<String> arguments) {
        Effort effort = Effort.FULL;
        OptionalInt rounds = OptionalInt.empty();
        Optional<Path> json = Optional.empty();
        Optional<Path> plot = Optional.empty();
        List<String> only = new ArrayList<>();
        List<Workload> workloads = new ArrayList<>();
        for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
            String argument = rest.next();
            if (argument.equals("--quick")) {
                effort = Effort.QUICK;
            } else if (argument.equals("--json")) {
                json = Optional.of(file(argument, rest));
            } else if (argument.equals("--plot")) {
                plot = Optional.of(file(argument, rest));
            } else if (argument.equals("--rounds")) {
                rounds = OptionalInt.of(rounds(rest));
            } else if (argument.equals("--only")) {
                only.add(name(rest));
            } else if (argument.startsWith("-")) {
                throw new IllegalArgumentException("There is no option " + argument + ".");
            } else {
                workloads.add(Workload.named(argument));
            }
        }
        if (plot.isPresent() && !only.isEmpty()) {
            throw new IllegalArgumentException("--plot draws every contender, so it does not go with --only.");
        }
        return new Options(
                effort.withRounds(rounds.orElse(effort.rounds())),
                effort.equals(Effort.QUICK),
                json,
                plot,
                only,
                workloads.isEmpty() ? Workload.all() : workloads);
    }

    /** The entrants of a workload that are to run. */
    List<Entrant> entrants(Workload workload, Storage storage) {
        return workload.entrants().stream()
                .filter(storage::admits)
                .filter(entrant -> !isLeftOut(workload, entrant))
                .filter(entrant -> only.stream().allMatch(entrant.title(storage).toLowerCase(Locale.ROOT)::contains))
                .toList();
    }

    /**
     * To save time, a quick run has the other forms of symbol, and the journal on disk, on one workload alone. Nor has it the
     * configurations of a peer that another always beats.
     */
    private boolean isLeftOut(Workload workload, Entrant entrant) {
        boolean isVariant = !entrant.competes() && !entrant.configuration().equals(Entrant.NO_CHECKPOINTS);
        return quick
                && only.isEmpty()
                && (workload.isOutclassed(entrant) || (isVariant && !workload.repeatsAllOfMillrace()));
    }

    /** Whether an entrant runs in a round, counted from 1, even if it decides no ratio to a peer. */
    boolean alwaysRuns(Workload workload, Entrant entrant, int round) {
        return round <= effort.openRounds()
                || !only.isEmpty()
                || (entrant.contender() == Contender.MILLRACE && workload.repeatsAllOfMillrace());
    }

    private static String name(Iterator<String> rest) {
        String name = rest.hasNext() ? rest.next() : "";
        if (name.isEmpty() || name.startsWith("--")) {
            throw new IllegalArgumentException("--only needs a part of an entrant's title, such as millrace.");
        }
        return name.toLowerCase(Locale.ROOT);
    }

    private static int rounds(Iterator<String> rest) {
        String number = rest.hasNext() ? rest.next() : "";
        if (!number.matches("[1-9][0-9]?")) {
            throw new IllegalArgumentException("--rounds needs a number from 1 to 99.");
        }
        return Integer.parseInt(number);
    }

    private static Path file(String option, Iterator<String> rest) {
        String name = rest.hasNext() ? rest.next() : "";
        if (name.isEmpty() || name.startsWith("--")) {
            throw new IllegalArgumentException(option + " needs the name of a file.");
        }
        Path file = Path.of(name).toAbsolutePath();
        Path parent = file.getParent();
        boolean writable = Files.exists(file)
                ? Files.isWritable(file) && !Files.isDirectory(file)
                : parent != null && Files.isDirectory(parent) && Files.isWritable(parent);
        if (!writable) {
            throw new IllegalArgumentException(
                    "Cannot write " + file + ". Name a file in a directory that you can write to.");
        }
        return file;
    }
}
