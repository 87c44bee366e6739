package io.millrace;

import io.millrace.internal.plan.Expiry;
import io.millrace.internal.time.Nanos;
import java.time.Duration;

/**
 * A time to live: how long state lasts after it was last written, which must be positive. Expired state is never seen, and is freed even if
 * its key never returns. Give one to {@link KeyedFlow#ttl} or a {@link Processor}. Immutable.
 */
public final class Ttl {
    private final Expiry expiry;

    private Ttl(Duration life, boolean onProcessingTime) {
        expiry = new Expiry(Nanos.positive("time to live", life), onProcessingTime);
    }

    /** State written at event time {@code t} is gone from {@code t + life} on. */
    public static Ttl ofEventTime(Duration life) {
        return new Ttl(life, false);
    }

    /** State is gone once the journal clock has moved on by this much, so it expires at the same point in replay. */
    public static Ttl ofProcessingTime(Duration life) {
        return new Ttl(life, true);
    }

    Expiry expiry() {
        return expiry;
    }
}
