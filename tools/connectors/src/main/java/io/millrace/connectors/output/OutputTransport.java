package io.millrace.connectors.output;

import java.io.IOException;
import java.io.OutputStream;

/**
 * Takes an output's bytes to a place that cannot be read back, such as a socket or a compressor. It gets the header at each start, and after a crash the results since the last checkpoint again. A transport that delivers exactly once, or that takes values and not bytes, is a {@link io.millrace.extension.Sink} of batches.
 *
 * <pre>{@code
 * RowOutput.to("the risk feed", () -> new Socket("localhost", 9100).getOutputStream())
 * }</pre>
 */
@FunctionalInterface
public interface OutputTransport {
    /**
     * Connects, as an engine starts.
     *
     * @return a stream, which one thread at a time writes and flushes, and which is closed as the engine stops
     * @throws IOException to stop the engine. An {@link OutputException} reaches the user in its own words.
     */
    OutputStream open() throws IOException;
}
