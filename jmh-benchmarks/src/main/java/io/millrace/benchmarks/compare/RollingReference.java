package io.millrace.benchmarks.compare;

import io.millrace.benchmarks.rig.Checksum;
import io.millrace.benchmarks.rig.RollingAverages;
import io.millrace.benchmarks.rig.Symbols;
import io.millrace.benchmarks.rig.Trades;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The right checksum of {@link RollingColumns}, computed without any engine and with no running sums: each trade's frames
 * are added up anew. That is slow, so it takes event time a period at a time, and runs share their whole periods.
 */
final class RollingReference {
    private static final long SPAN_NANOS = RollingAverages.VWAP_SPAN.toNanos();

    private final Trades trades;
    private final long periodRows;
    private final Map<Period, Long> checksums = new ConcurrentHashMap<>();

    /** The event time from the earliest of {@code startRow} on, and the row at which its input ends. */
    private record Period(long startRow, long endRow) {}

    private record Trade(long time, long price, long size) {}

    RollingReference(Trades trades, Duration period) {
        this.trades = trades;
        periodRows = Trades.rowsIn(period);
    }

    long checksum(long rows) {
        return LongStream.rangeClosed(0, (rows + Trades.DISORDER_ROWS) / periodRows)
                .parallel()
                .mapToObj(number -> new Period(number * periodRows, Math.min(rows, (number + 1) * periodRows)))
                .mapToLong(period -> checksums.computeIfAbsent(period, this::periodChecksum))
                .sum();
    }

    private long periodChecksum(Period period) {
        long startNanos = Trades.earliestNanos(period.startRow());
        long endNanos = Trades.earliestNanos(period.startRow() + periodRows);
        List<List<Trade>> byKey = tradesWithHistory(period);
        Checksum checksum = new Checksum();
        for (int key = 0; key < byKey.size(); key++) {
            List<Trade> sorted = byKey.get(key);
            for (int i = 0; i < sorted.size(); i++) {
                Trade trade = sorted.get(i);
                if (trade.time() >= startNanos && trade.time() < endNanos) {
                    checksum.field(Symbols.word(key))
                            .field(trade.time())
                            .field(trade.price())
                            .field(trade.size());
                    checksum.field(vwap(sorted, i)).field(average(sorted, i)).endResult();
                }
            }
        }
        return checksum.value();
    }

    /** Each key's trades in time order, from early enough that the first one in the period has whole frames. */
    private List<List<Trade>> tradesWithHistory(Period period) {
        long startNanos = Trades.earliestNanos(period.startRow());
        for (long back = Trades.rowsIn(RollingAverages.VWAP_SPAN); ; back *= 2) {
            long fromRow = period.startRow() - back;
            List<List<Trade>> byKey = tradesByKey(fromRow, period.endRow());
            if (fromRow <= 0 || byKey.stream().allMatch(sorted -> fillsAverageBefore(sorted, startNanos))) {
                return byKey;
            }
        }
    }

    private static boolean fillsAverageBefore(List<Trade> sorted, long nanos) {
        return sorted.size() > RollingAverages.AVERAGE_ROWS
                && sorted.get(RollingAverages.AVERAGE_ROWS).time() < nanos;
    }

    /** All trades before {@code endRow} whose time is at least the earliest of {@code fromRow}. */
    private List<List<Trade>> tradesByKey(long fromRow, long endRow) {
        List<List<Trade>> byKey = Stream.<List<Trade>>generate(ArrayList::new)
                .limit(trades.keys())
                .toList();
        for (long row = Math.max(0, fromRow - Trades.DISORDER_ROWS); row < endRow; row++) {
            long draw = trades.draw(row);
            long time = Trades.timeNanos(row, draw);
            if (time >= Trades.earliestNanos(fromRow)) {
                byKey.get(trades.key(draw)).add(new Trade(time, Trades.price(draw), Trades.size(draw)));
            }
        }
        byKey.forEach(ofKey -> ofKey.sort(Comparator.comparingLong(Trade::time)));
        return byKey;
    }

    private static long vwap(List<Trade> sorted, int last) {
        long earliest = sorted.get(last).time() - SPAN_NANOS;
        long turnover = 0;
        long volume = 0;
        for (int i = last; i >= 0 && sorted.get(i).time() >= earliest; i--) {
            Trade trade = sorted.get(i);
            turnover += trade.price() * trade.size();
            volume += trade.size();
        }
        return divide(turnover, volume);
    }

    private static long average(List<Trade> sorted, int last) {
        int rows = Math.min(last + 1, RollingAverages.AVERAGE_ROWS);
        long sum = 0;
        for (int i = 0; i < rows; i++) {
            sum += sorted.get(last - i).price();
        }
        return divide(sum, rows);
    }

    private static long divide(long dividend, long divisor) {
        return BigDecimal.valueOf(dividend)
                .divide(BigDecimal.valueOf(divisor), 0, RoundingMode.HALF_EVEN)
                .longValue();
    }
}
