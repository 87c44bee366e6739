package io.millrace.differential;

import io.millrace.Processor;
import io.millrace.Ttl;
import io.millrace.extension.KeyContext;
import io.millrace.extension.KeyedFunction;
import io.millrace.extension.ListState;
import io.millrace.extension.MapState;
import io.millrace.extension.TimerClock;
import io.millrace.row.Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Row;
import io.millrace.row.RowBuilder;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.time.Duration;
import java.util.List;

/**
 * A keyed function that uses a value, a list, a map and timers on both clocks. Its results show all of them, and the
 * watermark and clock of each call.
 */
final class TimerFunction implements KeyedFunction {
    /** The side output, which gives some rows again when a timer fires. */
    static final String RECALLED = "recalled";

    private static final Schema ELEMENT = Schema.builder().int64("percentile").build();
    private static final Schema BUCKET = Schema.builder().text("bucket", 4).build();
    private static final Int64Column PERCENTILE = ELEMENT.int64("percentile");
    private static final TextColumn BUCKET_NAME = BUCKET.text("bucket");
    private static final int MAX_ELEMENTS = 4;

    private final List<Column> key;
    private final Column watched;
    private final long delayNanos;
    private final Schema results;

    private TimerFunction(Schema input, List<String> key, String watched, Duration delay, String prefix) {
        this.key = key.stream().map(input::column).toList();
        this.watched = input.column(watched);
        this.delayNanos = delay.toNanos();
        Schema.Builder builder = Schema.builder();
        this.key.forEach(column -> builder.column(column.name(), column.type()));
        results = builder.text(prefix + "cause", 10)
                .int64(prefix + "state")
                .timestamp(prefix + "watermark")
                .timestamp(prefix + "clock")
                .build();
    }

    /**
     * Declares the function with its state.
     *
     * @param watched the column whose values decide what it does with a row
     * @param delay how far ahead it sets timers
     * @param prefix what the names of its own columns begin with
     */
    static Processor processor(Schema input, List<String> key, String watched, Duration delay, String prefix) {
        TimerFunction function = new TimerFunction(input, key, watched, delay, prefix);
        return Processor.of(function.results, function)
                .value("last", input)
                .list("recent", ELEMENT, Ttl.ofEventTime(delay.multipliedBy(5)))
                .map("buckets", BUCKET, ELEMENT)
                .side(RECALLED, input);
    }

    @Override
    public void onRow(Row row, KeyContext context) {
        int percentile = Cells.percentile(row, watched, row.time());
        Row last = context.value("last").get();
        if (last != null && percentile % 7 == 0) {
            context.cancelTimer(TimerClock.EVENT, eventTimer(context.time()));
        }
        if (percentile % 2 == 0) {
            emit("row", context);
        }
        context.value("last").set(row);
        ListState recent = context.list("recent");
        recent.add(recent.newElement().set(PERCENTILE, percentile));
        if (recent.size() > MAX_ELEMENTS) {
            recent.removeFirst();
        }
        MapState buckets = context.map("buckets");
        buckets.put(
                buckets.newKey().set(BUCKET_NAME, "b" + percentile % 5),
                buckets.newValue().set(PERCENTILE, percentile));
        if (percentile < 45) {
            context.setTimer(TimerClock.EVENT, eventTimer(context.time()));
        } else if (percentile < 55) {
            context.setTimer(TimerClock.EVENT, context.time() - (percentile % 2) * delayNanos);
        } else if (percentile < 70) {
            context.setTimer(TimerClock.PROCESSING, context.processingTime() + delayNanos);
        }
    }

    /** A multiple of the delay, so that the timers of many keys fall together. */
    private long eventTimer(long nowNanos) {
        return (Math.floorDiv(nowNanos, delayNanos) + 1) * delayNanos;
    }

    @Override
    public void onTimer(long epochNanos, TimerClock clock, KeyContext context) {
        emit(clock.name(), context);
        Row last = context.value("last").get();
        if (last != null && Cells.percentile(last, watched, epochNanos) < 30) {
            context.emit(RECALLED, last);
            context.value("last").clear();
            context.map("buckets").clear();
            context.setTimer(clock, epochNanos + delayNanos);
        }
    }

    private void emit(String cause, KeyContext context) {
        Row last = context.value("last").get();
        long state = last == null ? 0 : Cells.hash(last, watched);
        ListState recent = context.list("recent");
        for (long i = 0; i < recent.size(); i++) {
            state = state * 31 + recent.get(i).get(PERCENTILE);
        }
        for (MapState.Cursor entry = context.map("buckets").entries(); entry.next(); ) {
            state = state * 31 + entry.value().get(PERCENTILE);
        }
        List<Column> columns = results.columns();
        RowBuilder result = context.newResult();
        for (int i = 0; i < key.size(); i++) {
            result.copy(columns.get(i), context.key(), key.get(i));
        }
        context.emit(result.set((TextColumn) columns.get(key.size()), cause)
                .set((Int64Column) columns.get(key.size() + 1), Dice.mix(state) >> 44)
                .set((TimestampColumn) columns.get(key.size() + 2), context.watermark())
                .set((TimestampColumn) columns.get(key.size() + 3), context.processingTime()));
    }
}
