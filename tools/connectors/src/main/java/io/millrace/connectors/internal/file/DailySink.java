package io.millrace.connectors.internal.file;

import io.millrace.connectors.internal.sink.DatePattern;
import io.millrace.connectors.output.OutputException;
import io.millrace.connectors.output.Publishing;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import io.millrace.extension.SinkPosition;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.SortedSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gives each result to the sink of its day. A result's time is in its {@code window_start} if it has one, so that a revised window goes where it went before. Otherwise it is its event time, unless the result has timestamps and none shows that: then it is the first of those. Results may return to any day. When a day's sink {@linkplain StoredSink#rest rests} follows from
 * the results alone, and so its bytes do too.
 */
final class DailySink implements StoredSink<Row> {
    private static final String WINDOW_START = "window_start";
    private static final long NANOS_PER_SECOND = 1_000_000_000;

    /** About how much the days other than the current one may hold in unfinished blocks. */
    private static final int HELD_BYTES = 16 << 20;

    private static final int CELL_BYTES = 16;

    private final FileOutput output;
    private final DatePattern pattern;
    private final ZoneId zone;
    private final Function<Path, StoredSink<Row>> sinks;
    private final @Nullable TimestampColumn windowStart;
    private final TimestampColumn[] times;
    private final long maxHeldRows;

    /** In order of date. */
    private final List<Day> days = new ArrayList<>();

    private final List<Day> unflushed = new ArrayList<>();
    private final Queue<Day> unforced = new ConcurrentLinkedQueue<>();
    private @Nullable Day current;
    private long heldRows;
    private boolean recovered;
    private boolean hasLookedForOthers;

    private final class Day {
        final LocalDate date;
        final long startSecond;
        final long endSecond;
        final StoredSink<Row> sink;
        long results;

        /** The results since it last rested. */
        long held;

        boolean isFlushed = true;

        /** Null if it has changed since the last checkpoint. */
        byte @Nullable [] position;

        Day(LocalDate date) {
            this.date = date;
            startSecond = date.atStartOfDay(zone).toEpochSecond();
            endSecond = date.plusDays(1).atStartOfDay(zone).toEpochSecond();
            sink = sinks.apply(pattern.on(date));
        }

        void open(SinkPosition checkpointed) throws IOException {
            Path path = pattern.on(date);
            try {
                Folders.create(Folders.parentOf(path));
            } catch (IOException e) {
                throw OutputException.opening(path, e);
            }
            results = sink.open(checkpointed);
        }

        void rest() throws IOException {
            if (held > 0) {
                sink.rest();
                heldRows -= held;
                held = 0;
                position = null;
            }
        }
    }

    DailySink(FileOutput output, Schema schema, ZoneId zone, Function<Path, StoredSink<Row>> sinks) {
        this.output = output;
        this.zone = zone;
        this.sinks = sinks;
        pattern = new DatePattern(output.path());
        times = schema.columns().stream()
                .filter(TimestampColumn.class::isInstance)
                .toArray(TimestampColumn[]::new);
        windowStart =
                schema.has(WINDOW_START) && schema.column(WINDOW_START) instanceof TimestampColumn start ? start : null;
        maxHeldRows = HELD_BYTES
                / schema.columns().stream()
                        .mapToInt(column -> column instanceof TextColumn
                                ? CELL_BYTES + column.type().precision() / 4
                                : CELL_BYTES)
                        .sum();
    }

    @Override
    public long open(SinkPosition checkpointed) throws IOException {
        if (checkpointed.results() == 0) {
            return 0;
        }
        ByteBuffer stored = PositionHeader.DAYS.read(checkpointed, output.path());
        IOException failure = null;
        // Every day is tried, so that each lost folder of parts is there again for a replay to fill.
        while (stored.hasRemaining()) {
            Day day = new Day(LocalDate.ofEpochDay(stored.getInt()));
            long results = stored.getLong();
            day.held = stored.getLong();
            byte[] position = new byte[stored.getInt()];
            stored.get(position);
            try {
                day.open(new SinkPosition(results, position, checkpointed.mayRetract()));
                days.add(day);
                unforced.add(day);
                heldRows += day.held;
            } catch (IOException e) {
                failure = failure == null ? e : failure;
            }
        }
        if (failure != null) {
            close();
            throw failure;
        }
        return checkpointed.results();
    }

    @Override
    public void accept(Row row) throws IOException {
        long nanos = timeOf(row);
        if (nanos >= Long.MAX_VALUE - 1 || nanos == Long.MIN_VALUE) {
            throw new OutputException(
                    Message.of(
                            "A result has no time, and so no day for {}. Select a timestamp, or name one file.",
                            output.path()),
                    null);
        }
        long second = Math.floorDiv(nanos, NANOS_PER_SECOND);
        Day day = current;
        if (day == null || second < day.startSecond || second >= day.endSecond) {
            day = dayAt(second);
            current = day;
        }
        day.sink.accept(row);
        day.results++;
        day.held++;
        day.position = null;
        if (day.isFlushed) {
            day.isFlushed = false;
            unflushed.add(day);
        }
        if (++heldRows - day.held > maxHeldRows) {
            for (Day other : days) {
                if (other != day) {
                    other.rest();
                }
            }
        }
    }

    private long timeOf(Row row) {
        if (windowStart != null && !row.isNull(windowStart)) {
            return row.get(windowStart);
        }
        long first = row.time();
        for (int i = times.length - 1; i >= 0; i--) {
            if (!row.isNull(times[i])) {
                first = row.get(times[i]);
                // A window's end is the moment after its results' event time, and may be of the next day.
                if (first == row.time() || first - 1 == row.time()) {
                    return row.time();
                }
            }
        }
        return first;
    }

    private Day dayAt(long second) throws IOException {
        int low = 0;
        int high = days.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (days.get(middle).endSecond <= second) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        if (low < days.size() && days.get(low).startSecond <= second) {
            return days.get(low);
        }
        if (low == days.size() && low > 0) {
            days.get(low - 1).rest();
        }
        LocalDate date = LocalDate.ofInstant(Instant.ofEpochSecond(second), zone);
        // Where clocks go back over midnight, the hour that comes again stays with the day that has begun.
        Day day = new Day(second < date.plusDays(1).atStartOfDay(zone).toEpochSecond() ? date : date.plusDays(1));
        day.open(SinkPosition.BEGINNING);
        days.add(low, day);
        if (recovered) {
            day.sink.recovered();
        }
        return day;
    }

    @Override
    public void flush() throws IOException {
        for (int i = 0; i < unflushed.size(); i++) {
            unflushed.get(i).sink.flush();
            unflushed.get(i).isFlushed = true;
        }
        unflushed.clear();
    }

    @Override
    public void rest() throws IOException {
        for (Day day : days) {
            day.rest();
        }
    }

    @Override
    public void recovered() throws IOException {
        recovered = true;
        for (Day day : days) {
            day.sink.recovered();
            if (day.held == 0) {
                day.sink.rest();
            }
        }
        if (output.publishing() == Publishing.IN_PARTS) {
            warnOfOtherDays();
        }
    }

    @Override
    public boolean hasUnpublished() {
        return days.stream().anyMatch(day -> day.sink.hasUnpublished());
    }

    @Override
    public void publishPart() throws IOException {
        for (Day day : days) {
            if (day.sink.hasUnpublished()) {
                day.position = null;
                day.sink.publishPart();
            }
        }
    }

    @Override
    public void beginProvisional() throws IOException {
        publishPart();
    }

    @Override
    public void endOfResults() throws IOException {
        for (Day day : days) {
            day.sink.endOfResults();
            if (day.held > 0) {
                day.position = null;
            }
        }
        warnOfOtherDays();
    }

    /** Files of other days are never removed, but a reader of the folder would take them for this run's. */
    private void warnOfOtherDays() throws IOException {
        if (hasLookedForOthers) {
            return;
        }
        hasLookedForOthers = true;
        SortedSet<LocalDate> others = pattern.existingDays();
        days.forEach(day -> others.remove(day.date));
        if (!others.isEmpty()) {
            String words =
                    "{} also matches days that this run has not written: {} in all, from {} to {}. Remove them if they do not belong with its results.";
            Message warning = Message.of(words, output.path(), others.size(), others.first(), others.last());
            output.diagnostics()
                    .accept(Diagnostic.of(
                            Diagnostic.Kind.DOUBTFUL_RESULTS, output.path().toString(), warning));
        }
    }

    /** After the header, for each day: its number from 1970, its results, those it holds, and the length and bytes of its position. */
    @Override
    @SuppressWarnings("ByteBufferBackingArray") // The buffer was allocated here.
    public byte[] checkpoint() throws IOException {
        int bytes = 0;
        for (Day day : days) {
            if (day.position == null) {
                day.position = day.sink.checkpoint();
                unforced.add(day);
            }
            bytes = Math.addExact(bytes, 2 * Integer.BYTES + 2 * Long.BYTES + day.position.length);
        }
        ByteBuffer stored = PositionHeader.DAYS.allocate(bytes);
        for (Day day : days) {
            byte[] position = Objects.requireNonNull(day.position);
            stored.putInt((int) day.date.toEpochDay()).putLong(day.results).putLong(day.held);
            stored.putInt(position.length).put(position);
        }
        return stored.array();
    }

    @Override
    public void force() throws IOException {
        for (Day day = unforced.poll(); day != null; day = unforced.poll()) {
            day.sink.force();
        }
    }

    @Override
    public void close() throws IOException {
        IOException failure = null;
        for (Day day : days) {
            try {
                day.sink.close();
            } catch (IOException e) {
                failure = failure == null ? e : failure;
            }
        }
        if (failure != null) {
            throw failure;
        }
        if (recovered && output.publishing() == Publishing.AT_STOP) {
            warnOfOtherDays();
        }
    }
}
