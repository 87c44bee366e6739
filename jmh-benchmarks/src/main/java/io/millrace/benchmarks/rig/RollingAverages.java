package io.millrace.benchmarks.rig;

import java.time.Duration;
import java.util.Arrays;

/**
 * One key's recent and waiting trades, sorted by time, with running sums for a VWAP over a span of time and an average
 * price over a number of rows. Like {@link Book} it is a POJO, which Flink's heap state lets a function change in place.
 */
public final class RollingAverages {
    /** The VWAP takes a trade and those up to this much earlier, both ends included. */
    public static final Duration VWAP_SPAN = Duration.ofSeconds(10);

    /** The average takes a trade and those before it, up to this many in all. */
    public static final int AVERAGE_ROWS = 20;

    private static final long SPAN_NANOS = VWAP_SPAN.toNanos();
    private static final int PRICE = 1;
    private static final int SIZE = 2;
    private static final int WIDTH = 3;

    /** A time, a price and a size for each trade. The four fields that follow are indexes into it. */
    public long[] trades = new long[8 * WIDTH];

    public int vwapStart;
    public int averageStart;
    public int waitingStart;
    public int end;

    public long turnover;
    public long volume;
    public long priceSum;

    /** Adds a trade that is later than all that have been released. */
    public void add(long time, long price, long size) {
        if (end == trades.length) {
            makeRoom();
        }
        int at = end;
        for (; at > waitingStart && trades[at - WIDTH] > time; at -= WIDTH) {
            System.arraycopy(trades, at - WIDTH, trades, at, WIDTH);
        }
        trades[at] = time;
        trades[at + PRICE] = price;
        trades[at + SIZE] = size;
        end += WIDTH;
    }

    public boolean hasWaitingTrades() {
        return waitingStart < end;
    }

    /** Puts each waiting trade up to a time into the checksum, with its VWAP and its average. */
    public void release(long upToTime, int key, Checksum checksum) {
        while (waitingStart < end && trades[waitingStart] <= upToTime) {
            long time = trades[waitingStart];
            long price = trades[waitingStart + PRICE];
            long size = trades[waitingStart + SIZE];
            waitingStart += WIDTH;
            turnover += price * size;
            volume += size;
            priceSum += price;
            dropFromSums(time - SPAN_NANOS);
            checksum.field(Symbols.word(key)).field(time).field(price).field(size);
            checksum.field(divideHalfEven(turnover, volume))
                    .field(divideHalfEven(priceSum, (waitingStart - averageStart) / WIDTH))
                    .endResult();
        }
    }

    private void dropFromSums(long earliestTime) {
        for (; trades[vwapStart] < earliestTime; vwapStart += WIDTH) {
            turnover -= trades[vwapStart + PRICE] * trades[vwapStart + SIZE];
            volume -= trades[vwapStart + SIZE];
        }
        if (waitingStart - averageStart > AVERAGE_ROWS * WIDTH) {
            priceSum -= trades[averageStart + PRICE];
            averageStart += WIDTH;
        }
    }

    /** Forgets the trades that are in neither sum, and doubles the array if it is then more than three quarters full. */
    private void makeRoom() {
        int forgotten = Math.min(vwapStart, averageStart);
        vwapStart -= forgotten;
        averageStart -= forgotten;
        waitingStart -= forgotten;
        end -= forgotten;
        System.arraycopy(trades, forgotten, trades, 0, end);
        if (end > trades.length / 4 * 3) {
            trades = Arrays.copyOf(trades, 2 * trades.length);
        }
    }

    /** For positive numbers only. */
    private static long divideHalfEven(long dividend, long divisor) {
        long quotient = dividend / divisor;
        long twiceRemainder = 2 * (dividend - quotient * divisor);
        return twiceRemainder + (quotient & 1) > divisor ? quotient + 1 : quotient;
    }
}
