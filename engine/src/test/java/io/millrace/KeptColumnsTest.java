package io.millrace;

import static io.millrace.Ticks.KEY;
import static io.millrace.Ticks.TIME;
import static io.millrace.Ticks.VALUE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.error.MillraceException;
import io.millrace.row.ColumnType;
import io.millrace.row.RowBatch;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Steps that keep columns, and the handles of those. */
class KeptColumnsTest {
    private final Pipeline pipeline = Pipeline.create();
    private final Source ticks = Ticks.source(pipeline, "p", 0);

    private static Flow doubled(Flow flow) {
        return flow.withColumn("twice", ColumnType.INT64, (row, value) -> value.set(2 * row.get(VALUE)));
    }

    private List<String> run(Flow flow, long... values) {
        List<String> lines = new ArrayList<>();
        flow.to("out", row -> lines.add(Ticks.format(row)));
        feed(values);
        return lines;
    }

    private void feed(long... values) {
        try (Engine engine = Engine.builder(pipeline).workers(0).start()) {
            RowWriter writer = engine.writer(ticks);
            for (long value : values) {
                Ticks.fill(writer, 1, "a", value).append();
            }
            engine.finish();
        }
    }

    @Test
    void keptAndAddedColumnsAreThoseOfAModel() {
        Schema added = Schema.builder().text("label", 24).text("same", 8).build();
        TextColumn label = added.text("label");
        Harness harness = Harness.of(job -> job.collect(
                "out",
                doubled(job.source("p", 5).filter(row -> row.get(VALUE) % 5 != 0))
                        .rename("value", "amount")
                        .select("twice", "amount", "key")
                        .withColumns(added, (row, out) -> {
                            out.copy(added.column("same"), row, KEY);
                            if (row.get(VALUE) % 2 == 0) {
                                out.set(label, "a label of some length" + row.get(VALUE));
                            }
                        })
                        .filter(row -> row.isNull(label) || row.get(VALUE) > 10)));
        Random random = new Random(1);
        List<String> expected = new ArrayList<>();
        for (int i = 0; i < 80; i++) {
            String key = "k" + random.nextInt(5);
            int value = random.nextInt(50);
            harness.row("p", i, key, value);
            if (value % 5 != 0 && (value % 2 == 1 || value > 10)) {
                String text = value % 2 == 0 ? "a label of some length" + value : "null";
                expected.add(2 * value + "," + value + "," + key + "," + text + "," + key);
            }
        }
        assertThat(harness.run().of("out")).isEqualTo(expected);
    }

    @Test
    void aColumnOfAnyTypeCanBeAdded() {
        Flow all = ticks.select("value")
                .withColumn("a", ColumnType.TIMESTAMP, (row, value) -> value.set(row.time()))
                .withColumn("b", ColumnType.FLOAT64, (row, value) -> value.set(row.get(VALUE)))
                .withColumn("c", ColumnType.FLOAT64, (row, value) -> value.set(0.5))
                .withColumn("d", ColumnType.BOOL, (row, value) -> value.set(true))
                .withColumn("e", ColumnType.decimal(30, 2), (row, value) -> value.setUnscaled(-125))
                .withColumn("f", ColumnType.decimal(9, 2), (row, value) -> value.set(new BigDecimal("1.5")))
                .withColumn("g", ColumnType.text(4), (row, value) -> value.set("buy"))
                .withColumn("h", ColumnType.INT64, (row, value) -> value.copy(row, VALUE))
                .withColumn("i", ColumnType.INT64, (row, value) -> {});
        assertThat(run(all, 7)).containsExactly("7,1,7.0,0.5,true,-1.25,1.5,buy,7,null");
    }

    @Test
    void rowsBeforeAFailureArePassedOn() {
        List<String> lines = new ArrayList<>();
        ticks.withColumn("share", ColumnType.INT64, (row, value) -> value.set(12 / row.get(VALUE)))
                .withColumn("same", ColumnType.text(8), (row, value) -> value.copy(row, KEY))
                .to("out", row -> lines.add(Ticks.format(row)));
        assertThatThrownBy(() -> feed(3, 4, 0, 6))
                .isInstanceOf(MillraceException.class)
                .hasMessageContainingAll("with-columns", "value=0", "by zero");
        assertThat(lines).containsExactly("1,a,3,4,a", "1,a,4,3,a");
    }

    @Test
    void handlesFollowTheirColumnsThroughOperators() {
        Schema quote =
                Schema.builder().timestamp("time").text("key", 8).int64("value").build();
        Source quotes = pipeline.source("q", quote, Ticks.time(0));
        KeyedResults rolled = ticks.select("value", "key")
                .keyBy("key")
                .rolling(Rolling.lag("value", 1).as("before"));
        Flow joined = rolled.keyBy("key").join(quotes.keyBy("key"), Join.asOf());
        WindowResults sums = Ticks.sums(joined, Ticks.tumbling(10));

        assertThat(rolled.late().schema().column(VALUE).index()).isZero();
        assertThat(joined.schema().column(VALUE).name()).isEqualTo("value");
        assertThat(joined.schema().column(quote.int64("value")).name()).isEqualTo("right_value");
        assertThat(sums.top(1, "value")
                        .rename("key", "symbol")
                        .schema()
                        .column(KEY)
                        .name())
                .isEqualTo("symbol");
    }

    @Test
    void aHandleNeverReadsAnotherColumnOfItsName() {
        Flow sums = Ticks.sums(ticks, Ticks.tumbling(10));
        assertThatThrownBy(() -> sums.require(VALUE)).hasMessageContaining("'value' was not kept");
        Flow reused = doubled(ticks).select("key", "twice").rename("twice", "value");
        assertThatThrownBy(() -> reused.require(VALUE)).hasMessageContaining("'value' was not kept");
        Flow selfJoined =
                ticks.keyBy("key").join(ticks.keyBy("key"), Join.asOf()).select("key", "right_value");
        assertThatThrownBy(() -> selfJoined.require(VALUE)).hasMessageContaining("Keep the column in each step");
        assertThatThrownBy(() -> run(sums.filter(row -> row.get(VALUE) > 0), 1))
                .isInstanceOf(MillraceException.class)
                .hasMessageContaining("'value' was not kept");
    }

    @Test
    void batchSinksTakeEarlierHandles() {
        long[] values = new long[RowBatch.MAX_COUNT];
        ticks.select("value", "time").toBatches("out", batch -> batch.get(VALUE, values));
        feed(4, 5);
        assertThat(values).startsWith(4, 5, 0);
    }

    @Test
    void mistakesAreRefusedAsThePipelineIsBuilt() {
        assertThatThrownBy(() -> doubled(ticks.select("key"))).hasMessageContaining("Column 'value' is of the schema");
        assertThatThrownBy(() -> ticks.withColumn("x", ColumnType.decimal(9, 2), (row, value) -> value.set(1)))
                .hasMessageContaining("setUnscaled");
        assertThatThrownBy(() -> ticks.withColumns(Schema.builder().int64("x").build(), (row, out) -> out.set(TIME, 0)))
                .hasMessageContaining("Column 'time'");
        assertThatThrownBy(() -> doubled(doubled(ticks))).hasMessageContaining("Two columns are named 'twice'");
        assertThatThrownBy(() -> ticks.rename("key", "time")).hasMessageContaining("Two columns are named 'time'");
        assertThatThrownBy(() -> ticks.select("size")).hasMessageContaining("There is no column 'size'");
        assertThatThrownBy(ticks::select).hasMessageContaining("at least one column");
    }

    @Test
    void aFunctionMayRefuseTheMadeUpRow() {
        Flow shares = ticks.withColumn("share", ColumnType.INT64, (row, value) -> value.set(8 / (row.get(VALUE) - 1)));
        assertThat(run(shares, 3)).containsExactly("1,a,3,4");
    }

    @Test
    void nothingIsAllocatedForARow() {
        Allocations run = new Allocations(20_000);
        Source source = Ticks.source(run.pipeline, "p", 5);
        Flow out =
                doubled(source.select("value", "key")).rename("key", "symbol").filter(row -> row.get(VALUE) > 0);
        run.assertNone(out, List.of(source), row -> row % 3, 10_000);
    }
}
