package io.millrace.benchmarks.against;

import io.millrace.benchmarks.rig.Ballast;
import io.millrace.benchmarks.rig.Scratch;
import io.millrace.benchmarks.rig.TrialException;
import io.millrace.benchmarks.rig.TrialJvm;
import io.millrace.error.MillraceException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Runs each query over each input on both builds in turns, and prints a line for each as soon as it is known. */
public final class Against {
    private static final int ROUNDS = 5;
    private static final long BALLAST_BYTES = 1L << 30;
    private static final int EXIT_FAILURE = 1;
    private static final int EXIT_USAGE = 2;

    private final TrialJvm tree = TrialJvm.with(TrialJvm.MILLRACE_FLAGS);
    private final TrialJvm base;
    private final Optional<Path> tmpfs = Scratch.tmpfs();

    /** The program's classes come first on the class path, and the other build's engine and libraries follow them. */
    private Against(Path baseBuild) throws IOException {
        String program = tree.classPath().substring(0, tree.classPath().indexOf(File.pathSeparatorChar) + 1);
        base = tree.withClassPath(program
                + Files.readString(baseBuild.resolve("jmh-benchmarks/target/classpath"))
                        .strip());
    }

    /** Takes, from the script, the commit's name, the directory of its build, and perhaps a CSV file. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Map<String, Ticks> inputs = new LinkedHashMap<>();
        inputs.put("generated", Ticks.generated());
        if (arguments.length > 2) {
            try {
                inputs.put("real", CsvTicks.read(Path.of(arguments[2])));
            } catch (MillraceException | IllegalArgumentException | ArithmeticException e) {
                System.err.println("Cannot take trades from " + arguments[2] + ". " + e.getMessage());
                System.exit(EXIT_USAGE);
            }
        }
        try {
            new Against(Path.of(arguments[1])).run(arguments[0], inputs);
        } catch (TrialException e) {
            System.err.println(e.getMessage());
            System.exit(EXIT_FAILURE);
        }
    }

    private void run(String commit, Map<String, Ticks> inputs) throws IOException, InterruptedException {
        System.out.printf(
                Locale.ROOT,
                "Journals on %s, %d CPUs, Java %s.%n"
                        + "Millions of rows a second: the median of %d rounds, with the least and the most.%n%n%s%n",
                tmpfs.isPresent() ? "tmpfs" : "disk",
                Runtime.getRuntime().availableProcessors(),
                Runtime.version(),
                ROUNDS,
                Pairing.heading(commit));
        boolean agree = true;
        try (Scratch scratch = new Scratch(Scratch.disk())) {
            for (Map.Entry<String, Ticks> input : inputs.entrySet()) {
                Path ticks = scratch.path().resolve(input.getKey());
                input.getValue().write(ticks);
                for (Query query : Query.values()) {
                    Pairing pairing = runRounds(query.title() + ", " + input.getKey(), query, ticks);
                    System.out.println(pairing.line());
                    agree &= pairing.checksumsAgree();
                }
            }
        }
        if (!agree) {
            throw new TrialException("The runs marked DIFFER gave other results, or gave them in another order.");
        }
    }

    private Pairing runRounds(String title, Query query, Path ticks) throws IOException, InterruptedException {
        Pairing pairing = new Pairing(title);
        for (int round = 0; round < ROUNDS; round++) {
            pairing.addRound(
                    measure(base, title + ", on the commit,", query, ticks),
                    measure(tree, title + ", on the working tree,", query, ticks));
        }
        return pairing;
    }

    private Outcome measure(TrialJvm jvm, String title, Query query, Path ticks)
            throws IOException, InterruptedException {
        try (Scratch run = new Scratch(tmpfs.orElse(Scratch.disk()))) {
            if (tmpfs.isPresent()) {
                Ballast.fillAndDelete(run.path(), BALLAST_BYTES);
            }
            return Outcome.parse(jvm.run(title, Program.class, List.of(query, ticks, run.path()), run));
        }
    }
}
