package io.millrace.connectors.input;

import java.io.IOException;
import java.io.InputStream;
import java.util.OptionalLong;

/**
 * A transport: a source of CSV or JSON as bytes. Millrace undoes compression, finds the encoding and the columns, and resumes, as it
 * does for a file if the source is bounded, and as for a pipe if it is live.
 */
public interface ByteSource extends InputSource {
    /**
     * Opens the bytes at their start. A bounded source is opened several times in a run. A live one is opened once, on a thread of its
     * own, so it may wait for its first bytes.
     *
     * @return a stream, which Millrace closes
     */
    InputStream open() throws IOException;

    /** How many bytes a bounded source has, if that is known. It serves to show progress. */
    default OptionalLong sizeBytes() throws IOException {
        return OptionalLong.empty();
    }
}
