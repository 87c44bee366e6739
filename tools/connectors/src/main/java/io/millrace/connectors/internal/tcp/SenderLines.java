package io.millrace.connectors.internal.tcp;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Gives lines that are not blank. One thread at a time uses it. */
@FunctionalInterface
public interface SenderLines {
    /** The next line, or null if there is none. */
    @Nullable
    SenderLine next() throws IOException;
}
