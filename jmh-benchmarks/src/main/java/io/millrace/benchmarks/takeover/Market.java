package io.millrace.benchmarks.takeover;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** The file of trades that the job follows, and the file of its bars. A bar closes at its symbol's second trade. */
final class Market {
    private static final long FIRST_MICROS = 1_736_155_800_000_000L;
    private static final int BUSY_SYMBOLS = 1000;
    private static final int ROWS_A_MILLISECOND = 20;
    private static final long POLL_NANOS = 500_000;

    final Path trades;
    final Path bars;
    private long rows;
    private long openBars;
    private long busyRows;
    private int probes;

    /** How much of the bars' file came before the last probe was sent. */
    private long barsBytes;

    Market(Path directory) throws IOException {
        trades = Files.writeString(directory.resolve("trades.csv"), "time,symbol,price,size\n");
        bars = directory.resolve("bars.csv");
    }

    long openBars() {
        return openBars;
    }

    /** Adds symbols that trade once, so that their bars stay in the state. */
    void openBarsUpTo(long count) throws IOException {
        append(count - openBars, () -> "S" + (100_000_000 + openBars++));
    }

    /** Sends 20,000 trades a second, of which every second one gives a result. */
    void trade(Duration time) throws IOException {
        long startNanos = System.nanoTime();
        for (long millis = 1; millis <= time.toMillis(); millis++) {
            append(ROWS_A_MILLISECOND, this::busySymbol);
            LockSupport.parkNanos(startNanos + TimeUnit.MILLISECONDS.toNanos(millis) - System.nanoTime());
        }
    }

    private String busySymbol() {
        return "B" + busyRows++ % BUSY_SYMBOLS;
    }

    /** Sends the two trades of a new symbol, and some after them that move the watermark on. */
    void sendProbe() throws IOException {
        barsBytes = bars.toFile().length();
        probes++;
        append(2, () -> "P" + probes);
        append(2, this::busySymbol);
    }

    /** Returns as soon as the last probe's bar has been written, and throws if the job ends first. */
    void awaitProbe(Process job) throws IOException {
        String text = "";
        while (!text.contains(",P" + probes + ",")) {
            if (!job.isAlive()) {
                throw new IOException("The job has ended with exit code " + job.exitValue() + ".");
            }
            LockSupport.parkNanos(POLL_NANOS);
            if (bars.toFile().length() > barsBytes) {
                try (InputStream in = Files.newInputStream(bars)) {
                    in.skipNBytes(barsBytes);
                    text = new String(in.readAllBytes(), US_ASCII);
                }
            }
        }
    }

    /** Throws unless the file has each bar once. The last trades may be waiting for the watermark. */
    void checkBars() throws IOException {
        List<String> lines = Files.readAllLines(bars);
        long closed = probes
                + busyRows / (2 * BUSY_SYMBOLS) * BUSY_SYMBOLS
                + Math.max(0, busyRows % (2 * BUSY_SYMBOLS) - BUSY_SYMBOLS);
        long missing = closed - (lines.size() - 1);
        if (missing < 0 || missing > 2 || Set.copyOf(lines).size() < lines.size()) {
            throw new IOException("The job should have written " + closed + " bars, each once, and its file has "
                    + lines.size() + " lines.");
        }
    }

    private void append(long count, Supplier<String> symbols) throws IOException {
        try (Writer out = Files.newBufferedWriter(trades, US_ASCII, StandardOpenOption.APPEND)) {
            for (long row = 0; row < count; row++) {
                out.write((FIRST_MICROS + rows++) + "," + symbols.get() + ",100.25,100\n");
            }
        }
    }
}
