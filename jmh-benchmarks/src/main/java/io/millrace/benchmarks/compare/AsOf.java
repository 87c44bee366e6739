package io.millrace.benchmarks.compare;

import io.millrace.Join;
import io.millrace.benchmarks.flink.FlinkAsOf;
import io.millrace.benchmarks.jet.JetAsOf;
import io.millrace.benchmarks.millrace.MillraceAsOf;
import io.millrace.benchmarks.rig.Checksum;
import io.millrace.benchmarks.rig.Quotes;
import io.millrace.benchmarks.rig.Symbols;
import io.millrace.benchmarks.rig.Trades;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/** Each trade with the quote in force, at one trade to four quotes. A missing quote counts as zeroes. */
record AsOf(Trades trades) implements Workload {
    private static final int RING = Integer.highestOneBit(Trades.DISORDER_ROWS) * 2;
    private static final long NONE = -1;

    @Override
    public String name() {
        return "asof";
    }

    @Override
    public long lapRows() {
        return Trades.rowsIn(Duration.ofSeconds(1));
    }

    @Override
    public List<Entrant> entrants() {
        return Stream.concat(
                        Entrant.millrace(settings -> new MillraceAsOf(trades, Join.asOf(), settings)).stream(),
                        Entrant.peers(trades, new FlinkAsOf(), new JetAsOf()).stream())
                .toList();
    }

    @Override
    public long referenceChecksum(long rows) {
        Checksum checksum = new Checksum();
        long[][] quotes = new long[trades.keys()][3];
        inTimeOrder(trades, rows, row -> take(row, quotes, checksum));
        return checksum.value();
    }

    /** Sorts the first rows by chaining those of each step of time, in which a later row has the earlier time. */
    static void inTimeOrder(Trades trades, long rows, LongConsumer take) {
        long[] firstOfStep = new long[RING];
        long[] nextOfRow = new long[RING];
        Arrays.fill(firstOfStep, NONE);
        for (long step = 0; step < rows + RING; step++) {
            if (step < rows) {
                int due = place((Trades.timeNanos(step, trades.draw(step)) - Trades.START_NANOS) / Trades.STEP_NANOS);
                nextOfRow[place(step)] = firstOfStep[due];
                firstOfStep[due] = step;
            }
            for (long row = firstOfStep[place(step)]; row != NONE; row = nextOfRow[place(row)]) {
                take.accept(row);
            }
            firstOfStep[place(step)] = NONE;
        }
    }

    private static int place(long number) {
        return (int) (number % RING);
    }

    private void take(long row, long[][] quotes, Checksum checksum) {
        long draw = trades.draw(row);
        long time = Trades.timeNanos(row, draw);
        long price = Trades.price(draw);
        long size = Trades.size(draw);
        long[] quote = quotes[trades.key(draw)];
        if (Quotes.isQuote(size)) {
            quote[0] = time;
            quote[1] = price;
            quote[2] = Quotes.ask(price, size);
        } else {
            checksum.field(Symbols.word(trades.key(draw)))
                    .field(time)
                    .field(price)
                    .field(size);
            checksum.field(quote[0]).field(quote[1]).field(quote[2]).endResult();
        }
    }
}
