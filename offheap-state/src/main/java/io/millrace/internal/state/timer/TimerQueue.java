package io.millrace.internal.state.timer;

import static io.millrace.internal.state.timer.RunHeap.NO_RUN;

import io.millrace.internal.state.memory.Arena;
import io.millrace.internal.state.memory.Slab;
import io.millrace.internal.state.memory.SlotHeader;

/**
 * A priority queue of a table's timers, in {@link TimerOrder}. All that is here follows from the slots' headers, so scheduling the
 * same slots again, in any order, rebuilds it.
 *
 * <p>Timers mostly arrive as a few interleaved rising sequences. Each is appended to a sorted <em>run</em>, a doubly
 * linked list through the headers, and only runs are kept in a heap. So the usual timer costs constant time, and timers
 * in random order cost what they would in a plain heap. A link is a slot's id or, at either end of a run, the
 * complement of the run's number.
 *
 * <p>A timer that is moved later is only flagged, and finds its new place, or a {@linkplain TimerBuckets bucket}, once it is at the head of the first run. A
 * run's bound in the heap is likewise raised only when the run comes first. Both err on the early side, so a poll
 * misses nothing.
 */
public final class TimerQueue {
    private final Slab slab;
    private final RunHeap runs;
    private final OpenRuns openRuns = new OpenRuns();
    private final TimerBuckets buckets = new TimerBuckets();

    /** No timer is earlier than this. */
    private long earliestTime = Long.MAX_VALUE;

    public TimerQueue(Arena arena, Slab slab) {
        this.slab = slab;
        runs = new RunHeap(arena);
    }

    public void schedule(long header, long time) {
        if (!SlotHeader.hasTimer(header) || time < SlotHeader.time(header)) {
            requeue(header, time);
        } else if (time > SlotHeader.time(header)) {
            postpone(header, time);
        }
    }

    /** Sets one time for the first n slots, each at an offset after its header. They have no timers. */
    public void scheduleAll(long[] slots, long offset, int count, long time) {
        for (int i = 0; i < count; ) {
            long header = slots[i++] - offset;
            requeue(header, time);
            int run = ~SlotHeader.next(header);
            // Those whose origins rise follow it in its run.
            for (; i < count && SlotHeader.origin(slots[i] - offset) > SlotHeader.origin(header); i++) {
                long following = slots[i] - offset;
                SlotHeader.setNext(header, SlotHeader.id(following));
                SlotHeader.setPrev(following, SlotHeader.id(header));
                SlotHeader.setTime(following, time);
                header = following;
            }
            endRunWith(header, run);
            openRuns.extend(run, time, SlotHeader.origin(header), SlotHeader.namespace(header));
        }
    }

    public static void postpone(long header, long time) {
        SlotHeader.setTime(header, time);
        SlotHeader.setFlag(header, SlotHeader.POSTPONED);
    }

    public void cancel(long header) {
        if (SlotHeader.hasTimer(header)) {
            unlink(header);
        }
    }

    /** Clears the first timer and returns its slot's header, or returns 0 if none is due. */
    public long pollDue(long now) {
        long header = firstDue(now);
        if (header != 0) {
            unlink(header);
        }
        return header;
    }

    /** Likewise for as many of the first timer's time as fit an array, and returns how many. */
    public int pollDue(long now, long[] headers) {
        int count = 0;
        long time = now;
        for (long header; count < headers.length && (header = firstDue(time)) != 0; ) {
            time = SlotHeader.time(header);
            // Those that follow it in its run are taken too, and the run's place among the others is updated once.
            for (long next; count + 1 < headers.length && (next = dueAfter(header, time)) != 0 && isFirst(next); ) {
                SlotHeader.setPrev(header, 0);
                headers[count++] = header;
                header = next;
            }
            runs.setHead(runs.firstRun(), SlotHeader.id(header));
            SlotHeader.setPrev(header, ~runs.firstRun());
            unlink(header);
            headers[count++] = header;
        }
        return count;
    }

    /** Whether a timer of the first run is in its place there, and precedes all of the other runs. */
    private boolean isFirst(long header) {
        return !SlotHeader.hasFlag(header, SlotHeader.POSTPONED)
                && !runs.othersMayPrecede(
                        SlotHeader.time(header), SlotHeader.origin(header), SlotHeader.namespace(header));
    }

    /** As {@link #pollDue(long)}, but leaves the timer set. */
    public long firstDue(long now) {
        return now < earliestTime ? 0 : settle(now);
    }

    /** The next timer of the same run, if it is due; else 0. Those of other runs may come between. */
    private long dueAfter(long header, long now) {
        int next = SlotHeader.next(header);
        return next > 0 && SlotHeader.time(slab.address(next)) <= now ? slab.address(next) : 0;
    }

    public long earliestTime() {
        return earliestTime;
    }

    private long settle(long now) {
        while (!runs.isEmpty() && runs.firstTime() <= now) {
            long head = slab.address(runs.head(runs.firstRun()));
            long time = SlotHeader.time(head);
            if (SlotHeader.hasFlag(head, SlotHeader.POSTPONED)) {
                moveOn(runs.firstRun(), now);
            } else if (runs.raiseFirst(time, SlotHeader.origin(head), SlotHeader.namespace(head)) && time <= now) {
                return head;
            }
        }
        earliestTime = runs.isEmpty() ? Long.MAX_VALUE : runs.firstTime();
        return 0;
    }

    /** Moves the postponed timers at the head of a run to buckets, as far as they go; or else the first to its place among the others. */
    private void moveOn(int run, long now) {
        long header = slab.address(runs.head(run));
        long start = buckets.startOf(SlotHeader.time(header), now);
        int bucket = start <= now ? NO_RUN : buckets.runOf(start);
        int moved = 0;
        // Each is taken off the front without a word to the one after it, which saves a cache miss.
        while (bucket != NO_RUN && bucket != run && SlotHeader.next(header) > 0) {
            long following = slab.address(SlotHeader.next(header));
            append(header, bucket);
            header = following;
            moved++;
            start = SlotHeader.hasFlag(header, SlotHeader.POSTPONED)
                    ? buckets.startOf(SlotHeader.time(header), now)
                    : now;
            bucket = start <= now ? NO_RUN : buckets.runOf(start);
        }
        if (moved > 0) {
            runs.setHead(run, SlotHeader.id(header));
            SlotHeader.setPrev(header, ~run);
            return;
        }
        if (start <= now) {
            requeue(header, SlotHeader.time(header));
            return;
        }
        runs.reserve();
        unlink(header);
        bucket = buckets.runOf(start);
        if (bucket == NO_RUN) {
            buckets.open(start, beginRun(header, start, Long.MIN_VALUE, Long.MIN_VALUE));
        } else {
            append(header, bucket);
        }
    }

    private void requeue(long header, long time) {
        // The only step that can fail comes first, so that a failure loses no timer.
        runs.reserve();
        cancel(header);
        SlotHeader.setTime(header, time);
        SlotHeader.clearFlag(header, SlotHeader.POSTPONED);

        long origin = SlotHeader.origin(header);
        long namespace = SlotHeader.namespace(header);
        int run = openRuns.claim(time, origin, namespace);
        if (run == NO_RUN) {
            openRuns.open(beginRun(header, time, origin, namespace), time, origin, namespace);
        } else {
            append(header, run);
        }
    }

    /** Makes a timer the only one of a new run with this bound, and returns the run. */
    private int beginRun(long header, long time, long origin, long namespace) {
        int run = runs.add(time, origin, namespace);
        earliestTime = Math.min(earliestTime, time);
        runs.setHead(run, SlotHeader.id(header));
        SlotHeader.setPrev(header, ~run);
        endRunWith(header, run);
        return run;
    }

    private void append(long header, int run) {
        int tail = runs.tail(run);
        SlotHeader.setNext(slab.address(tail), SlotHeader.id(header));
        SlotHeader.setPrev(header, tail);
        endRunWith(header, run);
    }

    private void endRunWith(long header, int run) {
        SlotHeader.setNext(header, ~run);
        runs.setTail(run, SlotHeader.id(header));
    }

    private void unlink(long header) {
        int prev = SlotHeader.prev(header);
        int next = SlotHeader.next(header);
        SlotHeader.setPrev(header, 0);
        if (prev < 0 && next < 0) {
            openRuns.close(~prev);
            buckets.close(~prev);
            runs.remove(~prev);
            return;
        }
        if (prev < 0) {
            runs.setHead(~prev, next);
        } else {
            SlotHeader.setNext(slab.address(prev), next);
        }
        if (next < 0) {
            runs.setTail(~next, prev);
        } else {
            SlotHeader.setPrev(slab.address(next), prev);
        }
    }
}
