package io.millrace.connectors.internal.follow;

import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.internal.folder.LaneInput;
import io.millrace.connectors.internal.pump.PreparedInput;
import io.millrace.diagnostic.Message;
import java.nio.file.Path;
import java.util.List;

/** Opens the files of one source as its options say. Any thread may call it. */
public interface FileOpener {
    /** A connector's source for a file, or else Millrace's own. */
    InputSource sourceFor(Path file);

    /** Whether the user has named the columns, so that a file needs no header. */
    boolean hasGivenColumns();

    /** Whether an input has a record, and not just a header. */
    boolean hasRecord(LaneInput input);

    /** Opens inputs with the columns and types that the source has. */
    List<PreparedInput> open(List<LaneInput> inputs);

    /** Shows the user a warning. */
    void warn(Path file, Message warning);
}
