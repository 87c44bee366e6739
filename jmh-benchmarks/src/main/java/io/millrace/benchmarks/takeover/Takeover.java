package io.millrace.benchmarks.takeover;

import io.millrace.Checkpoint;
import io.millrace.Checkpoints;
import io.millrace.benchmarks.rig.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Kills the {@code bars} command, which holds much state, and times the first result of a trade that came after the kill. A standby
 * and a restart take turns.
 */
public final class Takeover {
    private static final int DEFAULT_MIB = 1024;
    private static final String USAGE =
            "Usage: jmh-benchmarks/takeover [MIB]\nMIB is the size of a full snapshot; the default is " + DEFAULT_MIB
                    + ".";
    private static final int EXIT_USAGE = 2;
    private static final int ROUNDS = 5;
    private static final int SAMPLE_BARS = 100_000;
    private static final Duration TRADING = Duration.ofSeconds(5);
    private static final long POLL_MILLIS = 20;

    private final Path scratch;
    private final Market market;
    private final List<Process> started = new CopyOnWriteArrayList<>();

    private Takeover(Path scratch) throws IOException {
        this.scratch = scratch;
        market = new Market(scratch);
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (List.of(arguments).contains("--help")) {
            System.out.println(USAGE);
            return;
        }
        if (arguments.length > 1 || (arguments.length == 1 && !arguments[0].matches("[1-9]\\d{0,4}"))) {
            System.err.println(USAGE);
            System.exit(EXIT_USAGE);
        }
        try (Scratch scratch = new Scratch(Scratch.disk())) {
            Takeover benchmark = new Takeover(scratch.path());
            Runtime.getRuntime().addShutdownHook(new Thread(benchmark::killAll));
            try {
                benchmark.fill((arguments.length == 0 ? DEFAULT_MIB : Long.parseLong(arguments[0])) << 20);
                benchmark.measure();
            } finally {
                benchmark.killAll();
            }
        }
    }

    /** A sample tells how many open bars make the size. */
    private void fill(long bytes) throws IOException, InterruptedException {
        long sampleBytes = runUpTo(SAMPLE_BARS);
        long stateBytes = runUpTo(Math.max(SAMPLE_BARS, bytes * SAMPLE_BARS / sampleBytes + 1));
        System.out.printf(
                Locale.ROOT,
                "%,d open bars, %,d MiB in a checkpoint, on %d CPUs and Java %s.%n",
                market.openBars(),
                stateBytes >> 20,
                Runtime.getRuntime().availableProcessors(),
                Runtime.version());
    }

    /** Returns the size of the checkpoint at the run's stop. */
    private long runUpTo(long openBars) throws IOException, InterruptedException {
        market.openBarsUpTo(openBars);
        market.sendProbe();
        Process job = start("--checkpoint-every", "0s");
        market.awaitProbe(job);
        job.destroy();
        job.waitFor();
        List<Checkpoint> checkpoints = Checkpoints.list(scratch.resolve("run"));
        return checkpoints.get(checkpoints.size() - 1).bytes();
    }

    private void measure() throws IOException, InterruptedException {
        double[] warm = new double[ROUNDS];
        double[] cold = new double[ROUNDS];
        Process active = start();
        market.sendProbe();
        market.awaitProbe(active);
        for (int round = 0; round < ROUNDS; round++) {
            Process standby = start("--standby");
            while (standby.isAlive() && !Files.readString(log(started.size())).contains("ready to take over")) {
                Thread.sleep(POLL_MILLIS);
            }
            long killedNanos = tradeAndKill(active);
            market.awaitProbe(standby);
            warm[round] = (System.nanoTime() - killedNanos) / 1e9;

            killedNanos = tradeAndKill(standby);
            standby.waitFor();
            active = start();
            market.awaitProbe(active);
            cold[round] = (System.nanoTime() - killedNanos) / 1e9;
        }
        market.checkBars();
        System.out.println("From SIGKILL to the first new result, " + ROUNDS + " times each:");
        double ratio = report("standby", warm) / report("restart", cold);
        System.out.printf(Locale.ROOT, "  a takeover takes %.2f of a restart's time%n", ratio);
    }

    /** Returns the moment of the kill. */
    private long tradeAndKill(Process job) throws IOException {
        market.trade(TRADING);
        long killedNanos = System.nanoTime();
        job.destroyForcibly();
        market.sendProbe();
        return killedNanos;
    }

    /** Returns the median. */
    private static double report(String label, double[] seconds) {
        Arrays.sort(seconds);
        System.out.printf(
                Locale.ROOT,
                "  %s  median %.3f s, from %.3f to %.3f%n",
                label,
                seconds[ROUNDS / 2],
                seconds[0],
                seconds[ROUNDS - 1]);
        return seconds[ROUNDS / 2];
    }

    private Process start(String... options) throws IOException {
        List<String> command =
                new ArrayList<>(List.of(System.getProperty("millrace.launcher"), "bars", market.trades.toString()));
        command.addAll(
                List.of("--follow", "--every-trades", "2", "--out-of-order", "0s", "--out", market.bars.toString()));
        command.addAll(List.of("--dir", scratch.resolve("run").toString()));
        command.addAll(List.of(options));
        Process process = new ProcessBuilder(command)
                .redirectError(log(started.size() + 1).toFile())
                .start();
        started.add(process);
        return process;
    }

    private Path log(int process) {
        return scratch.resolve(process + ".log");
    }

    private void killAll() {
        started.forEach(process -> process.destroyForcibly().onExit().join());
    }
}
