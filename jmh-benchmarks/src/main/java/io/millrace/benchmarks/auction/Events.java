package io.millrace.benchmarks.auction;

import static java.util.Objects.requireNonNull;

import io.millrace.benchmarks.rig.Bits;
import io.millrace.benchmarks.rig.Feed;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * Generates people, auctions and bids, a {@linkplain Feed#BLOCK_ROWS block} at a time. A block depends only on the seed
 * and its place, so threads can share a feed, each with an instance of its own.
 *
 * <p>No two events have the same time, so no result depends on the order in which they arrive. Times are even
 * milliseconds, so no two are an odd session gap apart, which is where Flink's sessions differ from Millrace's. Bids are
 * out of order within their block.
 */
final class Events {
    static final int WORDS = 4096;
    static final int DESKS = 1000;

    /** Longer than any person or auction is active, so that state which expires is never missed. */
    static final Duration STATE_TTL = Duration.ofMinutes(2);

    private static final long START_MILLIS =
            Instant.parse("2025-03-31T23:59:31Z").toEpochMilli();
    private static final int STEP_MILLIS = 2;
    static final Duration BLOCK_SPAN = Duration.ofMillis(STEP_MILLIS * Feed.BLOCK_ROWS);

    private static final int ACTIVE_PEOPLE = 1024;
    private static final int ACTIVE_AUCTIONS = 512;
    private static final int POPULAR = 8;
    private static final int SHUFFLED_BIDS = 8;
    private static final int PRICES = 100_000;

    private final long seed;
    private final Map<AuctionTable, long[][]> columns = new EnumMap<>(AuctionTable.class);

    Events(long seed) {
        this.seed = Bits.mix(seed);
        for (AuctionTable table : AuctionTable.STREAMS) {
            columns.put(table, new long[table.fields.size()][table.rowsInBlock]);
        }
        long[] desks = LongStream.range(0, DESKS).toArray();
        columns.put(AuctionTable.DESK, new long[][] {desks, desks});
    }

    /** An array for each {@link Field}, which {@link #generate} fills again. */
    long[][] columns(AuctionTable table) {
        return requireNonNull(columns.get(table));
    }

    static long millis(long event) {
        return START_MILLIS + event * STEP_MILLIS;
    }

    static long bidsAmong(long events) {
        return events / Feed.BLOCK_ROWS * AuctionTable.BID.rowsInBlock;
    }

    void generate(long firstEvent) {
        long block = firstEvent / Feed.BLOCK_ROWS;
        int people = AuctionTable.PERSON.rowsInBlock;
        int auctions = AuctionTable.AUCTION.rowsInBlock;
        long nextPerson = (block + 1) * people;
        long nextAuction = (block + 1) * auctions;
        generatePeople(firstEvent, nextPerson - people);
        generateAuctions(firstEvent + people, nextAuction - auctions, nextPerson);
        generateBids(firstEvent + people + auctions, nextAuction, nextPerson);
    }

    private void generatePeople(long firstEvent, long firstId) {
        long[][] person = columns(AuctionTable.PERSON);
        for (int i = 0; i < person[0].length; i++) {
            long draw = draw(firstEvent + i);
            person[0][i] = millis(firstEvent + i);
            person[1][i] = firstId + i;
            person[2][i] = below(WORDS, draw, 0);
            person[3][i] = below(256, draw, 1);
            person[4][i] = below(8, draw, 2);
        }
    }

    private void generateAuctions(long firstEvent, long firstId, long nextPerson) {
        long[][] auction = columns(AuctionTable.AUCTION);
        for (int i = 0; i < auction[0].length; i++) {
            long draw = draw(firstEvent + i);
            long more = Bits.mix(draw);
            auction[0][i] = millis(firstEvent + i);
            auction[1][i] = firstId + i;
            auction[2][i] = recent(nextPerson, ACTIVE_PEOPLE, draw, 0);
            auction[3][i] = below(16, draw, 1);
            auction[4][i] = below(PRICES / 2, draw, 2);
            auction[5][i] = auction[0][i] + 2000 + below(20_000, draw, 3);
            auction[6][i] = below(WORDS, more, 0);
        }
    }

    private void generateBids(long firstEvent, long nextAuction, long nextPerson) {
        long[][] bid = columns(AuctionTable.BID);
        for (int i = 0; i < bid[0].length; i++) {
            long event = firstEvent + (i ^ (SHUFFLED_BIDS - 1));
            long draw = draw(event);
            long more = Bits.mix(draw);
            bid[0][i] = millis(event);
            bid[1][i] = event;
            bid[2][i] = recent(nextAuction, ACTIVE_AUCTIONS, draw, 0);
            bid[3][i] = recent(nextPerson, ACTIVE_PEOPLE, draw, 1);
            bid[4][i] = 1 + below(PRICES, draw, 2);
            bid[5][i] = below(8, more, 0);
            bid[6][i] = below(WORDS, more, 1);
        }
    }

    private long draw(long event) {
        return Bits.mix(seed + event);
    }

    /** One of the newest ids. A quarter of the time it is one of the very newest. */
    private static long recent(long nextId, int active, long draw, int part) {
        long choices = ((draw >>> (part * Short.SIZE)) & 3) == 0 ? POPULAR : Math.min(active, nextId);
        return nextId - 1 - below(choices, draw, part);
    }

    /** Scales one of the four 16-bit parts of a draw. */
    private static long below(long limit, long draw, int part) {
        return (((draw >>> (part * Short.SIZE)) & 0xFFFF) * limit) >>> Short.SIZE;
    }
}
