package io.millrace.extension;

import io.millrace.row.Row;
import java.util.function.BiConsumer;

/**
 * A {@link KeyedFunction} over two flows, whose rows share each key's state and timers. {@link #onRow} takes the rows of the left flow, on which
 * {@code process} was called.
 *
 * <pre>{@code
 * TwoInputFunction withLimit = TwoInputFunction.of(
 *         (order, context) -> check(order, context.value("limit").get(), context),
 *         (limit, context) -> context.value("limit").set(limit));
 * }</pre>
 */
public interface TwoInputFunction extends KeyedFunction {
    /** Takes a row of the right flow that has the context's key. */
    void onRightRow(Row row, KeyContext context);

    @Override
    default TwoInputFunction forWorker() {
        return this;
    }

    /** A function without timers, from what it does with each side's rows. */
    static TwoInputFunction of(BiConsumer<Row, KeyContext> left, BiConsumer<Row, KeyContext> right) {
        return new TwoInputFunction() {
            @Override
            public void onRow(Row row, KeyContext context) {
                left.accept(row, context);
            }

            @Override
            public void onRightRow(Row row, KeyContext context) {
                right.accept(row, context);
            }
        };
    }
}
