package io.millrace.benchmarks.compare;

import io.millrace.Join;
import io.millrace.benchmarks.millrace.MillraceAsOf;
import io.millrace.benchmarks.millrace.MillraceSettings;
import io.millrace.benchmarks.millrace.SymbolForm;
import io.millrace.benchmarks.rig.Checksum;
import io.millrace.benchmarks.rig.Job;
import io.millrace.benchmarks.rig.Quotes;
import io.millrace.benchmarks.rig.Symbols;
import io.millrace.benchmarks.rig.Trades;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;

/**
 * Each trade with the quotes in force at some later times, on the input of {@link AsOf}, which runs beside it.
 *
 * @param horizons from the shortest to the longest
 */
record Markouts(Trades trades, List<Duration> horizons) implements Workload {
    @Override
    public String name() {
        return "markouts";
    }

    @Override
    public long lapRows() {
        return Trades.rowsIn(Duration.ofSeconds(1));
    }

    @Override
    public long rowsToFillState(Entrant entrant) {
        return Trades.rowsIn(horizons.get(horizons.size() - 1));
    }

    @Override
    public boolean repeatsAllOfMillrace() {
        return true;
    }

    @Override
    public List<Entrant> entrants() {
        return List.of(
                entrant(horizons.size() + " horizons", true, Join.asOf().offsets(horizons.toArray(Duration[]::new))),
                entrant(Entrant.PLAIN_AS_OF, false, Join.asOf()));
    }

    private Entrant entrant(String configuration, boolean competes, Join join) {
        Job job = new MillraceAsOf(trades, join, MillraceSettings.production(SymbolForm.HEADLINE));
        return new Entrant(Contender.MILLRACE, configuration, Entrant.Journal.FASTEST, competes, job);
    }

    @Override
    public Workload answeredBy(Entrant entrant) {
        return entrant.competes() ? this : new AsOf(trades);
    }

    @Override
    public long referenceChecksum(long rows) {
        Reference reference = new Reference();
        AsOf.inTimeOrder(trades, rows, reference::take);
        reference.markBefore(Long.MAX_VALUE);
        return reference.checksum.value();
    }

    /** Keeps no quotes but each key's last. A trade waits in a queue for each horizon in turn, and copies that quote as it leaves. */
    private final class Reference {
        // A result's fields are its key, time, price and size, and then each horizon's quote.
        private static final int TRADE_FIELDS = 4;
        private static final int QUOTE_FIELDS = 3;

        final Checksum checksum = new Checksum();
        private final long[][] quotes = new long[trades.keys()][QUOTE_FIELDS];
        private final long[] offsets =
                horizons.stream().mapToLong(Duration::toNanos).toArray();
        private final List<ArrayDeque<long[]>> queues =
                horizons.stream().map(horizon -> new ArrayDeque<long[]>()).toList();

        void take(long row) {
            long draw = trades.draw(row);
            long time = Trades.timeNanos(row, draw);
            long price = Trades.price(draw);
            long size = Trades.size(draw);
            markBefore(time);
            if (Quotes.isQuote(size)) {
                quotes[trades.key(draw)] = new long[] {time, price, Quotes.ask(price, size)};
            } else {
                long[] trade = {trades.key(draw), time, price, size};
                queues.get(0).add(Arrays.copyOf(trade, TRADE_FIELDS + offsets.length * QUOTE_FIELDS));
            }
        }

        void markBefore(long time) {
            for (int i = 0; i < offsets.length; i++) {
                ArrayDeque<long[]> queue = queues.get(i);
                while (!queue.isEmpty() && queue.element()[1] + offsets[i] < time) {
                    long[] result = queue.remove();
                    System.arraycopy(quotes[(int) result[0]], 0, result, TRADE_FIELDS + i * QUOTE_FIELDS, QUOTE_FIELDS);
                    if (i + 1 < offsets.length) {
                        queues.get(i + 1).add(result);
                    } else {
                        give(result);
                    }
                }
            }
        }

        private void give(long[] result) {
            result[0] = Symbols.word((int) result[0]);
            for (long field : result) {
                checksum.field(field);
            }
            checksum.endResult();
        }
    }
}
