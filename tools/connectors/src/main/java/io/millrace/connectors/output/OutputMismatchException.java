package io.millrace.connectors.output;

import io.millrace.diagnostic.Message;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An output is not as a run left it, or holds other results than the journal gives. The output has not been touched. */
public final class OutputMismatchException extends OutputException {
    private static final long serialVersionUID = 1;

    private final transient @Nullable Path damagedFile;

    /**
     * Makes one.
     *
     * @param message whole sentences that name the output
     * @param damagedFile the file that is missing, cut short or changed, if that is the fault
     */
    public OutputMismatchException(Message message, @Nullable Path damagedFile) {
        super(message, null);
        this.damagedFile = damagedFile;
    }

    /** The file that is missing, cut short or changed, if that is the fault. A replay into it lets the run resume. */
    public Optional<Path> damagedFile() {
        return Optional.ofNullable(damagedFile);
    }
}
