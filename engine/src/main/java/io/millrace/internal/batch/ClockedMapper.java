package io.millrace.internal.batch;

import java.util.function.LongSupplier;

/** A mapper that may read the journal clock, which is the same for a row live, after a crash and in replay. */
public interface ClockedMapper extends BatchMapper {
    /** The instance for one thread, which the engine asks for in place of {@link #forWorker()}. */
    BatchMapper forWorker(LongSupplier clockNanos);
}
