package io.millrace.benchmarks.compare;

import static java.util.Objects.requireNonNull;

import io.millrace.benchmarks.rig.Bar;
import io.millrace.benchmarks.rig.Checksum;
import io.millrace.benchmarks.rig.Symbols;
import io.millrace.benchmarks.rig.Trades;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The right checksum of tumbling or sliding bars, computed without any engine. Size is a multiple of slide. */
final class WindowReference {
    private final Trades trades;
    private final long slideNanos;
    private final long slideRows;
    private final long slidesPerWindow;
    private final long minSize;
    private final Results results;

    /** Runs differ in length, but all of them share their whole windows. */
    private final Map<Span, Long> windowChecksums = new HashMap<>();

    private final Map<Span, @Nullable Bar[]> recentSlides = new HashMap<>();

    /** A slide, or the window that ends with it, and the row at which its input ends. */
    private record Span(long slide, long endRow) {}

    /** Turns one window's bars, indexed by key, into results. */
    @FunctionalInterface
    private interface Results {
        void addTo(Checksum checksum, long startNanos, long endNanos, @Nullable Bar[] bars);
    }

    private WindowReference(Trades trades, Duration size, Duration slide, long minSize, Results results) {
        this.minSize = minSize;
        this.trades = trades;
        this.results = results;
        slideNanos = slide.toNanos();
        slideRows = Trades.rowsIn(slide);
        slidesPerWindow = size.dividedBy(slide);
    }

    static WindowReference ofAllBars(Trades trades, Duration size, Duration slide) {
        return ofFilteredBars(trades, size, slide, 0);
    }

    /** Counts only the trades of at least this unscaled size. */
    static WindowReference ofFilteredBars(Trades trades, Duration size, Duration slide, long minSize) {
        return new WindowReference(trades, size, slide, minSize, (checksum, startNanos, endNanos, bars) -> {
            for (int key = 0; key < bars.length; key++) {
                Bar bar = bars[key];
                if (bar != null) {
                    bar.addTo(checksum, startNanos, endNanos, key);
                }
            }
        });
    }

    static WindowReference ofTopBars(Trades trades, Duration size, int count) {
        return new WindowReference(trades, size, size, 0, (checksum, startNanos, endNanos, bars) -> {
            List<Integer> ranked = IntStream.range(0, bars.length)
                    .filter(key -> bars[key] != null)
                    .boxed()
                    .sorted(Comparator.<Integer>comparingLong(key -> -requireNonNull(bars[key]).volume)
                            .thenComparing(Symbols::compare))
                    .limit(count)
                    .toList();
            int rank = 1;
            for (int key : ranked) {
                requireNonNull(bars[key]).addTo(checksum.field(rank++), startNanos, endNanos, key);
            }
        });
    }

    long checksum(long rows) {
        long sum = 0;
        for (long last = 0; firstRow(last - slidesPerWindow + 1) < rows; last++) {
            sum += windowChecksums.computeIfAbsent(span(last, rows), this::windowChecksum);
        }
        recentSlides.clear();
        return sum;
    }

    private Span span(long slide, long rows) {
        return new Span(slide, Math.min(rows, (slide + 1) * slideRows));
    }

    private long firstRow(long slide) {
        return Math.max(0, slide * slideRows - Trades.DISORDER_ROWS);
    }

    private long startNanos(long slide) {
        return Trades.START_NANOS + slide * slideNanos;
    }

    private long windowChecksum(Span window) {
        long first = window.slide() - slidesPerWindow + 1;
        recentSlides.keySet().removeIf(span -> span.slide() < first);
        @Nullable Bar[] bars = new Bar[trades.keys()];
        for (long slide = Math.max(0, first); slide <= window.slide(); slide++) {
            @Nullable Bar[] parts = recentSlides.computeIfAbsent(span(slide, window.endRow()), this::slideBars);
            for (int key = 0; key < bars.length; key++) {
                Bar part = parts[key];
                if (part != null) {
                    barOf(bars, key).merge(part);
                }
            }
        }
        Checksum checksum = new Checksum();
        results.addTo(checksum, startNanos(first), startNanos(window.slide() + 1), bars);
        return checksum.value();
    }

    private @Nullable Bar[] slideBars(Span span) {
        long startNanos = startNanos(span.slide());
        @Nullable Bar[] bars = new Bar[trades.keys()];
        for (long row = firstRow(span.slide()); row < span.endRow(); row++) {
            long draw = trades.draw(row);
            long timeNanos = Trades.timeNanos(row, draw);
            if (timeNanos >= startNanos && timeNanos < startNanos + slideNanos && Trades.size(draw) >= minSize) {
                barOf(bars, trades.key(draw)).add(timeNanos, Trades.price(draw), Trades.size(draw));
            }
        }
        return bars;
    }

    private static Bar barOf(@Nullable Bar[] bars, int key) {
        Bar bar = bars[key];
        if (bar == null) {
            bar = new Bar();
            bars[key] = bar;
        }
        return bar;
    }
}
