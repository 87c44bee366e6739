package io.millrace.benchmarks.latency;

import static java.util.Objects.requireNonNull;

import io.millrace.benchmarks.rig.Symbols;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptTailer;
import net.openhft.chronicle.wire.DocumentContext;
import net.openhft.chronicle.wire.Wire;
import org.HdrHistogram.Histogram;

/**
 * The process that spins on a stock tailer, and reads every field by its name. On Linux, all processes share the clock of {@link
 * System#nanoTime}. It reports only if every row gave the right result.
 */
final class QueueTailer {
    private final Arrivals arrivals = new Arrivals(System::nanoTime);
    private final StringBuilder symbol = new StringBuilder();
    private final byte[] letters = new byte[Symbols.COLUMN_BYTES];

    private QueueTailer() {}

    public static void main(String[] arguments) throws IOException {
        QueueTrial trial = QueueTrial.of(arguments);
        QueueTailer reader = new QueueTailer();
        long rows = 0;
        try (ChronicleQueue queue = trial.openQueue();
                ExcerptTailer tailer = queue.createTailer()) {
            Files.createFile(trial.readyMark());
            for (Lap lap : trial.laps()) {
                reader.arrivals.forgetLatencies();
                rows += lap.rows();
                reader.readUpTo(rows, tailer);
            }
        }
        Histogram nanos = reader.arrivals.checked(rows);
        Files.writeString(
                Path.of(arguments[arguments.length - 1]),
                nanos.getValueAtPercentile(50) + "\n" + nanos.getValueAtPercentile(99) + "\n");
    }

    private void readUpTo(long rows, ExcerptTailer tailer) {
        while (arrivals.count() < rows) {
            try (DocumentContext document = tailer.readingDocument()) {
                if (document.isPresent()) {
                    read(requireNonNull(document.wire()));
                }
            }
        }
    }

    private void read(Wire wire) {
        wire.read("symbol").textTo(symbol);
        for (int i = 0; i < symbol.length(); i++) {
            letters[i] = (byte) symbol.charAt(i);
        }
        long trades = wire.read("trades").int64();
        long volume = wire.read("volume").int64();
        arrivals.accept(wire.read("due").int64(), Symbols.word(letters, 0, symbol.length()), trades, volume);
    }
}
