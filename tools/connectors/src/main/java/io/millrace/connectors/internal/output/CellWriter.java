package io.millrace.connectors.internal.output;

import java.io.IOException;

/** Takes the cells of each row, from left to right. */
public interface CellWriter {
    /** Takes a value as text, in the first {@code length} bytes of an array that will be reused. */
    void cell(int column, byte[] utf8, int length);

    void nullCell(int column);

    void endRow() throws IOException;
}
