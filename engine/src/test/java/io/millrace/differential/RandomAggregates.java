package io.millrace.differential;

import io.millrace.Aggregate;
import io.millrace.Aggregates;
import io.millrace.extension.RowFilter;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import java.util.List;

/** Random aggregates over any schema, whose results fit their columns. */
final class RandomAggregates {
    private final JobDraft job;
    private final Dice dice;
    private final Branch input;
    private final boolean keepingValues;
    private final JobDraft.Described<RowFilter> sharedFilter;

    /** @param keepingValues whether to include distinct counts and quantiles, which are slow to merge and to write */
    RandomAggregates(JobDraft job, Branch input, boolean keepingValues) {
        this.job = job;
        this.dice = job.dice();
        this.input = input;
        this.keepingValues = keepingValues;
        this.sharedFilter = RowSteps.condition(dice, input.schema());
    }

    JobDraft.Described<Aggregate> next() {
        List<String> numbers =
                input.columnsOf(ColumnType.Family.INT64, ColumnType.Family.DECIMAL, ColumnType.Family.FLOAT64);
        List<String> floats = input.columnsOf(ColumnType.Family.FLOAT64);
        boolean ofNumber = !numbers.isEmpty() && dice.percent(60);
        Column column = ofNumber
                ? input.schema().column(dice.pick(!floats.isEmpty() && dice.percent(25) ? floats : numbers))
                : input.anyColumn(dice);
        Aggregate aggregate = ofNumber ? ofNumber(column) : ofAnyType(column);
        String words = aggregate.toString();
        if (dice.percent(20)) {
            JobDraft.Described<RowFilter> filter =
                    dice.percent(50) ? sharedFilter : RowSteps.condition(dice, input.schema());
            aggregate = aggregate.where(filter.value());
            words += " where " + filter.words();
        }
        return new JobDraft.Described<>(aggregate.as(job.newName("a") + "_" + column.name()), words);
    }

    private Aggregate ofAnyType(Column column) {
        String name = column.name();
        return switch (dice.between(0, keepingValues ? 7 : 6)) {
            case 0 -> Aggregates.count();
            case 1 -> Aggregates.count(name);
            case 2 -> Aggregates.min(name);
            case 3 -> Aggregates.max(name);
            case 4 -> Aggregates.first(name);
            case 5 -> Aggregates.last(name);
            case 6 -> Aggregates.custom(new OrderedChecksum(column));
            default -> Aggregates.countDistinct(name);
        };
    }

    private Aggregate ofNumber(Column column) {
        String name = column.name();
        boolean summable = !name.contains(RandomRows.ACCOUNT);
        boolean weighable = input.schema().has("size")
                && List.of("price", "wide", "ratio", "size").contains(name);
        return switch (dice.between(0, keepingValues ? 11 : 9)) {
            case 0, 1, 2 -> summable ? Aggregates.sum(name) : Aggregates.max(name);
            case 3 -> weighable ? Aggregates.sumProduct(name, "size") : Aggregates.min(name);
            case 4, 5 -> weighable ? Aggregates.vwap(name, "size") : Aggregates.last(name);
            case 6, 7 ->
                column.type().precision() > ColumnType.MAX_NARROW_DIGITS || dice.percent(30)
                        ? Aggregates.average(name).decimals(dice.between(0, 4))
                        : Aggregates.average(name);
            case 8 -> dice.percent(50) ? Aggregates.variance(name) : Aggregates.populationVariance(name);
            case 9 ->
                dice.percent(50) ? Aggregates.standardDeviation(name) : Aggregates.populationStandardDeviation(name);
            case 10 -> Aggregates.median(name);
            default -> Aggregates.quantile(name, dice.oneOf(0, 10, 99, 100) / 100.0);
        };
    }
}
