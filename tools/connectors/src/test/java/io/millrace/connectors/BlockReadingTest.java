package io.millrace.connectors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Engine;
import io.millrace.EventTime;
import io.millrace.Pipeline;
import io.millrace.Source;
import io.millrace.connectors.input.BatchReader;
import io.millrace.connectors.input.BatchSource;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.file.FileSource;
import io.millrace.connectors.internal.input.Arguments;
import io.millrace.connectors.internal.input.OpenedInputs;
import io.millrace.connectors.internal.input.SourceInputs;
import io.millrace.connectors.internal.layout.TypePolicy;
import io.millrace.connectors.internal.pump.PreparedInput;
import io.millrace.connectors.internal.pump.Pump;
import io.millrace.connectors.internal.records.Divisible;
import io.millrace.connectors.internal.records.RecordView;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.stream.Waiting;
import io.millrace.connectors.internal.table.ForwardingTable;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.connectors.internal.table.ReadSettings;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.connectors.spelling.ReadOptions;
import io.millrace.extension.Reject;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Float64Column;
import io.millrace.row.Schema;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reading in blocks must give exactly what reading each record does: the same rows, rejects, notes, failure and position. */
class BlockReadingTest {
    private static final ColumnSelection TRADES =
            ColumnSelection.of(Role.SYMBOL, Role.PRICE).optional(Role.SIZE).checked();
    private static final Instant START = Instant.parse("2024-03-10T06:55:00Z");
    private static final int ROWS = 16_000;
    private static final String[] SYMBOLS = {"A", "TCS", "BRK.B", "Nestlé", "BTC-USDT-PERP", "A B"};
    private static final String[] STRANGE = {
        "",
        " ",
        "n/a",
        "NaN",
        "abc",
        "1e3",
        "1,5",
        "1.234",
        " 7 ",
        "\"8\"",
        "\"a\nb\"",
        "\"x\"\"y\"",
        "x\"y",
        "\0",
        "0.123456",
        "1\t",
        "true",
        "1710053700000",
        "13/03/2024 10:00:00",
        "2024-03-10T07:00:60Z"
    };

    @TempDir
    Path folder;

    /** How many times a cursor had to give a record itself, in the last reading without blocks and with them. */
    private final long[] given = new long[2];

    private final Set<String> ends = new HashSet<>();

    private List<Object> read(InputSource source, ColumnSelection selection, ReadSettings settings, boolean inBlocks) {
        List<Object> seen = new ArrayList<>();
        try {
            OpenedInputs opened = new SourceInputs(
                            new Arguments(List.of(source), List.of(), List.of()),
                            selection.mapping(),
                            true,
                            settings,
                            new TypePolicy(false, Optional.empty()),
                            diagnostic -> {})
                    .opened();
            PreparedInput input = opened.inputs().get(0);
            Pipeline pipeline = Pipeline.create();
            Source rows = pipeline.source(
                    "rows", opened.schema(), EventTime.of(opened.timeColumn().orElseThrow()));
            rows.to("out", row -> seen.add(row.toString()));
            List<Reject> rejects = new ArrayList<>();
            rows.rejectsTo("rejects", rejects::add);
            input.copier().requireTime();
            InputTable table =
                    source instanceof BatchSource && inBlocks ? input.table() : watched(input.table(), inBlocks);
            try (Engine engine = Engine.builder(pipeline).workers(0).start()) {
                new Pump(engine, () -> false)
                        .run(Map.of(
                                rows,
                                List.of(new PreparedInput(table, input.copier(), 0, "input-1", 1, Long.MIN_VALUE))));
                seen.add(engine.stats().rows());
            }
            seen.addAll(rejects);
            Stream.concat(table.notes().stream(), input.copier().notes()).forEach(note -> seen.add(note.toString()));
        } catch (InputException | LayoutException e) {
            return List.of(e.getMessage());
        }
        return seen;
    }

    /** Counts the records that are read one by one, and keeps the last fingerprint. */
    private InputTable watched(InputTable inner, boolean inBlocks) {
        given[inBlocks ? 1 : 0] = 0;
        return new ForwardingTable(inner) {
            @Override
            public Records read(Waiting waiting) throws IOException {
                return new RecordView() {
                    @Override
                    public boolean next() throws IOException {
                        given[inBlocks ? 1 : 0]++;
                        boolean more = super.next();
                        if (!more) {
                            ends.add(fingerprint().lengthBytes() + " "
                                    + fingerprint().checksum());
                        }
                        return more;
                    }

                    @Override
                    public Divisible divisible() {
                        return inBlocks ? shown().divisible() : null;
                    }
                }.over(inner.read(waiting));
            }
        };
    }

    private List<Object> readBothWays(InputSource source, ColumnSelection selection, ReadSettings settings) {
        ends.clear();
        List<Object> expected = read(source, selection, settings, false);
        List<Object> actual = read(source, selection, settings, true);
        for (int i = 0; i < Math.min(expected.size(), actual.size()); i++) {
            assertThat(actual.get(i)).as("item %d", i).isEqualTo(expected.get(i));
        }
        assertThat(actual.size()).isEqualTo(expected.size());
        assertThat(ends).as("fingerprints").hasSizeLessThan(2);
        return actual;
    }

    private static <T> T any(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static ReadSettings someSettings(Random random) {
        ReadOptions options = ReadOptions.NONE;
        options = random.nextInt(3) > 0 ? options : options.with(ReadOption.INPUT_ZONE, ZoneId.of("America/New_York"));
        options = random.nextInt(4) > 0 ? options : options.with(ReadOption.PRICE_FACTOR, new BigDecimal("0.01"));
        options = random.nextInt(4) > 0 ? options : options.with(ReadOption.SINCE, START.plusSeconds(200));
        options = random.nextInt(6) > 0 ? options : options.with(ReadOption.SYMBOL, "symbol,venue");
        return ReadSettings.of(options);
    }

    private static String someText(Random random, boolean isJson) {
        String lineBreak = any(random, List.of("\n", "\n", "\r\n", "\r"));
        String delimiter = any(random, List.of(",", ",", ";", "\t"));
        List<String> names = new ArrayList<>(List.of("time", "symbol", "price", "size", "venue", "odd_lot", "sent"));
        Collections.rotate(names, random.nextInt(2) * -1);
        Function<Instant, String> times = any(
                random,
                List.of(
                        Instant::toString,
                        time -> time.toString().replace('T', ' ').replace("Z", ""),
                        time -> time.toString().replace("Z", "+00:00"),
                        time -> Long.toString(time.toEpochMilli()),
                        DateTimeFormatter.ofPattern("dd/MM/yy HH:mm:ss").withZone(ZoneOffset.UTC)::format));
        int faultEvery = any(random, List.of(300, 3000, 100_000));
        boolean quotes = random.nextInt(5) == 0;
        String tail = random.nextInt(6) == 0 ? delimiter : "";
        StringBuilder text = new StringBuilder(isJson ? "" : String.join(delimiter, names) + lineBreak);
        for (int row = 0; row < ROWS; row++) {
            Instant time = START.plusNanos(row * 40_000_000L + any(random, List.of(0, 1000, 123_456_789)));
            Map<String, String> cells = new HashMap<>(Map.of(
                    "time", times.apply(time),
                    "symbol", SYMBOLS[random.nextInt(SYMBOLS.length)],
                    "price", BigDecimal.valueOf(random.nextInt(100_000), 2).toPlainString(),
                    "size", row < 5000 || random.nextInt(50) == 0 ? "" : Integer.toString(random.nextInt(500)),
                    "venue", "X",
                    "odd_lot", Boolean.toString(random.nextBoolean()),
                    "sent", time.toString()));
            if (row > 50 && random.nextInt(faultEvery) == 0) {
                cells.put(any(random, names), STRANGE[random.nextInt(STRANGE.length)]);
            }
            if (row > 50 && random.nextInt(faultEvery) == 0) {
                text.append(any(
                                random,
                                List.of(
                                        "",
                                        "# remark",
                                        "Total",
                                        "1,2",
                                        String.join(delimiter, names),
                                        delimiter.repeat(6))))
                        .append(lineBreak);
            }
            Stream<String> spelled = names.stream()
                    .map(name -> isJson
                            ? "\"%s\":\"%s\"".formatted(name, cells.get(name))
                            : quotes && name.equals("symbol")
                                    ? '"' + cells.get(name).replace("\"", "\"\"") + '"'
                                    : cells.get(name));
            String line = String.join(isJson ? "," : delimiter, spelled.toList());
            text.append(isJson ? "{" + line + (row > 12_000 ? ",\"late\":1}" : "}") : line + tail);
            text.append(row < ROWS - 1 || random.nextBoolean() ? lineBreak : "");
        }
        return text.toString();
    }

    private InputSource file(String text, int packing) throws IOException {
        Path file = folder.resolve("ticks");
        try (OutputStream plain = Files.newOutputStream(file);
                OutputStream out = packing == 0
                        ? new GZIPOutputStream(plain)
                        : packing == 1 ? new ZipOutputStream(plain) : plain) {
            for (int member = 0; member < (packing == 1 ? 2 : 1); member++) {
                if (out instanceof ZipOutputStream zip) {
                    zip.putNextEntry(new ZipEntry(member + ".csv"));
                }
                out.write(text.getBytes(UTF_8));
            }
        }
        return new FileSource(file, false);
    }

    @Test
    void textGivesTheSameInBlocks() throws IOException {
        int seeds = Integer.getInteger("millrace.seeds", 16);
        int mostlyInBlocks = 0;
        for (int seed = 0; seed < seeds; seed++) {
            Random random = new Random(seed * 7919L);
            InputSource source = file(someText(random, seed % 4 == 3), random.nextInt(8));
            boolean wasRead =
                    readBothWays(source, random.nextBoolean() ? TRADES : ColumnSelection.all(), someSettings(random))
                                    .size()
                            > 1;
            mostlyInBlocks += wasRead && given[1] < given[0] / 2 ? 1 : 0;
        }
        assertThat(mostlyInBlocks).isGreaterThan(seeds / 3);
    }

    private static String plainText(IntFunction<String> rest) {
        return IntStream.range(0, 3 * ROWS)
                .mapToObj(row -> START.plusMillis(row) + "," + rest.apply(row) + "\n")
                .collect(Collectors.joining("", "time,symbol,price,size,note\n", ""));
    }

    @Test
    void linesWithinQuotesThatLookLikeRowsAreNone() throws IOException {
        String lookalikes = (START + ",B,2,2,x\n").repeat(9000);
        String text = plainText(row -> "A,1,1," + (row % 10_000 == 9999 ? '"' + lookalikes + '"' : "x"));
        assertThat(readBothWays(file(text, 2), TRADES, ReadSettings.of(ReadOptions.NONE)))
                .contains(3L * ROWS);
    }

    @Test
    void aDateOrderThatALateRowSettlesHoldsFromThatRowOn() throws IOException {
        String text = IntStream.range(0, 3 * ROWS)
                .mapToObj(row ->
                        (row == 30_000 ? "13/01" : row % 9000 == 8999 ? "02/01" : "01/01") + "/2024 10:00:00,A,1,1\n")
                .collect(Collectors.joining("", "time,symbol,price,size\n", ""));
        assertThat(readBothWays(file(text, 2), TRADES, ReadSettings.of(ReadOptions.NONE)))
                .hasSizeGreaterThan(2 * ROWS);
    }

    @Test
    void aFileThatIsCutShortFailsAlike() throws IOException {
        InputSource source = file(plainText(row -> "A," + row + ",1,x"), 0);
        try (FileChannel file = FileChannel.open(source.path().orElseThrow(), StandardOpenOption.WRITE)) {
            file.truncate(file.size() * 3 / 4);
        }
        ColumnSelection declared = ColumnSelection.declared(
                Schema.builder().timestamp("time").int64("price").build());
        assertThat(readBothWays(source, declared, ReadSettings.of(ReadOptions.NONE)))
                .singleElement()
                .asString()
                .contains("cut short");
    }

    @Test
    void aNegativeSizeInABlockIsNoticed() throws IOException {
        InputSource source = file(plainText(row -> "A,1," + (row == 40_000 ? -1 : 1) + ",x"), 2);
        ReadOptions typed = ReadOptions.NONE.with(
                ReadOption.TYPE,
                Map.of(
                        "symbol",
                        ColumnType.text(8),
                        "price",
                        ColumnType.decimal(9, 2),
                        "size",
                        ColumnType.decimal(9, 0)));
        assertThat(readBothWays(source, TRADES, ReadSettings.of(typed)))
                .singleElement()
                .asString()
                .contains("line 40002", "below zero");
    }

    @Test
    void typedBatchesGiveTheSameInBlocks() {
        for (int seed = 0; seed < 12; seed++) {
            Random random = new Random(seed * 7919L);
            assertThat(readBothWays(
                            new Batches(seed), seed % 2 == 0 ? TRADES : ColumnSelection.all(), someSettings(random)))
                    .hasSizeGreaterThan(500);
        }
    }

    /** Made-up values of each type, with nulls and faults among them. Some batches give their columns at once. */
    private record Batches(int seed) implements BatchSource {
        @Override
        public String name() {
            return "batches";
        }

        @Override
        public boolean isLive() {
            return false;
        }

        @Override
        public Schema schema() {
            return Schema.builder()
                    .column("time", seed % 3 == 0 ? ColumnType.INT64 : ColumnType.TIMESTAMP)
                    .column("symbol", seed % 5 == 0 ? ColumnType.INT64 : ColumnType.text(16))
                    .column(
                            "price",
                            List.of(ColumnType.FLOAT64, ColumnType.decimal(18, 9), ColumnType.decimal(30, 2))
                                    .get(seed / 2 % 3))
                    .int64("size")
                    .text("venue", 8)
                    .bool("odd_lot")
                    .build();
        }

        @Override
        public BatchReader read(ByteBuffer position) {
            return new BatchReader() {
                private int first = -2500;

                @Override
                public int next() {
                    first += 2500;
                    return first < 7500 ? 2500 : END;
                }

                @Override
                public String fault(int row) {
                    return row == 77 ? "is damaged" : null;
                }

                @Override
                public boolean isNull(Column column, int row) {
                    return first > 0 && first < 5000 && row % 97 == column.index();
                }

                @Override
                public long getLong(Column column, int row) {
                    return switch (column.name()) {
                        case "time" -> (START.toEpochMilli() + 100L * (first + row)) * (seed % 3 == 0 ? 1 : 1_000_000);
                        case "price" -> (row * 7919L % 1000 - 5) * 10_000_000;
                        default -> row % 2;
                    };
                }

                @Override
                public double getDouble(Column column, int row) {
                    return row == 500 ? 0.1 + 0.2 : row == 600 ? Double.NaN : row * 7919 % 1000 / 100.0;
                }

                @Override
                public ByteBuffer getText(Column column, int row) {
                    return UTF_8.encode(column.name().equals("venue") ? "X" : SYMBOLS[row % SYMBOLS.length]);
                }

                @Override
                public boolean getLongs(Column column, int from, int count, long[] into) {
                    for (int row = from; row < from + count; row++) {
                        into[row - from] = column instanceof Float64Column
                                ? Double.doubleToLongBits(getDouble(column, row))
                                : getLong(column, row);
                    }
                    return first != 2500;
                }

                @Override
                public void close() {}
            };
        }
    }
}
