package io.millrace.internal.sequencer;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.dispatch.DispatchSettings;
import io.millrace.internal.dispatch.Dispatcher;
import io.millrace.internal.entry.JournalCatalog;
import io.millrace.internal.entry.PendingEntry;
import io.millrace.internal.operator.collection.TimeSorter;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.stage.RingEvent;

/**
 * Sorts an entry's rows by time on the writer's thread, when the ring is so full that the writer would otherwise only wait. The order
 * travels with the event and is not journaled. A worker that lacks it sorts the rows itself, to the same result. The sequencer's lock
 * guards it.
 */
final class Presorter {
    /** Fewer rows are too quick to sort for this to pay. */
    private static final int LEAST_ROWS = 128;

    /** By the journal's numbers: whether an operator that would use the order reads the source directly. */
    private final boolean[] isWanted;

    private final Dispatcher dispatch;
    private final int busyEntries;
    private final TimeSorter sorter = new TimeSorter();
    private final long[] times = new long[Batch.MAX_ROWS];
    private final int[] positions = new int[Batch.MAX_ROWS];

    Presorter(Plan plan, JournalCatalog catalog, DispatchSettings settings, Dispatcher dispatch) {
        this.dispatch = dispatch;
        busyEntries = settings.ringEntries() / 2;
        sorter.growTo(Batch.MAX_ROWS);
        isWanted = new boolean[catalog.sources().size()];
        for (Node node : plan.nodes()) {
            // Several workers each take a part of a batch, which has no use for the order of the whole.
            if (settings.workers() == 1 && node.operation() instanceof Operation.Read) {
                isWanted[catalog.source(node.name()).index()] = plan.edgesFrom(node, Plan.Output.ROWS).stream()
                        .anyMatch(edge ->
                                edge.to().operation() instanceof Operation.Keyed keyed && keyed.gainsFromPresorting());
            }
        }
    }

    /** Gives an event the order of its rows, if that is worth while. The event has been filled from the draft. */
    void offer(PendingEntry draft, RingEvent event) {
        int rows = event.entry().rowCount();
        if (rows < LEAST_ROWS
                || rows > Batch.MAX_ROWS
                || !isWanted[event.entry().source()]) {
            return;
        }
        long[] given = draft.eventTimes();
        if (given == null || dispatch.filled() < busyEntries) {
            return;
        }
        System.arraycopy(given, 0, times, 0, rows);
        for (int row = 0; row < rows; row++) {
            positions[row] = row;
        }
        sorter.sort(times, positions, 0, rows);
        char[] order = event.roomForTimeOrder();
        for (int i = 0; i < rows; i++) {
            order[i] = (char) positions[i];
        }
    }
}
