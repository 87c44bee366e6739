package io.millrace.benchmarks.auction;

import java.util.List;
import java.util.Locale;

/** The tables of the auction house. Each stream has its event time first. */
@SuppressWarnings("ImmutableEnumChecker") // Nothing writes to a vocabulary.
enum AuctionTable {
    PERSON(
            20,
            Field.time("ts"),
            Field.integer("id"),
            Field.text("name", new Vocabulary(Events.WORDS, i -> "Member " + Integer.toString(i * 7919, 36))),
            Field.text("city", new Vocabulary(256, i -> "Town " + i)),
            Field.text("country", Vocabulary.of("BR", "CA", "DE", "IN", "JP", "KE", "NO", "PT"))),
    AUCTION(
            60,
            Field.time("ts"),
            Field.integer("id"),
            Field.integer("seller"),
            Field.integer("category"),
            Field.integer("reserve"),
            Field.time("closes"),
            Field.text("title", new Vocabulary(Events.WORDS, i -> "Lot of " + i + (i % 2 == 0 ? " maps" : " clocks")))),
    BID(
            920,
            Field.time("ts"),
            Field.integer("id"),
            Field.integer("auction"),
            Field.integer("bidder"),
            Field.integer("price"),
            Field.text("channel", Vocabulary.of("web", "app", "phone", "room", "agent", "mail", "kiosk", "partner")),
            Field.text("url", new Vocabulary(Events.WORDS, AuctionTable::url))),

    /** The side table, which has no time and never changes. */
    DESK(0, Field.integer("id"), Field.text("name", new Vocabulary(Events.DESKS, i -> "Desk " + i)));

    static final List<AuctionTable> STREAMS = List.of(PERSON, AUCTION, BID);

    final int rowsInBlock;
    final List<Field> fields;

    AuctionTable(int rowsInBlock, Field... fields) {
        this.rowsInBlock = rowsInBlock;
        this.fields = List.of(fields);
    }

    String sqlName() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** A third have no promotion, and a third one that is no number. */
    private static String url(int index) {
        String promotion = List.of("", "&promo=" + index, "&promo=x" + index).get(index % 3);
        return "https://lots.example/dept" + index % 37 + "/view?page=" + index + promotion;
    }

    /** Its place among the {@link #STREAMS}. */
    int number() {
        return STREAMS.indexOf(this);
    }
}
