package io.millrace.differential;

import io.millrace.Engine;
import io.millrace.EngineBuilder;
import io.millrace.Lane;
import io.millrace.RowWriter;
import io.millrace.StateBackend;
import io.millrace.Stats;
import io.millrace.extension.Reject;
import io.millrace.row.Schema;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Runs or replays {@link EveryOperatorJob}, and keeps what its sinks are given. The input comes in numbered rounds of 100
 * ms, each a function of its number, so a resumed run can go on from any. Stored directories hold the first rounds, so
 * the input may not change.
 */
public final class EveryOperatorRun {
    /** How many rounds the whole input has. */
    public static final int ROUNDS = 60;

    private static final long MILLI = 1_000_000;
    private static final long ROUND_NANOS = 100 * MILLI;
    private static final long START_NANOS =
            Instant.parse("2026-01-05T14:30:00Z").toEpochMilli() * MILLI;
    private static final int TRADES_IN_ROUND = 20;
    private static final int QUOTES_IN_ROUND = 30;
    private static final int SYMBOLS = 7;

    private final Transcript transcript = new Transcript();
    private final EveryOperatorJob job = new EveryOperatorJob(transcript);
    private final AtomicLong clock = new AtomicLong();
    private int rounds;
    private long seldomGreatest = Long.MIN_VALUE;
    private long seldomHeardAt;

    /** @param rounds how many rounds the directory has had already */
    public EveryOperatorRun(int rounds) {
        this.rounds = rounds;
        clock.set(nanosAfter(rounds));
    }

    /** The journal clock of the entries of the last of so many rounds. */
    public static long nanosAfter(int rounds) {
        return START_NANOS + rounds * ROUND_NANOS;
    }

    public EngineBuilder builder(int workers, int batchRows, StateBackend backend) {
        return new RunSettings(workers, batchRows, backend).builder(job.pipeline, clock);
    }

    /** A line for each result of any sink, in order. */
    public List<String> lines() {
        return transcript.lines();
    }

    /** The number of lines, and their hash. */
    public String digest() {
        return transcript.digest();
    }

    /** Adds the counts as a line. */
    public void addStats(Stats stats) {
        transcript.addStats(stats);
    }

    /** How many rounds the journal has, by the position of a lane. */
    public int journaledRounds(Engine engine) {
        return engine.lane(job.trades, "busy").position().orElseThrow().getInt();
    }

    /**
     * Sends rounds until there have been so many, and waits for their results.
     *
     * <p>Quiet time begins anew with each run. So to resume with the results of an uninterrupted run, stop only after a
     * multiple of 12 rounds, when no lane is quiet.
     */
    public void feedUntil(Engine engine, int totalRounds) {
        RowWriter trades = engine.lane(job.trades, "busy").writer(position -> position.putInt(rounds));
        Lane seldomLane = engine.lane(job.trades, "seldom");
        RowWriter seldom = seldomLane.writer();
        Lane file = engine.boundedLane(job.trades, "file");
        RowWriter quotes = engine.writer(job.quotes);
        RowWriter signals = engine.writer(job.signals);
        while (rounds < totalRounds) {
            Dice dice = new Dice(rounds++);
            clock.set(nanosAfter(rounds));
            if (rounds == 1) {
                sendTrades(dice, file.writer(), 5);
                file.end();
            }
            if (rounds % 7 == 5) {
                trades.reject(new Reject("trades.csv", rounds, "price", "not a number", "1,€"));
            }
            sendTrades(dice, trades, TRADES_IN_ROUND);
            sendQuotes(dice, quotes, QUOTES_IN_ROUND);
            sendQuotes(dice, signals, 2);
            if (rounds % 12 < 3 || rounds % 12 > 7) {
                seldomGreatest = Math.max(seldomGreatest, sendTrades(dice, seldom, 3));
                seldomHeardAt = clock.get();
            }
            if (rounds % 5 == 3) {
                quotes.advanceWatermark(clock.get() - 10 * MILLI);
            }
            // The first release let an idle lane's watermark run on, and the lane still held the others back. The
            // stored rounds have that
            // as quiet time. Today such a lane would be left out, so the same watermarks are given by hand.
            seldomLane.whileBusy(engine::tick);
            long quietNanos = clock.get() - seldomHeardAt;
            if (quietNanos >= 200 * MILLI) {
                seldom.advanceWatermark(seldomGreatest - 150 * MILLI + quietNanos);
            }
        }
        engine.drain();
    }

    /** Returns the greatest time of those that are not too far ahead. */
    private long sendTrades(Dice dice, RowWriter writer, int count) {
        long greatest = Long.MIN_VALUE;
        Schema trade = EveryOperatorJob.TRADE;
        for (int i = 0; i < count; i++) {
            long time = dice.percent(1) ? clock.get() + 6000 * MILLI : time(dice, i, count, 150);
            greatest = time > clock.get() ? greatest : Math.max(greatest, time);
            writer.set(trade.timestamp("time"), time)
                    .set(trade.int64("account"), dice.between(-1, 2) * 3_000_000_000L)
                    .set(trade.int64("size"), dice.magnitude(1000))
                    .set(
                            trade.decimal("price"),
                            dice.percent(4) ? 999_999_999_999_999_999L : dice.between(9980, 10_020))
                    .set(
                            trade.decimal("wide"),
                            BigDecimal.valueOf(dice.between(-9, 99)).scaleByPowerOfTen(dice.oneOf(-4, 20)))
                    .set(trade.float64("ratio"), Math.scalb(dice.between(-99, 99) / 7.0, dice.between(-9, 9)))
                    .set(trade.bool("buy"), dice.percent(55))
                    .set(
                            trade.text("note"),
                            dice.percent(80) ? "note " + dice.between(0, 30) : "€ only in " + rounds + "/" + i);
            setSymbol(dice, writer, trade);
            if (dice.percent(25)) {
                writer.setNull(
                        trade.column(dice.pick(List.of("account", "size", "price", "wide", "ratio", "buy", "note"))));
            }
            writer.append();
        }
        writer.flush();
        return greatest;
    }

    /** Quotes run ahead of the trades' watermark, so the busiest symbol has dozens that a trade may yet need. */
    private void sendQuotes(Dice dice, RowWriter writer, int count) {
        Schema quote = EveryOperatorJob.QUOTE;
        for (int i = 0; i < count; i++) {
            writer.set(quote.timestamp("time"), time(dice, i, count, 30))
                    .set(quote.decimal("bid"), dice.between(9900, 10_000))
                    .set(quote.bool("gone"), dice.percent(15));
            setSymbol(dice, writer, quote);
            writer.append();
        }
        writer.flush();
    }

    private static void setSymbol(Dice dice, RowWriter writer, Schema schema) {
        int symbol = dice.percent(35) ? 1 : dice.magnitude(SYMBOLS);
        if (symbol != 4) {
            writer.set(schema.text("symbol"), symbol % 3 == 0 ? "Société-" + symbol : "S" + symbol);
        }
    }

    /** Times are multiples of 10 ms, so that many are equal. Some are out of order, and a few late. */
    private long time(Dice dice, int index, int count, int boundMillis) {
        int behindMillis =
                dice.percent(8) ? dice.between(boundMillis, 900) : dice.percent(25) ? dice.between(0, boundMillis) : 0;
        long nanos = clock.get() - ROUND_NANOS + ROUND_NANOS * index / count - behindMillis * MILLI;
        return nanos - nanos % (10 * MILLI);
    }
}
