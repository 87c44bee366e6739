package io.millrace.connectors.input;

import java.util.OptionalLong;

/**
 * How far some inputs have been read. A compressed file counts with its bytes on disk.
 *
 * @param readBytes what has been read of all inputs
 * @param totalBytes their size, or empty if that of any is unknown, as a pipe's or a journal's is
 */
public record ReadProgress(long readBytes, OptionalLong totalBytes) {
    /** The progress of no inputs. */
    public static final ReadProgress NONE = new ReadProgress(0, OptionalLong.of(0));

    /** The progress of these inputs and others together. */
    public ReadProgress plus(ReadProgress other) {
        return new ReadProgress(
                readBytes + other.readBytes,
                totalBytes.isPresent() && other.totalBytes.isPresent()
                        ? OptionalLong.of(totalBytes.getAsLong() + other.totalBytes.getAsLong())
                        : OptionalLong.empty());
    }
}
