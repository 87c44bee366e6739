package io.millrace.cli;

import static java.util.Objects.requireNonNull;

import io.millrace.Flow;
import io.millrace.Stats;
import io.millrace.connectors.ColumnSelection;
import io.millrace.connectors.output.RecordKey;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;

/** What a job computes from its sources. */
sealed interface Query permits WindowedQuery, AsOfQuery, SqlQuery {
    /** A source's rows that meet its condition, and those that it has set aside. */
    record Feed(Flow rows, Flow late, Shape shape, Timing timing) {}

    /** Rows to write, with or without the column {@code kind}, and the key that they have in a topic. */
    record Result(Flow rows, boolean showsKind, RecordKey key) {
        /** Rows that are no results of a grouping, and are keyed by their symbol. */
        Result(Flow rows, boolean showsKind) {
            this(
                    rows,
                    showsKind,
                    new RecordKey(rows.schema().has("symbol") ? List.of("symbol") : List.of(), List.of(), false));
        }
    }

    /** The flows to write. The late rows, which include the sources' own, end with the text {@code reason}. */
    record Flows(Map<String, Result> results, Map<Scope, Flow> late) {
        static Flows of(Result result, Flow late) {
            return new Flows(Map.of(Job.RESULTS, result), Map.of(Scope.JOB, late));
        }
    }

    /**
     * The query of a job that has these settings among its own.
     *
     * @throws RuntimeException if one is missing or makes no sense
     */
    static Query of(Map<String, String> settings) {
        UnaryOperator<String> required = name -> requireNonNull(settings.get(name), name + " is missing");
        return switch (required.apply("command")) {
            case "bars" -> new WindowedQuery(new Summary.Bars(), Windowing.of(settings));
            case "top" ->
                new WindowedQuery(
                        new Summary.Top(
                                Integer.parseInt(required.apply("-n")),
                                Measure.valueOf(required.apply("--by").toUpperCase(Locale.ROOT))),
                        Windowing.of(settings));
            case "asof" -> AsOfQuery.of(settings);
            case SqlQuery.ONE, SqlQuery.JOB_FILE -> SqlQuery.of(settings);
            default -> throw new IllegalArgumentException("the command is unknown");
        };
    }

    /** The command that asks for it. */
    String command();

    /** Its own options, by name, spelled so that equal queries have equal settings. */
    Map<String, String> settings();

    /** The columns that it reads of each source, by name and in a fixed order. */
    Map<String, ColumnSelection> sources();

    /** The names of its results, which are also those of their sinks. */
    default List<String> results() {
        return List.of(Job.RESULTS);
    }

    /** Whose options apply to a source or result. */
    default Scope scopeOf(String name) {
        return Scope.JOB;
    }

    /** Adds its operators to the sources. */
    Flows apply(Map<String, Feed> sources, ZoneId zone);

    /** What is allowed, and yet likely to be a slip. */
    default List<String> misgivings() {
        return List.of();
    }

    /** What the counts of a run show to be amiss with its results. */
    default List<String> warnings(Stats stats) {
        return List.of();
    }

    /** Whether it is known to give no result before the watermark moves. */
    default boolean waitsForWatermark() {
        return true;
    }

    /** Whether {@code --allowed-lateness} suits it. */
    boolean canTakeLateRows();

    /** Whether its state depends on {@code --zone}. */
    boolean isAlignedByZone();

    Pending pending();
}
