package io.millrace.sql.query;

import java.time.Instant;

/**
 * A range of event time.
 *
 * @param since the first time that counts, or {@link Instant#MIN}
 * @param until the first time that no longer counts, or {@link Instant#MAX}
 */
public record TableRange(Instant since, Instant until) {}
