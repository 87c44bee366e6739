package io.millrace;

import static io.millrace.Ticks.VALUE;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.extension.MapState;
import io.millrace.extension.SortedMapState;
import io.millrace.internal.row.RowValues;
import io.millrace.row.ColumnType;
import io.millrace.row.Int64Column;
import io.millrace.row.Row;
import io.millrace.row.RowBuilder;
import io.millrace.row.Schema;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A function's sorted map, against a {@code TreeMap}. */
@ExtendWith(NoLeaks.class)
class SortedMapTest {
    /** So wide that a node holds eight, and a hundred entries make three levels. */
    private static final Schema MAP_KEY =
            Schema.builder().int64("n").text("padding", 240).build();

    private static final Int64Column N = MAP_KEY.int64("n");
    private static final Schema SEEN = Schema.builder().text("seen", 4096).build();
    private static final int RANGE = 400;
    private static final int ROWS = 120;

    /** What a row does to a map, through either implementation. An entry is shown as {@code key=value}. */
    private interface Subject {
        void put(long key, long value);

        boolean remove(long key);

        /** The size, and what is at, around and at the ends from a key. */
        String look(long key);

        /** Visits entries from a key or an end. It removes those with odd keys, and at each fifth puts one ahead. */
        String walk(Long from, boolean up, int most);

        void clear();
    }

    /** The map grows, shrinks to nothing much and grows again. */
    private static String act(Subject map, long seed) {
        Random random = new Random(seed * 7919);
        StringBuilder seen = new StringBuilder();
        for (int i = 0; i < 30; i++) {
            long key = (long) random.nextInt(RANGE) - RANGE / 2;
            if (seed / (ROWS / 3) == 1 || i % 4 == 0) {
                seen.append(map.remove(key) ? '-' : '.');
            } else {
                map.put(key, seed);
            }
        }
        if (seed == ROWS - 10) {
            map.clear();
        }
        long from = (long) random.nextInt(RANGE + 20) - RANGE / 2 - 10;
        return seen
                + map.look(from)
                + map.walk(random.nextBoolean() ? null : from, random.nextBoolean(), random.nextInt(30));
    }

    private record Real(SortedMapState map) implements Subject {
        private RowBuilder key(long key) {
            return map.newKey().set(N, key);
        }

        @Override
        public void put(long key, long value) {
            map.put(key(key), map.newValue().set(VALUE, value));
        }

        @Override
        public boolean remove(long key) {
            return map.remove(key(key));
        }

        @Override
        public String look(long key) {
            Row value = map.get(key(key));
            return map.size() + " " + (value == null ? null : value.get(VALUE))
                    + Stream.of(map.floor(key(key)), map.ceiling(key(key)), map.first(), map.last())
                            .map(entry -> entry == null
                                    ? null
                                    : entry.key().get(N) + "=" + entry.value().get(VALUE))
                            .toList();
        }

        @Override
        public String walk(Long from, boolean up, int most) {
            MapState.Cursor cursor = from == null
                    ? (up ? map.entries() : map.descending())
                    : (up ? map.entries(key(from)) : map.descending(key(from)));
            StringBuilder seen = new StringBuilder();
            for (int i = 0; i < most && cursor.next(); i++) {
                long key = cursor.key().get(N);
                if (key % 2 != 0) {
                    cursor.remove();
                } else if (key % 5 == 0) {
                    put(key + (up ? 1 : -1), -1);
                }
                seen.append(" " + cursor.key().get(N) + "=" + cursor.value().get(VALUE));
            }
            return seen.toString();
        }

        @Override
        public void clear() {
            map.clear();
        }
    }

    private static final class Model implements Subject {
        private final TreeMap<Long, Long> map = new TreeMap<>();
        private final Map<Long, Long> putAt = new HashMap<>();
        private long now;

        Model at(long millis, long ttl) {
            now = millis;
            map.keySet().removeIf(key -> ttl > 0 && putAt.get(key) + ttl <= millis);
            return this;
        }

        @Override
        public void put(long key, long value) {
            map.put(key, value);
            putAt.put(key, now);
        }

        @Override
        public boolean remove(long key) {
            return map.remove(key) != null;
        }

        @Override
        public String look(long key) {
            return map.size() + " " + map.get(key)
                    + Arrays.asList(map.floorEntry(key), map.ceilingEntry(key), map.firstEntry(), map.lastEntry());
        }

        @Override
        public String walk(Long from, boolean up, int most) {
            NavigableMap<Long, Long> view = up ? map : map.descendingMap();
            Map.Entry<Long, Long> entry = from == null ? view.firstEntry() : view.ceilingEntry(from);
            StringBuilder seen = new StringBuilder();
            for (int i = 0; i < most && entry != null; i++) {
                long key = entry.getKey();
                if (key % 2 != 0) {
                    remove(key);
                } else if (key % 5 == 0) {
                    put(key + (up ? 1 : -1), -1);
                }
                seen.append(" " + entry);
                entry = view.higherEntry(key);
            }
            return seen.toString();
        }

        @Override
        public void clear() {
            map.clear();
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 25})
    void itAgreesWithATreeMap(long ttl) {
        Processor processor = Processor.of(
                SEEN,
                (row, context) -> context.emit(context.newResult()
                        .set(SEEN.text("seen"), act(new Real(context.sortedMap("m")), row.get(VALUE)))));
        Harness harness = Harness.of(job -> job.collect(
                "out",
                job.source("p", 0)
                        .keyBy("key")
                        .process(
                                ttl == 0
                                        ? processor.sortedMap("m", MAP_KEY, Ticks.SCHEMA)
                                        : processor.sortedMap(
                                                "m", MAP_KEY, Ticks.SCHEMA, Ttl.ofEventTime(ofMillis(ttl))))));
        Map<String, Model> models = Map.of("a", new Model(), "b", new Model(), "c", new Model());
        List<String> expected = new ArrayList<>();
        for (int i = 0; i < ROWS; i++) {
            String key = i % 40 == 0 ? "c" : i % 7 == 0 ? "b" : "a";
            harness.row("p", i, key, i);
            expected.add(act(models.get(key).at(i, ttl), i));
        }

        assertThat(harness.run().of("out")).containsExactlyElementsOf(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            float64       | -Infinity -2.5 -1.0 0.0 1.0E-300 3.0 Infinity NaN
            text(24)      | A a ab abcdefgh abcdefghi b é
            decimal(38,0) | -18446744073709551617 -1 0 9223372036854775807 9223372036854775808 18446744073709551616
            decfloat      | -100 -2.5 -0.001 0 0.001 0.25 2 10.5 100
            int64         | -9223372036854775808 0 9223372036854775807
            """)
    void keysOfEveryTypeComeInOrderWithNullLast(String type, String ascending) {
        Schema keys = Schema.builder().column("k", ColumnType.parse(type)).build();
        List<String> values = List.of(ascending.split(" ", -1));
        Pipeline pipeline = Pipeline.create();
        Source source = Ticks.source(pipeline, "p", 0);
        source.keyBy("key")
                .process(Processor.of(SEEN, (row, context) -> {
                            SortedMapState map = context.sortedMap("m");
                            map.put(map.newKey(), row);
                            for (String value : values.stream()
                                    .sorted(Comparator.reverseOrder())
                                    .toList()) {
                                RowBuilder key = map.newKey();
                                RowValues.set(key, keys.column("k"), value);
                                map.put(key, row);
                            }
                        })
                        .sortedMap("m", keys, Ticks.SCHEMA))
                .to("out", row -> {});
        try (Engine engine = Engine.builder(pipeline).workers(0).start()) {
            Ticks.fill(engine.writer(source), 0, "a", 0).publish();

            assertThat(engine.query("process", "a").stream()
                            .map(row -> row.values().get("k"))
                            .map(key ->
                                    key instanceof BigDecimal number ? number.toPlainString() : String.valueOf(key)))
                    .containsExactlyElementsOf(
                            Stream.concat(values.stream(), Stream.of("null")).toList());
        }
    }

    @Test
    void nothingIsAllocatedForARow() {
        Processor busy = Processor.of(Ticks.SCHEMA, (row, context) -> {
                    SortedMapState map = context.sortedMap("m");
                    map.put(map.newKey().set(N, row.time() % 1009), row);
                    context.emit(map.floor(map.newKey().set(N, 2000)).value());
                    MapState.Cursor cursor = map.descending();
                    if (cursor.next() && row.get(VALUE) == 0) {
                        cursor.remove();
                    }
                })
                .sortedMap("m", MAP_KEY, Ticks.SCHEMA, Ttl.ofEventTime(ofMillis(500)));

        Allocations.assertNoneIn(keys -> keys.process(busy), 10_000, 10_000);
    }
}
