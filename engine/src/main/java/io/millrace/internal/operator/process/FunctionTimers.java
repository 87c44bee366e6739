package io.millrace.internal.operator.process;

import io.millrace.extension.TimerClock;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import java.util.Locale;

/**
 * A function's timers on one clock. Each is a slot named by the time that was asked for, and holds the event time of the
 * call that set it. It is never due before the timer or row that set it, so timers fire in rising order on every worker.
 */
final class FunctionTimers {
    final TimerClock clock;

    private final FunctionCall call;

    private final SlotTable table;

    // For the current call: the times that have passed, when a timer for one of them is due, and the least due time of
    // others.
    private long passed;
    private long dueIfPassed;
    private long leastDue;

    // Of the timer last polled.
    private long time;
    private long due;
    private long setAt;

    FunctionTimers(FunctionCall call, TimerClock clock) {
        this.call = call;
        this.clock = clock;
        table = call.table(clock.name().toLowerCase(Locale.ROOT) + " timers", Long.BYTES);
    }

    /** Called before a call that is not for a timer of this clock. */
    void standAt(long now) {
        passed = now;
        dueIfPassed = Nanos.plus(now, 1);
        leastDue = dueIfPassed;
    }

    void set(long asked) {
        if (call.peek(table, asked) == SlotTable.NONE) {
            Memory.putLong(
                    call.create(table, asked, asked > passed ? Math.max(asked, leastDue) : dueIfPassed), call.time());
        }
    }

    void cancel(long asked) {
        long slot = call.find(table, asked);
        if (slot != SlotTable.NONE) {
            table.remove(slot);
        }
    }

    /**
     * Removes the first timer that is due by a time, and turns the call to its key. Later timers that it sets can fire in
     * the same round; the others wait for the clock to pass what it has reached, or the round would never end.
     */
    boolean poll(long upTo, long reached) {
        long slot = table.pollDue(upTo);
        if (slot == SlotTable.NONE) {
            return false;
        }
        time = table.namespace(slot);
        due = table.timerTime(slot);
        setAt = Memory.getLong(slot);
        call.turnTo(table.key(slot), table.origin(slot));
        table.remove(slot);
        passed = time;
        dueIfPassed = Nanos.plus(reached, 1);
        leastDue = due;
        return true;
    }

    long time() {
        return time;
    }

    long due() {
        return due;
    }

    long setAt() {
        return setAt;
    }
}
