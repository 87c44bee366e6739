package io.millrace.internal.operator.rank;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.operator.ScalarState;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.KeyedPort;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.plan.UpdateRules;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Kind;
import java.util.List;

/**
 * Ranks results that may be revised. Any key may rise when another falls, so it keeps every key's row for as long as the
 * window does, and ranks them all again after each change.
 *
 * <pre>
 * window, by group, end:  | blob of (is live, row)... | blob of the ranks last emitted |
 * place, by key and end:  | where the key's row is in that first blob |
 * </pre>
 */
public final class UpdatingTopOperator extends KeyedPort {
    private static final int SHOWN_OFFSET = Long.BYTES;

    /** The timer of a window whose early ranks are due with the next watermark, whatever that is. */
    private static final long EARLY_DUE = Nanos.BEGINNING;

    private final UpdateRules updates;
    private final RowLayout layout;
    private final int entryBytes;

    private final SlotTable windows;
    private final SlotTable places;
    private final Blobs blobs;
    private final RowHeap heap;
    private final long best;
    private final KeyExtractor group;
    private final boolean hasGroups;
    private final RowCodec codec;

    public UpdatingTopOperator(OperatorContext context, Operation.Top top) {
        super(context, new KeyExtractor(context, top.ties()));
        Node node = context.node();
        this.updates = node.traits().updates();
        this.layout = node.input().layout();
        this.entryBytes = Long.BYTES + layout.paddedBytes();
        this.group = new KeyExtractor(context, top.groups());
        this.hasGroups = !top.groups().isEmpty();
        this.codec = new RowCodec(layout);
        this.windows = context.table("rows", group, 2 * Long.BYTES, List.of(0, SHOWN_OFFSET));
        this.places = context.table("places", extractor, Long.BYTES, List.of());
        this.blobs = windows.blobs();
        this.heap = new RowHeap(context, top, blobs);
        this.best = context.scratch(Long.BYTES);
        context.stage().remember(node, ScalarState.of(() -> watermark, saved -> watermark = saved));
    }

    @Override
    protected void prepare(Batch batch) {
        group.wrap(batch);
    }

    @Override
    protected void add(Batch batch, int row, long time) {
        group.turnTo(row);
        Kind kind = batch.timeline().kind(row);
        long end = time + 1;
        long window = kind == Kind.RETRACT ? remove(end) : put(batch, row, end);
        if (window == SlotTable.NONE || kind == Kind.RESULT) {
            return;
        }
        if (end <= watermark) {
            rank(window, Kind.UPDATE);
        } else if (updates.earlyByClock()) {
            windows.schedule(window, EARLY_DUE);
        } else {
            rank(window, Kind.EARLY);
        }
    }

    private long put(Batch batch, int row, long end) {
        long window = windows.find(group.key(), group.hash(), end);
        if (window == SlotTable.NONE) {
            window = windows.create(group.key(), group.hash(), end, hasGroups ? order.origin() : 0);
            windows.schedule(window, end > watermark ? end : expiry(end));
        }
        long place = places.peek(extractor.key(), extractor.hash(), end);
        if (place == SlotTable.NONE) {
            place = places.create(extractor.key(), extractor.hash(), end, order.origin());
            places.schedule(place, expiry(end));
            Memory.putLong(place, blobs.length(window));
            blobs.resize(window, Math.addExact(blobs.length(window), entryBytes));
        }
        long entry = blobs.address(window) + Memory.getLong(place);
        Memory.putLong(entry, 1);
        codec.store(batch, row, entry + Long.BYTES);
        return window;
    }

    /** Returns the window, or none if the key had no row there. */
    private long remove(long end) {
        long place = places.peek(extractor.key(), extractor.hash(), end);
        if (place == SlotTable.NONE) {
            return SlotTable.NONE;
        }
        long window = windows.find(group.key(), group.hash(), end);
        long entry = blobs.address(window) + Memory.getLong(place);
        boolean wasLive = Memory.getLong(entry) != 0;
        Memory.putLong(entry, 0);
        return wasLive ? window : SlotTable.NONE;
    }

    private void rank(long window, Kind kind) {
        long rows = blobs.address(window);
        for (long entry = rows; entry < rows + blobs.length(window); entry += entryBytes) {
            if (Memory.getLong(entry) != 0) {
                heap.offer(best, entry + Long.BYTES);
            }
        }
        long time = windows.namespace(window) - 1;
        long shown = window + SHOWN_OFFSET;
        heap.sort(best);
        heap.emit(best, 0, time, kind);
        heap.emit(shown, heap.size(best), time, Kind.RETRACT);
        int bytes = blobs.length(best);
        long copy = blobs.resize(shown, bytes);
        if (bytes > 0) {
            Memory.copy(blobs.address(best), copy, bytes);
        }
        blobs.resize(best, 0);
    }

    @Override
    protected void watermark(long given) {
        watermark = Math.max(watermark, given);

        for (long slot; (slot = windows.pollDue(watermark)) != SlotTable.NONE; ) {
            fire(slot, windows.namespace(slot));
        }
        for (long slot; (slot = places.pollDue(watermark)) != SlotTable.NONE; ) {
            places.remove(slot);
        }
        context.passOn(given);
    }

    private void fire(long window, long end) {
        if (windows.timerTime(window) == EARLY_DUE) {
            if (end > watermark) {
                rank(window, Kind.EARLY);
            }
            windows.schedule(window, end);
            return;
        }
        if (windows.timerTime(window) == end) {
            rank(window, Kind.RESULT);
        }
        if (expiry(end) <= watermark) {
            windows.remove(window);
        } else {
            windows.schedule(window, expiry(end));
        }
    }

    private long expiry(long end) {
        return Nanos.plus(end, updates.latenessNanos());
    }
}
