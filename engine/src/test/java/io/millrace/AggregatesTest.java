package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.internal.aggregate.AggregateSet;
import io.millrace.internal.row.RowLayout;
import io.millrace.row.Schema;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AggregatesTest {
    private static final RowLayout INPUT = new RowLayout(Schema.builder()
            .decimal("p", 18, 4)
            .int64("n")
            .float64("x")
            .text("s", 6)
            .build());

    /** This text is saved with state, so a change to it makes old state unreadable. */
    @Test
    void namesTypesAndDescriptionsAreFixed() {
        assertThat(Stream.of(
                                Aggregates.count(),
                                Aggregates.count("s"),
                                Aggregates.sum("n"),
                                Aggregates.sum("p"),
                                Aggregates.sumProduct("p", "p"),
                                Aggregates.sumProduct("n", "x"),
                                Aggregates.min("s"),
                                Aggregates.max("p"),
                                Aggregates.first("x"),
                                Aggregates.last("n"),
                                Aggregates.average("n"),
                                Aggregates.average("x").decimals(2),
                                Aggregates.vwap("p", "n").as("vwap").decimals(6),
                                Aggregates.variance("n"),
                                Aggregates.standardDeviation("n"),
                                Aggregates.populationVariance("n"),
                                Aggregates.populationStandardDeviation("n"),
                                Aggregates.countDistinct("s"),
                                Aggregates.median("p"),
                                Aggregates.quantile("x", 0.999),
                                Aggregates.quantile("n", 1),
                                Aggregates.average("n")
                                        .where(row -> true)
                                        .decimals(1)
                                        .as("some"))
                        .map(aggregate -> AggregateSet.of(INPUT, List.of(aggregate.spec()))
                                .identity()
                                .describe()))
                .containsExactly(
                        "count() as count int64",
                        "count(s text(6)) as count_s int64",
                        "sum(n int64) as sum_n int64",
                        "sum(p decimal(18,4)) as sum_p decimal(38,4)",
                        "sum_product(p decimal(18,4), p decimal(18,4)) as sum_product_p_p decimal(38,8)",
                        "sum_product(n int64, x float64) as sum_product_n_x float64",
                        "min(s text(6)) as min_s text(6)",
                        "max(p decimal(18,4)) as max_p decimal(18,4)",
                        "first(x float64) as first_x float64",
                        "last(n int64) as last_n int64",
                        "average(n int64) as average_n decimal(38,12)",
                        "average(x float64) as average_x float64",
                        "vwap(p decimal(18,4), n int64) as vwap decimal(38,6)",
                        "variance(n int64) as variance_n float64",
                        "standard_deviation(n int64) as standard_deviation_n float64",
                        "population_variance(n int64) as population_variance_n float64",
                        "population_standard_deviation(n int64) as population_standard_deviation_n float64",
                        "count_distinct(s text(6)) as count_distinct_s int64",
                        "quantile(p decimal(18,4), 0.5) as median_p decimal(18,4)",
                        "quantile(x float64, 0.999) as p99_9_x float64",
                        "quantile(n int64, 1) as p100_n int64",
                        "average(n int64) where filter 1 as some decimal(38,1)");
    }

    @Test
    void quantileNeedsAFractionAndNumbers() {
        for (double q : new double[] {-0.1, 99, Double.NaN}) {
            assertThatThrownBy(() -> Aggregates.quantile("p", q)).hasMessageContaining("Give 0 to 1");
        }
        assertThatThrownBy(() ->
                        AggregateSet.of(INPUT, List.of(Aggregates.median("s").spec())))
                .hasMessageContainingAll("quantile(s, 0.5)", "not int64, decimal or float64");
    }

    @Test
    void namingAnAggregateLeavesTheOriginalAlone() {
        Aggregate sum = Aggregates.sum("n");
        assertThat(sum.as("volume")).hasToString("sum(n) as volume");
        assertThat(sum).hasToString("sum(n) as sum_n");
    }

    @Test
    void onlyQuotientsTakeDecimalsAndOnlyThoseThatADecimalHas() {
        assertThatThrownBy(() -> Aggregates.sum("p").decimals(2)).hasMessageContaining("Only an average or a VWAP");
        assertThatThrownBy(() -> Aggregates.average("p").decimals(39)).hasMessageContaining("Give 0 to 38");
        assertThatThrownBy(() -> Aggregates.average("p").decimals(-1)).hasMessageContaining("Give 0 to 38");
    }
}
