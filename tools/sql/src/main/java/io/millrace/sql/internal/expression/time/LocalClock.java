package io.millrace.sql.internal.expression.time;

import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The wall clock of a zone, as a table of its changes. It is immutable, and its look-ups allocate nothing. */
public final class LocalClock {
    private static final Instant FIRST = Instant.parse("1678-01-01T00:00:00Z");
    private static final Instant LAST = Instant.parse("2262-04-10T00:00:00Z");

    /** When each change happens. */
    private final long[] instants;

    /** The local time from which each change's offset is the one to read local times by. */
    private final long[] locals;

    /** The offset before each change, and then the last. */
    private final long[] offsets;

    private LocalClock(ZoneRules rules, List<ZoneOffsetTransition> changes) {
        instants = new long[changes.size()];
        locals = new long[changes.size()];
        offsets = new long[changes.size() + 1];
        offsets[0] = rules.getOffset(FIRST).getTotalSeconds() * DatePart.SECOND.nanos;
        for (int i = 0; i < changes.size(); i++) {
            instants[i] = changes.get(i).toEpochSecond() * DatePart.SECOND.nanos;
            offsets[i + 1] = changes.get(i).getOffsetAfter().getTotalSeconds() * DatePart.SECOND.nanos;
            locals[i] = instants[i] + Math.max(offsets[i], offsets[i + 1]);
        }
    }

    public static LocalClock of(ZoneId zone) {
        ZoneRules rules = zone.getRules();
        List<ZoneOffsetTransition> changes = new ArrayList<>();
        ZoneOffsetTransition change = rules.nextTransition(FIRST);
        for (;
                change != null && change.getInstant().isBefore(LAST);
                change = rules.nextTransition(change.getInstant())) {
            changes.add(change);
        }
        return new LocalClock(rules, changes);
    }

    public long toLocal(long instant) {
        return CheckedTime.add(instant, offset(instants, instant));
    }

    /** A local time that was skipped moves forward by the gap, and one that was repeated takes the earlier. */
    public long toInstant(long local) {
        return CheckedTime.subtract(local, offset(locals, local));
    }

    private long offset(long[] starts, long time) {
        int found = Arrays.binarySearch(starts, time);
        return offsets[found >= 0 ? found + 1 : -found - 1];
    }
}
