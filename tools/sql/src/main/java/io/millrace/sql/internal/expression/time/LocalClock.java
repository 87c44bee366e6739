package io.millrace.sql.internal.expression.time;

import io.millrace.internal.time.Era;
import io.millrace.internal.time.Nanos;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;

/** The wall clock of a zone, as a table of its changes. It is immutable, and its look-ups allocate nothing. */
public final class LocalClock {
    /** When each offset begins to apply. */
    private final long[] instants;

    /** The local time from which each offset is used to read local times. */
    private final long[] locals;

    private final long[] offsets;

    private final ZoneId zone;

    public LocalClock(ZoneId zone) {
        this.zone = zone;
        List<Era> eras = Era.allOf(zone);
        instants = eras.stream().mapToLong(Era::from).toArray();
        offsets = eras.stream().mapToLong(Era::zoneNanos).toArray();
        locals = instants.clone();
        for (int i = 1; i < locals.length; i++) {
            locals[i] = Nanos.plus(instants[i], Math.max(offsets[i - 1], offsets[i]));
        }
    }

    public ZoneId zone() {
        return zone;
    }

    public long toLocal(long instant) {
        return CheckedTime.add(instant, offset(instants, instant));
    }

    /** A local time that was skipped moves forward by the gap, and one that was repeated takes the earlier. */
    public long toInstant(long local) {
        return CheckedTime.subtract(local, offset(locals, local));
    }

    /** The first instant of the offset that applies at an instant. */
    long offsetBegins(long instant) {
        return instants[era(instants, instant)];
    }

    /** The first instant of the next offset, or the end of time. */
    long offsetEnds(long instant) {
        int next = era(instants, instant) + 1;
        return next < instants.length ? instants[next] : Nanos.END;
    }

    private long offset(long[] starts, long time) {
        return offsets[era(starts, time)];
    }

    private static int era(long[] starts, long time) {
        int found = Arrays.binarySearch(starts, time);
        return found >= 0 ? found : -found - 2;
    }
}
