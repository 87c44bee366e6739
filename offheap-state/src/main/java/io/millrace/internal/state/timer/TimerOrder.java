package io.millrace.internal.state.timer;

/** The order in which timers fire: by time, then origin, then namespace. */
public final class TimerOrder {
    private TimerOrder() {}

    public static boolean precedes(
            long time, long origin, long namespace, long otherTime, long otherOrigin, long otherNamespace) {
        if (time != otherTime) {
            return time < otherTime;
        }
        return origin != otherOrigin ? origin < otherOrigin : namespace < otherNamespace;
    }
}
