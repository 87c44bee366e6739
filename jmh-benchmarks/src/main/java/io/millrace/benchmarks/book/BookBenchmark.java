package io.millrace.benchmarks.book;

import io.millrace.benchmarks.rig.Readings;
import io.millrace.benchmarks.rig.TrialException;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Times the order book and a {@link TreeMapBook} over the same messages, in turns, and fails unless their results agree. */
public final class BookBenchmark {
    private static final int MESSAGES = 1_000_000;
    private static final int WARM_UP_ROUNDS = 2;
    private static final int ROUNDS = 5;

    private BookBenchmark() {}

    public static void main(String[] arguments) {
        if (arguments.length > 0) {
            System.err.println("Usage: jmh-benchmarks/book");
            System.exit(arguments[0].equals("--help") ? 0 : 2);
        }
        System.out.printf(
                Locale.ROOT,
                "%,d messages for %d books, with the best %d levels of each side and the imbalance after each, on one thread of Java %s.%n"
                        + "Nanoseconds a message: the median of %d rounds, with the least and the most.%n%n",
                MESSAGES,
                BookFeed.SYMBOLS,
                BookFeed.DEPTH,
                Runtime.version(),
                ROUNDS);
        String line = "%-9s %6s  %-18s %-18s %-6s %s%n";
        System.out.printf(
                Locale.ROOT, line, "Messages", "Levels", "TreeMap", "Millrace", "Ratio", "Function with sorted maps");
        for (boolean byOrder : new boolean[] {false, true}) {
            for (int levels : new int[] {10, 100, 1000}) {
                List<Readings> times = measure(new BookFeed(byOrder, levels, MESSAGES));
                String ratio = String.format(
                        Locale.ROOT,
                        "%.2f",
                        times.get(1).median() / times.get(0).median());
                System.out.printf(
                        Locale.ROOT,
                        line,
                        byOrder ? "by order" : "by level",
                        levels,
                        times.get(0).spell(0),
                        times.get(1).spell(0),
                        ratio,
                        byOrder ? "" : times.get(2).spell(0));
            }
        }
        System.out.println("\nAll checksums are equal.");
    }

    /** The nanoseconds for a message of the {@code TreeMap}, of the operator, and by level also of a function. */
    private static List<Readings> measure(BookFeed feed) {
        List<Function<BookFeed, Lap>> contenders = feed.byOrder
                ? List.of(TreeMapBook::run, MillraceBook::run)
                : List.of(TreeMapBook::run, MillraceBook::run, SortedMapBook::run);
        List<Readings> times = contenders.stream().map(each -> new Readings()).toList();
        for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
            List<Lap> laps = contenders.stream().map(each -> each.apply(feed)).toList();
            if (laps.stream().mapToLong(Lap::checksum).distinct().count() > 1) {
                throw new TrialException("The books gave different results: " + laps);
            }
            for (int i = 0; round >= 0 && i < laps.size(); i++) {
                times.get(i).add((double) laps.get(i).nanos() / feed.count);
            }
        }
        return times;
    }
}
