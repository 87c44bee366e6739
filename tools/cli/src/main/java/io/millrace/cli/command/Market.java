package io.millrace.cli.command;

import io.millrace.cli.render.Messages;
import io.millrace.jobs.spec.SettingException;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Int64Column;
import io.millrace.row.RowBuilder;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.time.Instant;
import java.util.Arrays;
import java.util.Random;

/**
 * A synthetic market. Trades come at a steady rate with jitter, a symbol's share of them is inverse to its rank, and
 * each price walks by cents. Only exactly specified arithmetic is used, so a seed gives the same trades on any Java.
 */
public final class Market {
    private static final int MAX_SYMBOLS = 10_000_000;

    public static final Schema TRADE = Schema.builder()
            .timestamp("time")
            .text("symbol", 8)
            .decimal("price", 18, 2)
            .int64("size")
            .build();

    /** 2025-01-06T14:30:00Z, an opening bell in New York. */
    private static final long OPEN_MICROS = 1_736_173_800_000_000L;

    /** How long trading can go on before its times no longer fit in a timestamp. */
    public static final double MAX_SECONDS = (Long.MAX_VALUE / 1000 - OPEN_MICROS) / 1e6 - 1;

    private static final int LETTERS = 26;
    private static final int MIN_CENTS = 100;

    /** A prime, so that multiplying by it shuffles the names and repeats none. */
    private static final long NAME_STRIDE = 7_368_787;

    private static final TimestampColumn TIME = TRADE.timestamp("time");
    private static final TextColumn SYMBOL = TRADE.text("symbol");
    private static final DecimalColumn PRICE = TRADE.decimal("price");
    private static final Int64Column SIZE = TRADE.int64("size");

    private final Random random;
    private final double microsPerTrade;
    private final double[] cumulativeShares;
    private final int[] cents;
    private final byte[] name;
    private long openMicros = OPEN_MICROS;
    private long trades;

    public Market(int symbols, double tradesPerSecond, long seed) {
        random = new Random(seed);
        microsPerTrade = 1e6 / tradesPerSecond;
        cumulativeShares = new double[symbols];
        cents = new int[symbols];
        double shares = 0;
        for (int rank = 0; rank < symbols; rank++) {
            shares += 1.0 / (rank + 1);
            cumulativeShares[rank] = shares;
            cents[rank] = 1_000 + random.nextInt(49_000);
        }
        int letters = 4;
        for (long names = LETTERS * LETTERS * LETTERS * LETTERS; names < symbols; names *= LETTERS) {
            letters++;
        }
        name = new byte[letters];
    }

    /** Refuses options that no market can be made of. */
    static Market of(long symbols, double rate, long seed) {
        if (symbols < 1 || symbols > MAX_SYMBOLS) {
            throw new SettingException("--symbols must be from 1 to " + Messages.grouped(MAX_SYMBOLS) + ".");
        }
        if (!Double.isFinite(rate) || rate <= 0) {
            throw new SettingException("--rate must be a number above 0.");
        }
        return new Market((int) symbols, rate, seed);
    }

    /** Has trading begin at this time, and not at the usual bell. */
    public void openAt(Instant open) {
        openMicros = open.toEpochMilli() * 1000;
    }

    /** Fills a row of {@link #TRADE} with the next trade, which is never earlier than the last. */
    public void next(RowBuilder row) {
        long micros = openMicros + (long) ((trades++ + (double) random.nextFloat()) * microsPerTrade);
        int symbol = pickSymbol();
        cents[symbol] = Math.max(MIN_CENTS, cents[symbol] + random.nextInt(5) - 2);
        spellName(symbol);
        row.set(TIME, micros * 1000)
                .set(SYMBOL, name, 0, name.length)
                .set(PRICE, cents[symbol])
                .set(SIZE, pickSize());
    }

    private int pickSymbol() {
        int found = Arrays.binarySearch(cumulativeShares, random.nextDouble() * cumulativeShares[cents.length - 1]);
        return found < 0 ? -found - 1 : found;
    }

    /** A third are odd lots. Of the round lots, half are one lot, and a few are blocks. */
    private int pickSize() {
        int draw = random.nextInt(300);
        return draw < 99 ? draw + 1 : 100 * (201 / (draw - 98));
    }

    private void spellName(int symbol) {
        long code = (symbol + 1) * NAME_STRIDE;
        for (int i = 0; i < name.length; i++) {
            name[i] = (byte) ('A' + code % LETTERS);
            code /= LETTERS;
        }
    }
}
