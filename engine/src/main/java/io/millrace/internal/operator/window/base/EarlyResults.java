package io.millrace.internal.operator.window.base;

import io.millrace.internal.operator.OperatorOutput;
import io.millrace.internal.operator.ResultOrder;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.SlotHints;
import io.millrace.internal.plan.UpdateRules;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides when an open window emits an early result: after a number of rows, or by the clock. It keeps a slot for each key and
 * window that it is counting rows of, or that has changed and waits for the clock.
 */
public final class EarlyResults {
    private final UpdateRules.Early rule;
    private final ResultOrder order;
    private final WindowOperator operator;
    private final SlotTable table;
    private final SlotHints hints;
    private final Emitter emitter;
    private final OperatorOutput out;
    private long nextDueNanos = Nanos.BEGINNING;

    /** Emits the result so far of an open window that has rows, when the clock asks for it. */
    public interface Emitter {
        void emit(long key, long keyHash, long end);
    }

    private EarlyResults(WindowOperator.Setup setup, UpdateRules.Early rule, WindowOperator operator, Emitter emitter) {
        this.rule = rule;
        this.order = setup.context().order();
        this.operator = operator;
        this.table = setup.context().table("early results", operator.extractor(), Long.BYTES, List.of());
        this.hints = setup.context().hints(table);
        this.emitter = emitter;
        this.out = setup.context().out();
        if (rule.intervalNanos() > 0) {
            setup.context().onClock(this::clock);
        }
    }

    /** Null for an operator that gives none. */
    public static @Nullable EarlyResults of(WindowOperator.Setup setup, WindowOperator operator, Emitter emitter) {
        UpdateRules.Early rule = setup.rules().updates().early();
        return rule == null ? null : new EarlyResults(setup, rule, operator, emitter);
    }

    /** Notes that the current row has been added to the open window of this end, and returns whether to emit its result now. */
    public boolean added(long end) {
        return rule.rows() == 1 || note(operator.extractor(), end);
    }

    /** Whether only the clock gives results, and no row does. */
    public boolean waitsForClock() {
        return rule.rows() == 0;
    }

    /** As {@link #added} for a range of the key extractor's rows, where it {@link #waitsForClock}. */
    public void addedAll(int from, int to, long end) {
        KeyExtractor key = operator.extractor();
        int[] rows = key.rows();
        int[] ids = key.ids();
        for (int i = from; i < to; i++) {
            if (hints.peek(ids[rows[i]], end) == SlotTable.NONE) {
                key.turnTo(rows[i]);
                if (hints.peek(key, end) == SlotTable.NONE) {
                    begin(key, end, key.originAt(rows[i]));
                }
            }
        }
    }

    private long begin(KeyExtractor key, long end, long origin) {
        long slot = hints.create(key, end, origin);
        if (rule.intervalNanos() > 0) {
            table.schedule(slot, nextDueNanos);
        }
        return slot;
    }

    private boolean note(KeyExtractor key, long end) {
        long slot = waitsForClock() ? hints.peek(key, end) : hints.find(key, end);
        if (slot == SlotTable.NONE) {
            slot = begin(key, end, order.origin());
        }
        if (waitsForClock()) {
            return false;
        }
        long rows = (Memory.getLong(slot) + 1) % rule.rows();
        Memory.putLong(slot, rows);
        return rows == 0;
    }

    public void closed(long key, long end) {
        long slot = table.find(key, operator.extractor().hashOf(key), end);
        if (slot != SlotTable.NONE) {
            table.remove(slot);
        }
    }

    private void clock(long clockNanos) {
        if (clockNanos < nextDueNanos) {
            return;
        }
        nextDueNanos = Nanos.plus(clockNanos, rule.intervalNanos() - Math.floorMod(clockNanos, rule.intervalNanos()));
        order.nextStep();
        for (long slot; (slot = table.pollDue(clockNanos)) != SlotTable.NONE; ) {
            order.firing(table.timerTime(slot), table.origin(slot));
            emitter.emit(table.key(slot), operator.extractor().hashOf(table.key(slot)), table.namespace(slot));
            table.remove(slot);
        }
        // A top-N waits for this, so that it ranks once for the whole round.
        out.watermark(operator.watermarkSoFar());
    }
}
