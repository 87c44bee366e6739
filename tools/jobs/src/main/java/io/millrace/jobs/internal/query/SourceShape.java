package io.millrace.jobs.internal.query;

import io.millrace.row.Schema;
import org.jspecify.annotations.Nullable;

/**
 * What a source's rows are like, which is all that a query needs to know of them.
 *
 * @param timeColumn the column that holds their event time, if they have one
 * @param endless whether they may never end
 */
public record SourceShape(Schema schema, @Nullable String timeColumn, boolean endless) {}
