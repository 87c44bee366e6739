package io.millrace.connectors.internal.file;

import io.millrace.extension.Sink;
import java.io.IOException;

/** A sink whose results are kept in files. Such sinks nest: a day's sink may be a folder of parts, each of which is a file. */
interface StoredSink<T> extends Sink<T> {
    /** Ends the block being filled, and frees memory and open files, since no result is expected soon. It may change the bytes. */
    void rest() throws IOException;

    /** Lets readers see the results so far, if it writes parts. */
    default void publishPart() throws IOException {}

    /** Whether {@link #publishPart} has anything to show. */
    default boolean hasUnpublished() {
        return false;
    }
}
