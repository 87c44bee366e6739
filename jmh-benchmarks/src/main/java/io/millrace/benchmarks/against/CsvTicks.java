package io.millrace.benchmarks.against;

import static java.util.Objects.requireNonNull;

import io.millrace.Engine;
import io.millrace.EventTime;
import io.millrace.Pipeline;
import io.millrace.Source;
import io.millrace.benchmarks.against.Ticks.Tick;
import io.millrace.connectors.RowInput;
import io.millrace.row.Column;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Int64Column;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Reads real ticks from a CSV file, which may be gzipped, and sorts them by time. It needs a time and the columns {@code
 * symbol}, {@code price} and {@code size}. Without a column {@code venue} or {@code exchange}, venues are drawn at random.
 */
final class CsvTicks {
    private static final long MINUTE_NANOS = Duration.ofMinutes(1).toNanos();

    private record Line(long time, String symbol, String venue, BigDecimal price, BigDecimal size) {}

    private CsvTicks() {}

    /** Throws {@link IllegalArgumentException} if a column is missing, or there is no whole trade. */
    static Ticks read(Path file) {
        List<Line> lines = lines(file);
        if (lines.isEmpty()) {
            throw new IllegalArgumentException("No row has a symbol, a price and a size.");
        }
        lines.sort(Comparator.comparingLong(Line::time));
        int priceScale = scale(lines, Line::price);
        int sizeScale = scale(lines, Line::size);
        List<Tick> ticks = lines.stream()
                .map(line -> new Tick(
                        line.time(),
                        line.symbol(),
                        line.venue(),
                        line.price().movePointRight(priceScale).longValueExact(),
                        line.size().movePointRight(sizeScale).longValueExact()))
                .toList();
        long spanNanos = lines.get(lines.size() - 1).time() - lines.get(0).time();
        return new Ticks(ticks, priceScale, sizeScale, (spanNanos / MINUTE_NANOS + 1) * MINUTE_NANOS, Duration.ZERO);
    }

    private static List<Line> lines(Path file) {
        List<Line> lines = new ArrayList<>();
        try (RowInput input = RowInput.builder().from(file).open()) {
            Schema schema = input.schema();
            String time = input.timeColumn().orElseThrow(() -> new IllegalArgumentException("No column holds a time."));
            TextColumn symbol = schema.text("symbol");
            Column price = schema.column("price");
            Column size = schema.column("size");
            Optional<TextColumn> venue = Stream.of("venue", "exchange")
                    .filter(schema::has)
                    .findFirst()
                    .map(schema::text);
            SplittableRandom random = new SplittableRandom(1);

            Pipeline pipeline = Pipeline.create();
            Source source = pipeline.source("ticks", schema, EventTime.of(time));
            source.filter(row -> !row.isNull(symbol) && !row.isNull(price) && !row.isNull(size))
                    .to(
                            "lines",
                            row -> lines.add(new Line(
                                    row.time(),
                                    requireNonNull(row.get(symbol)),
                                    venue.map(row::get).orElseGet(() -> Ticks.anyVenue(random)),
                                    number(row, price),
                                    number(row, size))));
            try (Engine engine = Engine.builder(pipeline).workers(0).start()) {
                input.pump(engine, source);
                engine.finish();
            }
        }
        return lines;
    }

    private static BigDecimal number(Row row, Column column) {
        if (column instanceof Int64Column integer) {
            return BigDecimal.valueOf(row.get(integer));
        }
        DecimalColumn decimal = row.schema().decimal(column.name());
        return requireNonNull(row.get(decimal)).stripTrailingZeros();
    }

    private static int scale(List<Line> lines, Function<Line, BigDecimal> column) {
        return lines.stream().map(column).mapToInt(BigDecimal::scale).reduce(0, Math::max);
    }
}
