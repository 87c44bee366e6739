package io.millrace.connectors.input;

import java.util.Optional;

/**
 * Adds a kind of input to Millrace: a scheme such as {@code s3://}, or a file ending such as {@code .parquet}. Give it to {@code
 * RowInput.Builder.connector}; or name its class in {@code META-INF/services/io.millrace.connectors.input.InputConnector}, so that job
 * files and the command find it too. Its jar goes on the class path, or in the system property {@code millrace.connectors}.
 *
 * <pre>{@code
 * InputConnector ticks = input -> input.endsWith(".ticks") ? Optional.of(new TickFile(Path.of(input))) : Optional.empty();
 * }</pre>
 */
@FunctionalInterface
public interface InputConnector {
    /**
     * The source for an input, if it is of this connector's kind. It is asked before Millrace's own connectors, on any thread and
     * perhaps many times, so it must be quick and open nothing.
     *
     * @param input a path or an address, as the user wrote it
     * @return a {@link ByteSource} or a {@link BatchSource}, or empty to leave the input to the other connectors
     * @throws LayoutException if the input is of its kind but malformed
     */
    Optional<InputSource> sourceFor(String input);
}
