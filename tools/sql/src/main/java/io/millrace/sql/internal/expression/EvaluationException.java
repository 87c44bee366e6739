package io.millrace.sql.internal.expression;

import io.millrace.row.Row;
import java.time.Instant;

/** An expression has no value for some row. */
final class EvaluationException extends ArithmeticException {
    private static final long serialVersionUID = 1;

    EvaluationException(String what, Row row, RuntimeException cause) {
        super("Cannot compute " + what + when(row.time()) + ". " + cause.getMessage());
        initCause(cause);
    }

    /** Names no time for a result over all rows, whose time is the greatest, or for a row without one, whose time is the least. */
    private static String when(long time) {
        return time >= Long.MAX_VALUE - 1 || time <= Long.MIN_VALUE + 1
                ? ""
                : " for the row at " + Instant.EPOCH.plusNanos(time);
    }
}
