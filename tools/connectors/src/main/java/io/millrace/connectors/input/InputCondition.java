package io.millrace.connectors.input;

import io.millrace.diagnostic.Setting;
import io.millrace.extension.RowFilter;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.util.Optional;

/**
 * The condition that the rows of a source must meet. The reader knows no SQL, so its caller compiles the condition.
 *
 * <p>A condition that {@linkplain #suits suits} the source's own columns is left to the pipeline, which must filter by it, and every
 * readable row is journaled. One that needs other columns of the input is applied as the input is read. Either way, a row that fails
 * it has no say in the input's layout, and is never rejected.
 */
public interface InputCondition {
    /** The setting that messages advise for a condition. */
    Setting WHERE = new Setting("where");

    /** The condition as the user wrote it. */
    String text();

    /** The kind of value that it takes a column for, if its text shows that. It settles the type of a column whose first values do not. */
    default Optional<ColumnType.Family> use(String column) {
        return Optional.empty();
    }

    /** Whether it compiles against these columns. */
    boolean suits(Schema columns);

    /**
     * Passes the rows for which the condition has this value. A row for which it is null passes neither filter.
     *
     * @param columns those of the rows that it will be given
     * @param value true for the rows that meet the condition, and false for those that fail it
     * @throws RuntimeException if it does not suit the columns, with a message for the user
     */
    RowFilter filter(Schema columns, boolean value);
}
