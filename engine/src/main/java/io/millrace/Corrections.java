package io.millrace;

import io.millrace.extension.RowFilter;
import io.millrace.internal.operator.correction.CorrectionOperation;
import io.millrace.internal.operator.correction.RowIdentity;
import io.millrace.internal.operator.keyed.KeyFormat;
import io.millrace.internal.operator.keyed.KeyedOperation;
import io.millrace.internal.plan.KeyedInput;
import io.millrace.internal.time.Nanos;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How {@link KeyedFlow#correct} lets a row replace or cancel an earlier one of its key. Immutable.
 *
 * <pre>{@code
 * trades.keyBy("symbol").correct(Corrections.byId("trade_id").cancelWhen(row -> row.get(BUSTED)).within(ofHours(8)));
 * }</pre>
 */
public final class Corrections {
    private final String id;
    private final @Nullable RowFilter cancels;
    private final long withinNanos;
    private final boolean settles;

    private Corrections(String id, @Nullable RowFilter cancels, long withinNanos, boolean settles) {
        this.id = id;
        this.cancels = cancels;
        this.withinNanos = withinNanos;
        this.settles = settles;
    }

    /**
     * A row replaces the earlier one of its key and id, in all columns and in its time. Among rows of equal times it keeps that one's
     * place. An exact repeat is dropped, and a row whose id is null is never replaced.
     */
    public static Corrections byId(String column) {
        return new Corrections(column, null, Long.MAX_VALUE, false);
    }

    /** A row that passes this test removes the earlier one instead. If there is none, it is set aside as {@code unknown_id}. */
    public Corrections cancelWhen(RowFilter condition) {
        return new Corrections(id, condition, withinNanos, settles);
    }

    /**
     * Forgets a row once the watermark is more than this past its time, and sets aside as {@code late} any row that arrives so far behind.
     * Rows whose times are further apart than this are different rows, so ids may begin anew each day. Without it, every row is kept until the input ends.
     *
     * @throws IllegalArgumentException unless the span is positive
     */
    public Corrections within(Duration horizon) {
        return new Corrections(id, cancels, Nanos.positive("horizon of corrections", horizon), settles);
    }

    /**
     * Holds each row until it can no longer change, and gives only its last version. The results then never update, so any operator can
     * follow. This is for batches.
     */
    public Corrections settled() {
        return new Corrections(id, cancels, withinNanos, true);
    }

    KeyedOperation bind(KeyedInput input) {
        input.schema().column(id);
        List<String> columns = Stream.concat(input.key().stream().filter(column -> !column.equals(id)), Stream.of(id))
                .toList();
        if (columns.size() > KeyFormat.MAX_COLUMNS) {
            throw new IllegalArgumentException(
                    "A key and an id can have " + KeyFormat.MAX_COLUMNS + " columns together.");
        }
        return new CorrectionOperation(
                input.schema(), new RowIdentity(RowIdentity.Match.ID, columns), cancels, withinNanos, settles);
    }
}
