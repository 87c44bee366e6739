package io.millrace.jobs.internal.query;

import static java.util.Objects.requireNonNull;

import io.millrace.Flow;
import io.millrace.Pipeline;
import io.millrace.Source;
import io.millrace.Stats;
import io.millrace.connectors.ColumnSelection;
import io.millrace.connectors.output.RecordKey;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.jobs.spec.Query;
import io.millrace.jobs.spec.Timing;
import io.millrace.monitoring.JobMonitor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** Adds a job's query to a pipeline, and knows what the query needs and what it holds back. */
public sealed interface QueryPlan permits WindowedPlan, AsOfPlan, SqlPlan {
    /**
     * A source's rows that meet its condition, and those that it has set aside.
     *
     * @param identity the columns by which its rows replace each other, if they do
     */
    record Feed(Flow rows, Flow late, SourceShape shape, Timing timing, List<String> identity) {}

    /** Rows to write, with or without the column {@code kind}; the key that they have in a topic; and how a status page shows them. */
    record Result(Flow rows, boolean showsKind, RecordKey key, JobMonitor.View view) {}

    /** The flows to write. The late rows, which include the sources' own, end with the text {@code reason}. */
    record Flows(Map<String, Result> results, Map<Scope, Flow> late) {
        static Flows of(Result result, Flow late) {
            return new Flows(Map.of(Query.RESULTS, result), Map.of(Scope.JOB, late));
        }
    }

    /**
     * What a query holds until the watermark has passed, in the words of each message about that.
     *
     * @param atStop follows "Stopped, with"
     * @param leftOut is the subject of "are left out"
     * @param inBatch stands between "A batch holds" and "sorted by time"
     * @param whenSorted is what a bound of zero then frees
     */
    record Pending(String atStop, String leftOut, String inBatch, String whenSorted) {
        public Message adviceForBatch() {
            return Message.of(
                    " A batch holds {} sorted by time, {} frees {}.",
                    inBatch,
                    Setting.OUT_OF_ORDER.to("0s"),
                    whenSorted);
        }
    }

    static QueryPlan of(JobDefinition job) {
        if (job.query() instanceof Query.Windowed windowed) {
            return new WindowedPlan(windowed, job.zone());
        }
        return job.query() instanceof Query.AsOf join
                ? new AsOfPlan(join, job.hasCorrections())
                : new SqlPlan((Query.Sql) job.query(), job);
    }

    /** Adds a job's query to its sources. */
    static Flows build(JobDefinition job, Map<String, Source> sources, Map<String, SourceShape> shapes) {
        Map<String, Feed> feeds = new LinkedHashMap<>();
        sources.forEach((name, source) -> feeds.put(name, Feeds.of(source, requireNonNull(shapes.get(name)), job)));
        return of(job).apply(feeds);
    }

    /**
     * The columns that it reads of a source.
     *
     * @param keepsAll whether a column that it does not read must still be read faithfully, as for a journal
     */
    ColumnSelection columnsOf(String source, boolean keepsAll);

    /** Adds its operators to the sources. */
    Flows apply(Map<String, Feed> sources);

    /**
     * The job with each source's range as wide as it must be read: as far as its joins and corrections reach, and from the beginning where a row's value depends on earlier rows.
     *
     * @param shapes asked only for SQL with a join. Without them, such a job's sources are read whole.
     */
    static JobDefinition asRead(JobDefinition job, Supplier<Optional<Map<String, SourceShape>>> shapes) {
        if (job.sources().values().stream().map(EventRange::of).allMatch(EventRange.ALL::equals)) {
            return job;
        }
        BiFunction<String, EventRange, EventRange> reach = of(job).reach(shapes);
        return job.withSources((name, source) -> {
            EventRange range = reach.apply(name, EventRange.of(source));
            return Feeds.toRead(source, range).on(source);
        });
    }

    /** Gives the range that it needs of a source, by the source's name and own range. */
    default BiFunction<String, EventRange, EventRange> reach(Supplier<Optional<Map<String, SourceShape>>> shapes) {
        return (source, range) -> range;
    }

    /** What is allowed, and yet likely to be a slip. */
    default List<Message> warnings() {
        return List.of();
    }

    /** What the counts of a run show to be amiss with its results. */
    default List<Message> warnings(Stats stats) {
        return List.of();
    }

    /** Whether it can write a result again for a late row, or for one that replaces or cancels another. */
    boolean canTakeLateRows();

    Pending pending();

    /** How else than by a larger budget the state of one of a pipeline's operators can be made to fit. */
    default Message adviceWhenFull(Pipeline pipeline, String operator, boolean isBatch) {
        return isBatch ? pending().adviceForBatch() : Message.EMPTY;
    }
}
