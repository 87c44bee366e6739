package io.millrace.cli.render;

import java.math.BigDecimal;

/** Times a run for its closing line. */
public final class Stopwatch {
    private final long startNanos = System.nanoTime();

    /** As in {@code in 0.42 s (5,714 rows/s)}. */
    public String pace(long rows) {
        long nanos = Math.max(1, System.nanoTime() - startNanos);
        return "in " + BigDecimal.valueOf(nanos / 10_000_000, 2) + " s ("
                + Messages.grouped((long) (rows * 1e9 / nanos)) + " rows/s)";
    }
}
