package io.millrace.connectors.internal.layout;

import io.millrace.connectors.internal.records.Records;
import io.millrace.diagnostic.Message;
import org.jspecify.annotations.Nullable;

/**
 * Looks for signs that rows are not what the job takes them for. A sign in a file, or in the first lines of a live input,
 * refuses the input. A later row of a live input is rejected. One thread uses it.
 */
public interface RowCheck {
    /**
     * Checks the next row. It returns null, without allocating, or else what is wrong and the option that settles it, with no full
     * stop.
     *
     * @param time the row's, or {@link io.millrace.connectors.internal.parse.TimeParser#UNREADABLE}
     */
    @Nullable
    Message doubt(Records record, long time);

    /** What is wrong with the sample as a whole, in words that follow the input's name; or null. */
    default @Nullable Message verdict() {
        return null;
    }
}
