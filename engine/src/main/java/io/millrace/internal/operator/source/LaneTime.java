package io.millrace.internal.operator.source;

import io.millrace.internal.operator.WatermarkCoalescer.Channel;
import io.millrace.internal.plan.TimeRules;
import io.millrace.internal.time.Nanos;

/** The progress of one lane of a source in event time. */
final class LaneTime {
    final Channel channel;

    final boolean bounded;
    final long boundNanos;
    LeapGuard leaps = new LeapGuard();
    long greatest = Nanos.BEGINNING;

    /** For metrics alone, and so not saved: after a restart, the next tick sets it again. */
    boolean idle;

    LaneTime(Channel channel, boolean bounded, long boundNanos) {
        this.channel = channel;
        this.bounded = bounded;
        this.boundNanos = boundNanos;
    }

    /** Its watermark once it has had a row of a time, and has then been quiet for so long. */
    long watermarkAt(long time, long quietNanos) {
        return boundNanos == TimeRules.HOLD ? Nanos.BEGINNING : Nanos.plus(time, quietNanos - boundNanos);
    }
}
