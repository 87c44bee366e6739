package io.millrace.benchmarks.auction;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * The benchmark's command line.
 *
 * @param span how long Flink warms up on a query in each round, and then how long it is timed
 */
record AuctionOptions(List<AuctionQuery> queries, boolean isQuick, Duration span, MillraceAuctions millrace) {
    static final String USAGE = "Usage: jmh-benchmarks/auctions [--quick] [--text] [--seconds N]  [QUERY...]";

    private static final List<String> QUICK_QUERIES = List.of("projection", "join-until-close", "hop", "ranking");

    /** @throws IllegalArgumentException if an argument is wrong */
    static AuctionOptions parse(String... arguments) {
        List<AuctionQuery> named = new ArrayList<>();
        boolean isQuick = false;
        Duration span = Duration.ofMillis(1250);

        boolean textAsBytes = false;
        for (Iterator<String> words = List.of(arguments).iterator(); words.hasNext(); ) {
            String word = words.next();
            switch (word) {
                case "--quick" -> isQuick = true;
                case "--text" -> textAsBytes = true;
                case "--seconds" -> span = Duration.ofSeconds(number(word, words));

                default -> named.add(AuctionQuery.named(word));
            }
        }
        List<AuctionQuery> usual = isQuick
                ? QUICK_QUERIES.stream().map(AuctionQuery::named).toList()
                : AuctionQuery.all().stream().filter(AuctionQuery::isTimed).toList();
        return new AuctionOptions(named.isEmpty() ? usual : named, isQuick, span, new MillraceAuctions(textAsBytes));
    }

    int rounds() {
        return isQuick ? 1 : 3;
    }

    private static int number(String option, Iterator<String> words) {
        String value = words.hasNext() ? words.next() : "";
        if (!value.matches("[1-9]\\d?")) {
            throw new IllegalArgumentException(option + " takes a number from 1 to 99.");
        }
        return Integer.parseInt(value);
    }
}
