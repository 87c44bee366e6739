package io.millrace.internal.plan;

import org.jspecify.annotations.Nullable;

/**
 * How long state lives after it was last written.
 *
 * @param onProcessingTime whether that is by the journal clock, rather than by event time
 */
public record Expiry(long nanos, boolean onProcessingTime) {
    /** Null for state that does not expire. */
    public static @Nullable Identity identity(@Nullable Expiry ttl) {
        return ttl == null ? null : ttl.identity();
    }

    /** How long state lasts that only a time to live would free, for an {@link Outline}. */
    public static String life(@Nullable Expiry ttl) {
        return ttl == null
                ? "for as long as the job runs"
                : "until a key has had no write for " + ttl.identity().describe();
    }

    private Identity identity() {
        return Identity.of("ttl").withSpan("span", nanos).with("processing_time", onProcessingTime);
    }
}
