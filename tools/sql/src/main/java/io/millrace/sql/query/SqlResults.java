package io.millrace.sql.query;

import io.millrace.Flow;
import java.util.List;
import java.util.Set;

/**
 * The flows of a query that has been added to a pipeline. Send them to sinks, or on to other operators, before the engine starts. Only
 * Millrace implements this interface, and it may gain methods.
 */
public interface SqlResults {
    /** Its results, with the columns that it selects. */
    Flow rows();

    /** The columns of {@link #rows} that say what each result is about. */
    ResultKey key();

    /** Whether it has a window function that follows a calendar. If not, it takes the rows of all hours. */
    boolean followsCalendar();

    /** The late rows of each of its stateful operators. */
    List<Late> late();

    /** The rows that came too late for one operator. */
    interface Late {
        /** The registered tables that feed the operator. */
        Set<String> tables();

        /** The columns of the operator's input, and then the text {@code reason}. */
        Flow rows();
    }
}
