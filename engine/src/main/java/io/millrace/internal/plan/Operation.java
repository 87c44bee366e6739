package io.millrace.internal.plan;

import io.millrace.extension.Reject;
import io.millrace.extension.RowFilter;
import io.millrace.extension.RowMapper;
import io.millrace.extension.Sink;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Row;
import io.millrace.row.RowBatch;
import io.millrace.row.Schema;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a node does. */
public sealed interface Operation {
    /** What it does as this node, and what it keeps, in words for people. */
    Outline outline(Node node);

    /** What its saved state means, or null if it keeps nothing from one entry to the next. */
    default @Nullable Identity identity() {
        return null;
    }

    /** Whether it deals with each row of its one input alone, and so can run wherever that input does. */
    default boolean isRowByRow() {
        return this instanceof Filter || this instanceof Transform || this instanceof Side;
    }

    /** Whether it does something when the journal clock moves, so that a live engine must tick. */
    default boolean needsClock() {
        return false;
    }

    /** Gives the rows of the journal's source that has the node's name. */
    record Read(TimeRules time) implements Operation {
        @Override
        public Outline outline(Node node) {
            return Outline.stateless(
                    "source", "reads " + node.schema() + ", with " + identity().describe());
        }

        @Override
        public Identity identity() {
            return time.identity();
        }

        @Override
        public boolean needsClock() {
            return time.isIngest();
        }
    }

    record Filter(RowFilter filter) implements Operation {
        @Override
        public Outline outline(Node node) {
            return Outline.stateless("filter", "keeps the rows that meet a condition");
        }
    }

    record Transform(RowMapper mapper) implements Operation {
        @Override
        public Outline outline(Node node) {
            return Outline.stateless("map", "makes rows of " + node.schema());
        }
    }

    record Union() implements Operation {
        @Override
        public Outline outline(Node node) {
            return Outline.stateless("union", "passes on the rows of all its inputs");
        }

        @Override
        public Identity identity() {
            return Identity.of("union");
        }
    }

    /** Keeps state for each key. */
    non-sealed interface Keyed extends Operation {
        /** The key's columns in the first input. */
        List<String> key();

        @Override
        Identity identity();

        /** Whether each worker must meet the rows of all keys, so that it cannot follow another keyed operator there. */
        boolean seesAllKeys();

        /** Whether its watermark depends on the state of all keys, so that one thread must have them all. */
        default boolean needsOneThread() {
            return false;
        }

        /** Whether results are held back while the watermark stands still. */
        boolean waitsForWatermark();

        /** Whether a stalled input watermark also stalls the operators after it. */
        default boolean handsOnStalls() {
            return true;
        }

        /** Whether sorting rows by time is most of its work, so that a writer with time to spare should sort them first. */
        default boolean gainsFromPresorting() {
            return false;
        }

        /** What it gives beside its results, by name. */
        Map<String, Schema> sideOutputs();

        default SideContent contentOf(Plan.Output side) {
            return side.equals(Plan.Output.LATE) ? SideContent.LATE_ROWS : SideContent.RESULTS;
        }

        /** How watermarks that make no row late bear on its results, side outputs included, as this node. */
        WatermarkEffect watermarkEffect(Node node);

        /**
         * The last event time at which its results can depend on input up to a time, or {@link Nanos#END} if they may for ever. Later
         * results are right even if that input is missing.
         */
        default long remembersUntil(long inputTime) {
            return Nanos.END;
        }

        /** Whether it keeps less if watermarks come before the end. */
        default boolean freesStateAtWatermarks() {
            return true;
        }
    }

    /** Gives a side output of its input node, in place of that node's results. */
    record Side(Plan.Output output) implements Operation {
        @Override
        public Outline outline(Node node) {
            return Outline.stateless("side", "passes on the side output '" + output.name() + "'");
        }
    }

    /** Ranks the results of each window and group by some measures, and equal ones by the tie columns. */
    record Top(int count, String rank, List<Measure> order, List<String> ties, List<String> groups)
            implements Operation {
        @Override
        public Outline outline(Node node) {
            UpdateRules updates = node.traits().updates();
            String keeps = updates.any()
                    ? "every result of each window, since any may be replaced"
                    : "the best " + count + " rows of each window" + (groups.isEmpty() ? "" : " and group");
            return new Outline("top", identity().describe(), keeps, updates.life());
        }

        @Override
        public Identity identity() {
            return Identity.of("top")
                    .with("count", count)
                    .with("order", order.stream().map(Measure::identity).toList())
                    .with("ties", ties)
                    .with("groups", groups);
        }

        public static final String RANK = "rank";

        public record Measure(String column, boolean highestFirst, boolean nullsFirst) {
            public Identity identity() {
                return Identity.of("sort_key")
                        .with("column", column)
                        .with("ascending", !highestFirst)
                        .with("nulls_first", nullsFirst);
            }
        }
    }

    /** Sorts results that close together. */
    record Sort(List<String> key) implements Operation {
        @Override
        public Outline outline(Node node) {
            String does = "sorts results that close together by " + key;
            return new Outline("sort", does, "the results of one closing", "until all have come");
        }
    }

    /** Gives rows to a sink. Whether that takes them one by one is no part of the job. */
    sealed interface Write extends Operation {
        record Rows(Sink<Row> sink) implements Write {}

        record Batches(Sink<RowBatch> sink) implements Write {}

        @Override
        default Outline outline(Node node) {
            return Outline.stateless("sink", "takes rows of " + node.schema());
        }

        @Override
        default Identity identity() {
            return Identity.of("write");
        }
    }

    /** Takes the unreadable input of its source. */
    record WriteRejects(Sink<Reject> sink) implements Operation {
        @Override
        public Outline outline(Node node) {
            return Outline.stateless("sink", "takes the input that could not be read");
        }

        @Override
        public Identity identity() {
            return Identity.of("write_rejects");
        }
    }
}
