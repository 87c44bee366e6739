package io.millrace.connectors.output;

import java.util.List;

/**
 * The columns that key the records of a Kafka topic.
 *
 * @param columns what a result is about, such as its symbol, or its window and rank. An update has the same values in them as the result that it replaces.
 * @param window the columns that tell apart results with the same {@code columns}. They join the key on a compacted topic, if the rows have them.
 * @param isUnique whether two rows that agree in all of these are always versions of one result. If not, the key on a compacted topic also has the result's number, so that compaction removes nothing.
 */
public record RecordKey(List<String> columns, List<String> window, boolean isUnique) {}
