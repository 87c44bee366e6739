package io.millrace.benchmarks.compare;

import io.millrace.benchmarks.flink.FlinkJob;
import io.millrace.benchmarks.flink.FlinkQuery;
import io.millrace.benchmarks.flink.Layout;
import io.millrace.benchmarks.jet.JetJob;
import io.millrace.benchmarks.jet.JetQuery;
import io.millrace.benchmarks.millrace.MillraceJob;
import io.millrace.benchmarks.millrace.MillraceQuery;
import io.millrace.benchmarks.millrace.MillraceSettings;
import io.millrace.benchmarks.millrace.SymbolForm;
import io.millrace.benchmarks.rig.Job;
import io.millrace.benchmarks.rig.Trades;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A contender in one configuration. Its best one stands for it in the table.
 *
 * @param competes whether it may stand for its contender, or only gives a figure to set beside that one
 */
record Entrant(Contender contender, String configuration, Journal journal, boolean competes, Job job) {
    static final String COLLECTOR_THREAD = "arrays, collector thread";
    static final String NO_CHECKPOINTS = "no checkpoints";
    static final String PLAIN_AS_OF = "a plain asof";

    /** Where an entrant journals its input. */
    enum Journal {
        NONE,
        /** On tmpfs where there is one, and otherwise on disk. */
        FASTEST,
        /** On disk, for a figure that stands beside the contender's own. */
        DISK
    }

    static List<Entrant> millrace(Trades trades, MillraceQuery query) {
        return millrace(settings -> new MillraceJob(trades, query, settings));
    }

    /** The headline with and without a collector thread, and beside it the other forms of symbol, and the journal on disk. */
    static List<Entrant> millrace(Function<MillraceSettings, Job> jobs) {
        List<Entrant> entrants = new ArrayList<>();
        for (SymbolForm symbols : SymbolForm.values()) {
            entrants.add(millrace(jobs, symbols, Journal.FASTEST));
        }
        Job twoThreads =
                jobs.apply(MillraceSettings.production(SymbolForm.HEADLINE).withCollectorThread());
        entrants.add(new Entrant(Contender.MILLRACE, COLLECTOR_THREAD, Journal.FASTEST, true, twoThreads));
        entrants.add(millrace(jobs, SymbolForm.HEADLINE, Journal.DISK));
        return entrants;
    }

    private static Entrant millrace(Function<MillraceSettings, Job> jobs, SymbolForm symbols, Journal journal) {
        boolean headline = symbols == SymbolForm.HEADLINE && journal == Journal.FASTEST;
        Job job = jobs.apply(MillraceSettings.production(symbols));
        return new Entrant(Contender.MILLRACE, symbols.description(), journal, headline, job);
    }

    static Entrant millraceWithoutCheckpoints(Trades trades, MillraceQuery query) {
        Job job = new MillraceJob(
                trades, query, MillraceSettings.production(SymbolForm.HEADLINE).withoutCheckpoints());
        return new Entrant(Contender.MILLRACE, NO_CHECKPOINTS, Journal.FASTEST, false, job);
    }

    private static List<Entrant> flink(Trades trades, FlinkQuery query) {
        return Stream.of(Layout.values())
                .map(layout -> new Entrant(
                        Contender.FLINK, layout.description(), Journal.NONE, true, new FlinkJob(trades, query, layout)))
                .toList();
    }

    /** The planner places its own exchange, so there is no chained layout. */
    static List<Entrant> flinkSql(Trades trades, FlinkQuery query) {
        return Stream.of(Layout.ONE_TASK, Layout.TWO_TASKS)
                .map(layout -> new Entrant(
                        Contender.FLINK,
                        "SQL, " + layout.description(),
                        Journal.NONE,
                        true,
                        new FlinkJob(trades, query, layout)))
                .toList();
    }

    private static List<Entrant> jet(Trades trades, JetQuery query) {
        return List.of(
                new Entrant(Contender.JET, "one thread", Journal.NONE, true, new JetJob(trades, query, 1)),
                new Entrant(Contender.JET, "two threads", Journal.NONE, true, new JetJob(trades, query, 2)));
    }

    static List<Entrant> peers(Trades trades, FlinkQuery flink, JetQuery jet) {
        return Stream.concat(flink(trades, flink).stream(), jet(trades, jet).stream())
                .toList();
    }

    static List<Entrant> millraceAndPeers(Trades trades, MillraceQuery ours, FlinkQuery flink, JetQuery jet) {
        return Stream.concat(millrace(trades, ours).stream(), peers(trades, flink, jet).stream())
                .toList();
    }

    /** Tells it from a workload's other entrants, also in another JVM. */
    String id() {
        return contender + "/" + configuration + "/" + journal;
    }

    String title(Storage storage) {
        String title = contender.title() + ", " + configuration;
        return journal == Journal.NONE ? title : title + ", journal on " + storage.medium(journal);
    }
}
