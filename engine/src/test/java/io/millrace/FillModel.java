package io.millrace;

import io.millrace.row.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Filled tumbling windows, by key. Each watermark works them all out anew from every row so far. */
final class FillModel extends WindowModel {
    private record Id(Span span, String key) {}

    private final Grid grid;
    private final long silenceNanos;
    private final boolean countsWindows;
    private final long sizeNanos;
    private final Map<String, TreeMap<Span, List<Tick>>> keys = new TreeMap<>();
    private final Set<Id> emitted = new HashSet<>();
    private long lastEnd = Long.MIN_VALUE;

    FillModel(Grid grid, Duration size) {
        this(grid, size, false);
    }

    /** Under a calendar, a silence is as long as its windows would be at full size. */
    FillModel(Grid grid, Duration size, boolean countsWindows) {
        this.countsWindows = countsWindows;
        this.sizeNanos = size.toNanos();
        this.grid = grid;
        this.silenceNanos = Math.max(Duration.ofDays(1).toNanos(), 10 * size.toNanos());
    }

    @Override
    boolean add(Tick row) {
        Span span = spanAt(row.time());
        if (span.end() <= watermark) {
            return false;
        }
        lastEnd = Math.max(lastEnd, span.end());
        return keys.computeIfAbsent(row.key(), key -> new TreeMap<>(Comparator.comparingLong(Span::end)))
                .computeIfAbsent(span, s -> new ArrayList<>())
                .add(row);
    }

    @Override
    void close() {
        long until = watermark == Long.MAX_VALUE ? lastEnd : watermark;
        List<Pane> all = new ArrayList<>();
        keys.forEach((key, windows) -> windows.forEach((span, rows) -> {
            Summary summary = Summary.of(rows);
            all.add(new Pane(step, Kind.RESULT, span, key, summary));
            Summary flat = new Summary(0, 0, summary.last(), summary.last(), 0);
            Span empty = spanAt(span.end());
            for (long count = 0;
                    !windows.containsKey(empty)
                            && (countsWindows ? count * sizeNanos : empty.start() - span.end()) < silenceNanos
                            && empty.end() <= until;
                    count++) {
                all.add(new Pane(step, Kind.RESULT, empty, key, flat));
                empty = spanAt(empty.end());
            }
        }));
        all.sort(Comparator.comparingLong(pane -> pane.span().end()));
        for (Pane pane : all) {
            if (pane.span().end() <= until && emitted.add(new Id(pane.span(), pane.key()))) {
                panes.add(pane);
            }
        }
    }

    private Span spanAt(long time) {
        return grid.around(time).get(0);
    }
}
