package io.millrace.connectors.internal.layout;

import io.millrace.connectors.internal.records.Records;
import io.millrace.diagnostic.Message;
import org.jspecify.annotations.Nullable;

/**
 * Watches the rows that a job takes of one input for signs that they are not what it takes them for. A sign in a file, or in the lines
 * at hand of a live input, stops the run before it has begun. A later row of a live input is set aside. One thread uses it.
 */
public interface RowCheck {
    /**
     * Takes the next row, and returns null without allocating, or else the sign and the option that settles it, with no full stop.
     *
     * @param time the row's, or {@link io.millrace.connectors.internal.parse.TimeParser#UNREADABLE}
     */
    @Nullable
    Message doubt(Records record, long time);

    /** What the rows so far show when taken together, as words that follow the input's name; or null. It is asked once, after the sample. */
    default @Nullable Message verdict() {
        return null;
    }
}
