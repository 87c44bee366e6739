package io.millrace.internal.operator.join;

import io.millrace.internal.plan.Expiry;
import io.millrace.internal.row.RowField;
import io.millrace.internal.time.Nanos;
import org.jspecify.annotations.Nullable;

/**
 * The rules by which a right row of any join but an interval join expires or is deleted. {@link Long#MAX_VALUE} means no limit.
 *
 * @param maxAgeNanos how much later a left row can be and still pair with it
 * @param clockLifeNanos how long it lives by the journal clock
 * @param deleted the bool that makes it a deletion
 */
record VersionExpiry(
        long maxAgeNanos, long clockLifeNanos, @Nullable RowField deleted) {
    static VersionExpiry of(JoinOperation join) {
        long maxAge = join.rule() instanceof JoinRule.AsOf asOf ? asOf.toleranceNanos() : Long.MAX_VALUE;
        long clockLife = Long.MAX_VALUE;
        Expiry ttl = join.ttl();
        if (ttl != null && ttl.onProcessingTime()) {
            clockLife = ttl.nanos();
        } else if (ttl != null) {
            maxAge = Math.min(maxAge, ttl.nanos() - 1);
        }
        String deletedWhen = join.rule().deletedWhen();
        RowField deleted =
                deletedWhen == null ? null : join.right().node().layout().field(deletedWhen);
        return new VersionExpiry(maxAge, clockLife, deleted);
    }

    boolean onClock() {
        return clockLifeNanos != Long.MAX_VALUE;
    }

    boolean canEnd() {
        return maxAgeNanos != Long.MAX_VALUE || onClock() || deleted != null;
    }

    boolean deletes(long row) {
        return deleted != null && deleted.getLong(row) != 0;
    }

    /** The time of the latest left row that can pair with a right row of this time. */
    long lastTime(long time) {
        return maxAgeNanos == Long.MAX_VALUE ? Nanos.END : Nanos.plus(time, maxAgeNanos);
    }

    /** The journal clock from which a row that arrives now is gone. */
    long expiry(long clockNanos) {
        return onClock() ? Nanos.plus(clockNanos, clockLifeNanos) : Nanos.END;
    }
}
