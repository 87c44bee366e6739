package io.millrace.connectors.input;

import io.millrace.row.Column;
import io.millrace.row.Schema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;

/**
 * A format: a source of typed rows, in batches. Millrace finds the roles among its columns, applies the options and the condition, and
 * journals the rows, as it does for CSV.
 */
public interface BatchSource extends InputSource {
    /** The columns that it has, under their own names. It is asked once, when the input is opened. */
    Schema schema() throws IOException;

    /**
     * Starts to read. A bounded source is read several times in a run, since its values decide the source's types, and must give the
     * same rows in the same order each time. A live one is read once.
     *
     * @param position what {@link BatchReader#position} gave in an earlier run, or no bytes to start at the beginning
     * @return a reader, which Millrace closes
     * @throws IOException also if the source has changed, so that the position no longer means the same
     */
    BatchReader read(ByteBuffer position) throws IOException;

    /** Whether a column of timestamps holds local times, counted as if they were UTC. Millrace then puts them in the input's zone. */
    default boolean isLocal(Column column) {
        return false;
    }

    /** Why a column's values cannot be given, in words that follow its name, such as {@code is nested}. It is null in every row, and a job that needs it is refused. */
    default Optional<String> whyUnreadable(Column column) {
        return Optional.empty();
    }
}
