package io.millrace.connectors.internal.layout.checks;

import io.millrace.connectors.input.InputCondition;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import io.millrace.extension.RowFilter;
import io.millrace.row.Column;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Judges records by the condition of their source. One thread uses it. */
final class RecordFilter {
    private final RowFilter met;
    private final RowFilter failed;
    private final RecordRow row;
    private @Nullable Message fault;

    RecordFilter(InputCondition where, RecordRow row) {
        met = where.filter(row.schema(), true);
        failed = where.filter(row.schema(), false);
        this.row = row;
    }

    /** Whether a record fails the condition. If that cannot be told, it returns false and sets {@link #fault}. */
    boolean leavesOut(Records record) {
        fault = null;
        try {
            boolean isMet = met.test(row.of(record));
            Column unreadable = row.unreadable();
            // An unreadable cell is null to the condition, though it is not empty. So the answer counts only if it is
            // the same with a value there.
            RowFilter answer = isMet ? met : failed;
            if (unreadable == null || (answer.test(row) && answer.test(row.withoutFalseNulls()))) {
                return !isMet;
            }
            fault = Message.of(
                    "{} cannot be judged, since {} in {} is no {}. {} gives the column another type",
                    InputCondition.WHERE,
                    Excerpt.of(record.cell(row.cellOf(unreadable))),
                    Excerpt.of(unreadable.name()),
                    unreadable.type(),
                    ReadOption.TYPE);
        } catch (RuntimeException e) {
            fault = Message.of(
                    "{} cannot be judged: {}", InputCondition.WHERE, Objects.requireNonNullElse(e.getCause(), e));
        }
        return false;
    }

    /** Why the last record could not be judged, or null if it could. */
    @Nullable
    Message fault() {
        return fault;
    }
}
