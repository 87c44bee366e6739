package io.millrace.connectors.internal.output;

import io.millrace.connectors.output.OutputBuffer;
import io.millrace.connectors.output.OutputEncoder;
import java.io.IOException;
import java.util.List;

/** A format with one line of text for each row. */
public abstract class TextEncoder<T> implements OutputEncoder<T>, CellWriter {
    protected final List<Heading> headings;
    protected final Heading.Content[] contents;
    protected final OutputBuffer lines;
    private final CellFormatter<T> cells;

    protected TextEncoder(CellFormatter<T> cells, OutputBuffer lines) {
        this.cells = cells;
        this.lines = lines;
        headings = cells.headings();
        contents = headings.stream().map(Heading::content).toArray(Heading.Content[]::new);
    }

    @Override
    public final void write(T results) throws IOException {
        cells.write(results, this);
    }
}
