package io.millrace.internal.upgrade;

import static java.util.Objects.requireNonNull;

import io.millrace.internal.operator.window.WindowRowsOperation;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.SideContent;
import io.millrace.internal.time.Nanos;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Works out up to what event time the results of each node may be wrong, if it is built from a journal that lacks its beginning. A window
 * forgets the missing rows when it closes. A running total never does, so it cannot be built at all. But one that is kept is right from
 * the checkpoint on, and what follows it can begin there.
 */
final class PartialResults {
    private final Map<Node, Extent> extents = new HashMap<>();
    private final JournalGaps gaps;
    private final Predicate<Node> isKept;

    /**
     * @param until after this event time, a node gives just the rows that it would with the whole journal
     * @param mayBeWrong whether it may give wrong rows until then, and not only too few
     * @param reached no row that it gave before the checkpoint has a later time
     * @param watermark its watermark was no later than this at the checkpoint
     */
    private record Extent(long until, boolean mayBeWrong, long reached, long watermark) {
        Extent with(Extent other) {
            return new Extent(
                    Math.max(until, other.until),
                    mayBeWrong || other.mayBeWrong,
                    Math.max(reached, other.reached),
                    Math.min(watermark, other.watermark));
        }

        Extent endingAtCheckpoint() {
            return new Extent(Math.min(until, reached), mayBeWrong, reached, watermark);
        }
    }

    PartialResults(Plan plan, JournalGaps gaps, Predicate<Node> isKept) {
        this.gaps = gaps;
        this.isKept = isKept;
        plan.nodes().forEach(node -> extents.put(node, extentOf(node)));
    }

    /** The last event time at which a node may give a wrong row. It is the beginning of time if it gives none, or else may be the end. */
    long wrongUntil(Node node) {
        Extent extent = of(node);
        return extent.mayBeWrong && !(node.operation() instanceof Operation.WriteRejects)
                ? extent.until
                : Nanos.BEGINNING;
    }

    private Extent of(Node node) {
        return requireNonNull(extents.get(node));
    }

    private Extent ofInputs(Node node) {
        return node.inputs().stream().map(this::of).reduce(Extent::with).orElseThrow();
    }

    private Extent extentOf(Node node) {
        Operation operation = node.operation();
        if (operation instanceof Operation.Read) {
            long missing = gaps.missingUntil(node);
            return isKept.test(node)
                    ? new Extent(missing, false, Math.max(missing, gaps.greatestTime(node)), gaps.watermark(node))
                    : new Extent(missing, false, Nanos.END, Nanos.END);
        } else if (operation instanceof Operation.Side side
                && side.output().name().startsWith(Plan.Output.LATE.name())
                && node.input().operation() instanceof Operation.Keyed owner) {
            // A row that is late without the missing rows is late with them too.
            Extent late =
                    owner.contentOf(side.output()) == SideContent.LATE_ROWS ? ofInputs(node.input()) : of(node.input());
            return isKept.test(node.input()) ? late.endingAtCheckpoint() : late;
        }
        Extent in = ofInputs(node);
        if (operation instanceof Operation.Keyed keyed) {
            return ofKeyed(node, keyed, in);
        }
        boolean ranks = operation instanceof Operation.Top && in.until != Nanos.BEGINNING;
        return new Extent(in.until, in.mayBeWrong || ranks, in.reached, in.watermark);
    }

    private Extent ofKeyed(Node node, Operation.Keyed keyed, Extent in) {
        long reached = keyed instanceof WindowRowsOperation
                ? remembered(keyed, in.reached)
                : Math.max(in.reached, in.watermark);
        // A later row may replace any that was given, and a result on processing time owes nothing to event time.
        boolean isOpenEnded = node.traits().updates().any() || keyed.needsClock();
        long until = remembered(keyed, in.until);
        Extent out = new Extent(until, until != Nanos.BEGINNING, isOpenEnded ? Nanos.END : reached, in.watermark);
        return until == Nanos.END && isKept.test(node) ? out.endingAtCheckpoint() : out;
    }

    private static long remembered(Operation.Keyed keyed, long time) {
        return time == Nanos.BEGINNING || time == Nanos.END ? time : keyed.remembersUntil(time);
    }
}
