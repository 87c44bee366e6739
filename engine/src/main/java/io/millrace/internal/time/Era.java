package io.millrace.internal.time;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The time {@code [from, until)} between two clock changes, in which clocks are {@code zoneNanos} ahead of UTC. */
public record Era(long from, long until, long zoneNanos) {
    /** A zone's eras in order, over all the time that 64 bits of nanoseconds hold. */
    public static List<Era> allOf(ZoneId zone) {
        ZoneRules rules = zone.getRules();
        List<Era> eras = new ArrayList<>();
        long from = Nanos.BEGINNING;
        while (from != Nanos.END) {
            Instant start = Instant.EPOCH.plusNanos(from);
            ZoneOffsetTransition change = rules.nextTransition(start);
            long until = change == null ? Nanos.END : Nanos.of(change.getInstant());
            ZoneOffset offset = rules.getOffset(start);
            eras.add(new Era(from, until, TimeUnit.SECONDS.toNanos(offset.getTotalSeconds())));
            from = until;
        }
        return eras;
    }
}
