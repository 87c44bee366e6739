package io.millrace.jobs.internal.query;

import io.millrace.row.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a source's rows are like, which is all that a query needs to know of them.
 *
 * @param timeColumn the column that holds their event time, if they have one
 * @param endless whether they may never end
 * @param gained the columns that upgrades have added, which are null in the rows before
 */
public record SourceShape(Schema schema, @Nullable String timeColumn, boolean endless, List<String> gained) {
    public SourceShape(Schema schema, @Nullable String timeColumn, boolean endless) {
        this(schema, timeColumn, endless, List.of());
    }
}
