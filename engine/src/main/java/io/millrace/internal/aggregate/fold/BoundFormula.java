package io.millrace.internal.aggregate.fold;

import io.millrace.internal.plan.Identity;
import io.millrace.row.ColumnType;
import java.util.function.Function;

/**
 * A {@link Formula} that has been bound to its input's columns.
 *
 * @param identity differs wherever the state would mean something else
 * @param type the type of the result
 * @param output makes the code that writes the result to a column
 */
public record BoundFormula(Identity identity, ColumnType type, Function<ResultColumn, AggregateOutput> output) {}
