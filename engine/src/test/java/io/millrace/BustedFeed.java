package io.millrace;

import io.millrace.row.Int64Column;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A seeded feed of trades, repeats, corrections and cancels, with a naive model of what stands after each. */
final class BustedFeed {
    static final Schema SCHEMA = Schema.builder()
            .timestamp("time")
            .text("key", 8)
            .int64("id")
            .int64("value")
            .build();
    static final TimestampColumn TIME = SCHEMA.timestamp("time");
    static final TextColumn KEY = SCHEMA.text("key");
    static final Int64Column ID = SCHEMA.int64("id");
    static final Int64Column VALUE = SCHEMA.int64("value");

    /** A cancel has no value. */
    record Trade(long time, String key, Long id, Long value) {
        RowWriter fill(RowWriter writer) {
            writer.set(TIME, time * Ticks.MILLI).set(KEY, key);
            if (id != null) {
                writer.set(ID, id);
            }
            return value == null ? writer : writer.set(VALUE, value);
        }

        String line() {
            return time + "," + key + "," + id + "," + value;
        }
    }

    final List<Trade> rows = new ArrayList<>();
    final List<String> setAside = new ArrayList<>();

    /** After each row: the trades that stand, in the order of their first versions, and the watermark. */
    final List<List<Trade>> standing = new ArrayList<>();

    final List<Long> watermarks = new ArrayList<>();
    private final long within;

    /** Its source is to have an out-of-order bound of 0. Time moves on by a millisecond for every few rows. */
    BustedFeed(long seed, int count, long within, int rowsInAMillisecond) {
        this.within = within;
        Random random = new Random(seed);
        List<Trade> trades = new ArrayList<>();
        long watermark = Long.MIN_VALUE;
        for (int i = 0; i < count; i++) {
            Trade row = next(random, i / rowsInAMillisecond, (int) Math.min(i, 2 * within * rowsInAMillisecond));
            rows.add(row);
            apply(row, trades, watermark);
            watermark = Math.max(watermark, row.time());
            standing.add(List.copyOf(trades));
            watermarks.add(watermark);
        }
    }

    private Trade next(Random random, long now, int reach) {
        long value = random.nextInt(20);
        Trade old = reach == 0 ? null : rows.get(rows.size() - 1 - random.nextInt(reach));
        return switch (old == null ? 9 : random.nextInt(10)) {
            case 0 -> old;
            case 1 -> new Trade(old.time(), old.key(), old.id(), value);
            case 2 -> new Trade(old.time() + random.nextInt(5) - 2, old.key(), old.id(), value);
            case 3, 4 -> new Trade(now, old.key(), old.id(), null);
            default ->
                new Trade(
                        now - (random.nextInt(4) == 0 ? random.nextInt((int) within + 3) : 0),
                        "k" + random.nextInt(3),
                        random.nextInt(15) == 0 ? null : (long) rows.size(),
                        value);
        };
    }

    private void apply(Trade row, List<Trade> trades, long watermark) {
        // Of several rows that an id could mean, it is the one in its own period of the horizon's length, or else the
        // earlier.
        int known = IntStream.range(0, trades.size())
                .filter(i -> replaces(row, trades.get(i), watermark))
                .boxed()
                .min(Comparator.comparing((Integer i) ->
                                Math.floorDiv(trades.get(i).time(), within) != Math.floorDiv(row.time(), within))
                        .thenComparing(i -> trades.get(i).time()))
                .orElse(-1);
        if (row.time() + within < watermark) {
            setAside.add(row.line() + ",late");
        } else if (row.value() == null && known < 0) {
            setAside.add(row.line() + ",unknown_id");
        } else if (row.value() == null) {
            trades.remove(known);
        } else if (known < 0) {
            trades.add(row);
        } else {
            trades.set(known, row);
        }
    }

    private boolean replaces(Trade row, Trade earlier, long watermark) {
        return row.id() != null
                && row.id().equals(earlier.id())
                && row.key().equals(earlier.key())
                && earlier.time() + within >= watermark
                && Math.abs(row.time() - earlier.time()) <= within;
    }

    List<Trade> finalTrades() {
        return standing.get(standing.size() - 1);
    }

    Corrections corrections() {
        return Corrections.byId("id").cancelWhen(row -> row.isNull(VALUE)).within(Duration.ofMillis(within));
    }

    /** Runs a job over the feed in every way of the {@link Harness}. */
    Harness.Result run(BiConsumer<Harness.Builder, Source> job) {
        Harness harness = Harness.of(builder -> job.accept(builder, builder.source("p", SCHEMA, Ticks.time(0))));
        rows.forEach(row -> harness.row("p", row::fill));
        return harness.run();
    }

    /** Runs a job once, over rows that may be as far out of order as the bound. */
    static List<String> runOnce(List<Trade> rows, long boundMillis, Function<Source, Flow> job) {
        Pipeline pipeline = Pipeline.create();
        Source source = pipeline.source("p", SCHEMA, Ticks.time(boundMillis));
        Lines out = Lines.of("out", job.apply(source));
        try (Engine engine =
                Engine.builder(pipeline).workers(0).warnings(message -> {}).start()) {
            RowWriter writer = engine.writer(source);
            rows.forEach(row -> row.fill(writer).append());
            engine.finish();
        }
        return out.lines;
    }

    /** The table of a consumer that upserts lines by their first few columns. */
    static Map<String, String> upserted(List<String> lines, int keyColumns) {
        Map<String, String> table = new TreeMap<>();
        lines.forEach(line -> upsert(table, line, keyColumns));
        return table;
    }

    static void upsert(Map<String, String> table, String line, int keyColumns) {
        String values = line.substring(line.indexOf(' ') + 1);
        String key = Arrays.stream(values.split(",", -1)).limit(keyColumns).collect(Collectors.joining(","));
        if (line.startsWith("retract")) {
            table.remove(key);
        } else {
            table.put(key, values);
        }
    }
}
