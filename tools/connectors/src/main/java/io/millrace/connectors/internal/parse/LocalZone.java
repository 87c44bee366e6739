package io.millrace.connectors.internal.parse;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;

/** Finds the offset of local times. It allocates only when a time lies across a clock change from the one before. */
public final class LocalZone {
    /** The clocks skipped this time. */
    public static final int SKIPPED = Integer.MIN_VALUE;

    /** The clocks showed this time twice. */
    public static final int REPEATED = Integer.MAX_VALUE;

    private final ZoneRules rules;
    private long fromSeconds;
    private long toSeconds;
    private int offsetSeconds;

    public LocalZone(ZoneId zone) {
        rules = zone.getRules();
    }

    /** The offset in seconds, {@link #SKIPPED} or {@link #REPEATED}. */
    public int offsetAt(long localSeconds) {
        return localSeconds >= fromSeconds && localSeconds < toSeconds ? offsetSeconds : lookUp(localSeconds);
    }

    private int lookUp(long localSeconds) {
        List<ZoneOffset> offsets = rules.getValidOffsets(LocalDateTime.ofEpochSecond(localSeconds, 0, ZoneOffset.UTC));
        if (offsets.size() != 1) {
            return offsets.isEmpty() ? SKIPPED : REPEATED;
        }
        offsetSeconds = offsets.get(0).getTotalSeconds();
        Instant instant = Instant.ofEpochSecond(localSeconds - offsetSeconds);
        ZoneOffsetTransition previous = rules.previousTransition(instant.plusSeconds(1));
        ZoneOffsetTransition next = rules.nextTransition(instant);
        fromSeconds = previous == null ? Long.MIN_VALUE : Math.max(before(previous), after(previous));
        toSeconds = next == null ? Long.MAX_VALUE : Math.min(before(next), after(next));
        return offsetSeconds;
    }

    private static long before(ZoneOffsetTransition change) {
        return change.toEpochSecond() + change.getOffsetBefore().getTotalSeconds();
    }

    private static long after(ZoneOffsetTransition change) {
        return change.toEpochSecond() + change.getOffsetAfter().getTotalSeconds();
    }
}
