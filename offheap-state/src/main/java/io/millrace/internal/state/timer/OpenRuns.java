package io.millrace.internal.state.timer;

import static io.millrace.internal.state.timer.RunHeap.NO_RUN;

import java.util.Arrays;

/**
 * The few sorted lists of a {@link TimerQueue} that new timers can still be appended to, ordered by their last timers, latest first.
 * As in patience sorting, the first run that can take a timer is the best fit, and taking it keeps this order.
 */
final class OpenRuns {

    private static final int CAPACITY = 8;

    private final OpenRun[] open = new OpenRun[CAPACITY];
    private int size;
    private long uses;

    OpenRuns() {
        Arrays.setAll(open, i -> new OpenRun());
    }

    /** Returns the run that this timer must now be appended to, or {@link RunHeap#NO_RUN} if it precedes the end of each. */
    int claim(long time, long origin, long namespace) {
        for (int i = 0; i < size; i++) {
            OpenRun candidate = open[i];
            if (!TimerOrder.precedes(time, origin, namespace, candidate.time, candidate.origin, candidate.namespace)) {
                candidate.take(time, origin, namespace, ++uses);
                return candidate.run;
            }
        }
        return NO_RUN;
    }

    /** Opens a run for a timer that no other could take. If need be, the longest unused one makes way. */
    void open(int run, long time, long origin, long namespace) {
        if (size == CAPACITY) {
            int stalest = 0;
            for (int i = 1; i < size; i++) {
                if (open[i].lastUse < open[stalest].lastUse) {
                    stalest = i;
                }
            }
            closeAt(stalest);
        }
        OpenRun opened = open[size++];
        opened.run = run;
        opened.take(time, origin, namespace, ++uses);
    }

    /** Notes that an open run has taken more timers, and which was the last. */
    void extend(int run, long time, long origin, long namespace) {
        int index = 0;
        while (open[index].run != run) {
            index++;
        }
        OpenRun extended = open[index];
        extended.take(time, origin, namespace, ++uses);
        for (; index > 0 && open[index - 1].endsBefore(time, origin, namespace); index--) {
            open[index] = open[index - 1];
            open[index - 1] = extended;
        }
    }

    /** Forgets a run, if it is open. */
    void close(int run) {
        for (int i = 0; i < size; i++) {
            if (open[i].run == run) {
                closeAt(i);
                return;
            }
        }
    }

    private void closeAt(int index) {
        OpenRun spare = open[index];
        System.arraycopy(open, index + 1, open, index, --size - index);
        open[size] = spare;
    }

    private static final class OpenRun {
        int run;
        long time;
        long origin;
        long namespace;
        long lastUse;

        boolean endsBefore(long otherTime, long otherOrigin, long otherNamespace) {
            return TimerOrder.precedes(time, origin, namespace, otherTime, otherOrigin, otherNamespace);
        }

        void take(long time, long origin, long namespace, long use) {
            this.time = time;
            this.origin = origin;
            this.namespace = namespace;
            lastUse = use;
        }
    }
}
