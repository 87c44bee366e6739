package io.millrace.benchmarks.jmh;

import io.millrace.internal.journal.read.JournalCursor;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Reading and checking one entry, of a journal too large for the processor's caches. */
@SuppressWarnings("NullAway.Init") // JMH calls the set-up method.
public class JournalReadBenchmark extends Defaults {
    private static final int ROWS = 1 << 22;

    @Param({"1", "256"})
    public int rowsPerEntry;

    private JournalSpace space;
    private JournalCursor cursor;

    @Setup
    public void open() throws IOException {
        space = new JournalSpace();
        try (OpenJournal journal = new OpenJournal(space, rowsPerEntry)) {
            for (int row = 0; row < ROWS; row += rowsPerEntry) {
                journal.append();
            }
        }
        cursor = JournalCursor.open(space.journal());
    }

    @Benchmark
    public long read() {
        while (!cursor.next()) {
            cursor.seek(cursor.firstSequence());
        }
        return cursor.payloadAddress();
    }

    @TearDown
    public void close() {
        cursor.close();
        space.close();
    }
}
