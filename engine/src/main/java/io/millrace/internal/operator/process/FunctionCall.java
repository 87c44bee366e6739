package io.millrace.internal.operator.process;

import io.millrace.extension.TimerClock;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.KeyIds;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.row.RowView;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The current call of the user's function, and its key. State and timers reach their tables through it, and every object that the
 * function is given checks here that the call has not ended.
 */
final class FunctionCall {
    final OperatorContext context;
    final KeyExtractor extractor;

    private final long key;
    private RowView[] views = new RowView[0];

    private long keyHash;

    /** The key extractor that has the current key, until that has been copied and hashed. Most calls find their state by its id alone. */
    private @Nullable KeyExtractor uncopied;

    private int keyId;
    private long origin;
    private long time;
    private long eventNow;
    private long processingNow;
    private boolean maySetTimers;
    private boolean open;
    private @Nullable RuntimeException failure;

    FunctionCall(OperatorContext context, KeyExtractor extractor) {
        this.context = context;
        this.extractor = extractor;
        key = context.scratch(extractor.keyBytes());
    }

    SlotTable table(String role, int valueBytes) {
        return context.table(role, extractor, valueBytes, List.of());
    }

    /** A view that is released whenever a call ends. */
    RowView view(RowLayout layout) {
        views = Arrays.copyOf(views, views.length + 1);
        views[views.length - 1] = new RowView(layout);
        return views[views.length - 1];
    }

    /** Moves to the key that a key extractor is on, as it must until the call ends. */
    void turnTo(KeyExtractor rowExtractor, long causeOrigin) {
        uncopied = rowExtractor;
        keyId = rowExtractor.id();
        origin = causeOrigin;
    }

    /** Copies the key, since the slot that holds it may go. */
    void turnTo(long storedKey, long causeOrigin) {
        copyKey(storedKey);
        keyId = KeyIds.NONE;
        origin = causeOrigin;
    }

    private void copyKey(long from) {
        Memory.copyWords(from, key, extractor.keyBytes());
        keyHash = extractor.hashOf(key);
        uncopied = null;
    }

    /** Starts a call. Its results get {@code resultTime}, and it sees state as of the given moment on each clock. */
    void begin(long resultTime, long eventTime, long processingTime, boolean timersAllowed) {
        time = resultTime;
        eventNow = eventTime;
        processingNow = processingTime;
        maySetTimers = timersAllowed;
        open = true;
    }

    void end() {
        open = false;
        for (RowView view : views) {
            view.release();
        }
    }

    /** Throws unless a call is under way and the engine has not failed in it. */
    void check() {
        if (!open) {
            throw new IllegalStateException(
                    "A function's context and state are good only during the call that they were given to.");
        }
        if (failure != null) {
            throw failure;
        }
    }

    /** Notes a failure of the engine's own, which stops the job even if the function catches it. */
    RuntimeException fail(RuntimeException cause) {
        failure = cause;
        return cause;
    }

    private void copyKeyIfDue() {
        if (uncopied != null) {
            copyKey(uncopied.key());
        }
    }

    long key() {
        copyKeyIfDue();
        return key;
    }

    private long hash() {
        copyKeyIfDue();
        return keyHash;
    }

    /** The key's id, which may be none. */
    int keyId() {
        return keyId;
    }

    long origin() {
        return origin;
    }

    long time() {
        return time;
    }

    long now(TimerClock clock) {
        return clock == TimerClock.EVENT ? eventNow : processingNow;
    }

    boolean maySetTimers() {
        return maySetTimers;
    }

    long peek(SlotTable table, long namespace) {
        try {
            return table.peek(key(), hash(), namespace);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    long find(SlotTable table, long namespace) {
        try {
            return table.find(key(), hash(), namespace);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    long create(SlotTable table, long namespace) {
        try {
            return table.create(key(), hash(), namespace, origin);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Creates a slot with a timer. */
    long create(SlotTable table, long namespace, long due) {
        long slot = create(table, namespace);
        try {
            table.schedule(slot, due);
        } catch (RuntimeException e) {
            throw fail(e);
        }
        return slot;
    }
}
