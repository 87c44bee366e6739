package io.millrace.internal.operator.source;

import io.millrace.internal.operator.WatermarkCoalescer.Strand;
import io.millrace.internal.plan.TimeRules;
import io.millrace.internal.time.Nanos;

/** How far one lane of a source has come in event time. */
final class LaneTime {
    final Strand strand;
    final LeapGuard leaps = new LeapGuard();
    final boolean bounded;
    final long boundNanos;
    long greatest = Nanos.BEGINNING;

    /** For metrics alone, and so not saved: after a restart, the next tick sets it again. */
    boolean idle;

    LaneTime(Strand strand, boolean bounded, long boundNanos) {
        this.strand = strand;
        this.bounded = bounded;
        this.boundNanos = boundNanos;
    }

    /** Its watermark once it has had a row of a time, and has then been quiet for so long. */
    long watermarkAt(long time, long quietNanos) {
        return boundNanos == TimeRules.HOLD ? Nanos.BEGINNING : Nanos.plus(time, quietNanos - boundNanos);
    }
}
