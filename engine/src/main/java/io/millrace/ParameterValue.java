package io.millrace;

import io.millrace.internal.entry.ParameterRecord;
import io.millrace.internal.parameter.ParameterValues;
import io.millrace.internal.sequencer.ParameterTracker;
import io.millrace.row.ColumnType;
import java.util.List;

/**
 * A {@link Parameter} with its value at some point of a run, as text that {@link Engine#set(String, Object)} takes.
 *
 * @param name the parameter's name
 * @param type its type
 * @param value its value then
 * @param defaultValue the default that the job declared
 */
public record ParameterValue(String name, ColumnType type, String value, String defaultValue) {
    /** Leaves out those that the job has dropped. */
    static List<ParameterValue> of(List<ParameterRecord> records) {
        return records.stream()
                .filter(record -> record.status() != ParameterRecord.Status.DROPPED)
                .map(record -> new ParameterValue(record.name(), record.type(), record.value(), record.defaultValue()))
                .toList();
    }

    /** The values that a run's next entry would get. */
    static List<ParameterValue> of(ParameterTracker tracker) {
        ParameterValues values = tracker.values();
        return tracker.declared().all().stream()
                .map(parameter -> new ParameterValue(
                        parameter.name(),
                        parameter.type(),
                        values.get(parameter).text(),
                        parameter.defaultValue().text()))
                .toList();
    }
}
