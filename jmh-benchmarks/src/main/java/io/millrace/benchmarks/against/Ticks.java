package io.millrace.benchmarks.against;

import io.millrace.benchmarks.rig.MixedSymbols;
import io.millrace.benchmarks.rig.Trades;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Trades in arrays, one for each column. A program goes through them again and again, each time at later times. */
final class Ticks implements Serializable {
    private static final long serialVersionUID = 1;

    private static final List<String> VENUES = List.of("XNYS", "XNAS", "BATS", "IEX");
    private static final int GENERATED_KEYS = 1_023;
    private static final Duration GENERATED_SPAN = Duration.ofMinutes(1);

    final long[] times;

    /** The UTF-8 of each row's text. Rows with the same text share an array. */
    final byte[][] symbols;

    final byte[][] venues;
    final long[] prices;
    final long[] sizes;
    final int priceScale;
    final int sizeScale;

    /** By how much the times of each pass are later than those of the pass before. */
    final long shiftNanos;

    final Duration outOfOrder;

    /** One trade, with its price and size unscaled. */
    record Tick(long time, String symbol, String venue, long price, long size) {}

    Ticks(List<Tick> ticks, int priceScale, int sizeScale, long shiftNanos, Duration outOfOrder) {
        times = ticks.stream().mapToLong(Tick::time).toArray();
        symbols = utf8(ticks, Tick::symbol);
        venues = utf8(ticks, Tick::venue);
        prices = ticks.stream().mapToLong(Tick::price).toArray();
        sizes = ticks.stream().mapToLong(Tick::size).toArray();
        this.priceScale = priceScale;
        this.sizeScale = sizeScale;
        this.shiftNanos = shiftNanos;
        this.outOfOrder = outOfOrder;
    }

    /** A minute of generated trades, with skewed symbols of mixed length, each of which trades on four venues. */
    static Ticks generated() {
        Trades trades = Trades.withSkewedKeys(GENERATED_KEYS);
        MixedSymbols symbols = new MixedSymbols(GENERATED_KEYS);
        SplittableRandom random = new SplittableRandom(1);
        List<Tick> ticks = LongStream.range(0, Trades.rowsIn(GENERATED_SPAN))
                .mapToObj(row -> {
                    long draw = trades.draw(row);
                    String symbol = new String(symbols.letters(trades.key(draw)), StandardCharsets.UTF_8);
                    return new Tick(
                            Trades.timeNanos(row, draw),
                            symbol,
                            anyVenue(random),
                            Trades.price(draw),
                            Trades.size(draw));
                })
                .toList();
        return new Ticks(ticks, Trades.SCALE, Trades.SCALE, GENERATED_SPAN.toNanos(), Trades.OUT_OF_ORDER);
    }

    /** A venue for a trade that has none of its own. */
    static String anyVenue(SplittableRandom random) {
        return VENUES.get(random.nextInt(VENUES.size()));
    }

    private static byte[][] utf8(List<Tick> ticks, Function<Tick, String> column) {
        Map<String, byte[]> shared = new HashMap<>();
        return ticks.stream()
                .map(column)
                .map(text -> shared.computeIfAbsent(text, key -> key.getBytes(StandardCharsets.UTF_8)))
                .toArray(byte[][]::new);
    }

    /** The product of unscaled price and size that about three trades in four reach. */
    double lowerQuartileOfValue() {
        int sampled = Math.min(times.length, 10_000);
        double[] values = IntStream.range(0, sampled)
                .map(i -> (int) ((long) i * times.length / sampled))
                .mapToDouble(row -> (double) prices[row] * sizes[row])
                .sorted()
                .toArray();
        return values[sampled / 4];
    }

    /** Hands the arrays to another JVM, which is then spared the time and the compiled code of parsing. */
    void write(Path file) throws IOException {
        try (ObjectOutputStream out = new ObjectOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
            out.writeObject(this);
        }
    }

    static Ticks read(Path file) throws IOException, ClassNotFoundException {
        try (ObjectInputStream in = new ObjectInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
            return (Ticks) in.readObject();
        }
    }
}
