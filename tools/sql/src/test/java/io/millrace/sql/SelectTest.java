package io.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Engine;
import io.millrace.EventTime;
import io.millrace.Pipeline;
import io.millrace.RowWriter;
import io.millrace.Source;
import io.millrace.row.Column;
import io.millrace.row.Schema;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SelectTest {
    private final Queries trades = Trades.queries();

    @Test
    void selectsAndFilters() {
        assertThat(trades.run("SELECT symbol, price * size FROM trades WHERE size > 5;"))
                .containsExactly("B,147", "A,99");
    }

    /** The operands of the first have 63 bits between them, and those of the second 64. */
    @Test
    void productsOnBothSidesOfAWordAreExact() {
        Schema schema = Schema.builder()
                .timestamp("ts")
                .decimal("a", 18, 0)
                .decimal("b", 18, 0)
                .build();
        assertThat(Queries.over("t", schema, "0,4294967295,2147483647", "1,3,2").run("SELECT a * b FROM t"))
                .containsExactly("9223372030412324865", "6");
        assertThat(Queries.over("t", schema, "0,4294967295,4294967295", "1,3,2").run("SELECT a * b FROM t"))
                .containsExactly("18446744065119617025", "6");
        assertThat(Queries.over("t", schema, "0,-5,0", "1,-3,2").run("SELECT a * b FROM t"))
                .containsExactly("0", "-6");
    }

    @Test
    void resultsAreNamedAsWrittenWhateverTheCaseOfTheColumns() {
        assertThat(trades.schema(
                                "select SYMBOL, Price as Px, size + 1, (size + 1) * 2, 2 * (size + 1), ts, ts from TRADES")
                        .columns())
                .extracting(Column::name)
                .containsExactly("SYMBOL", "Px", "size + 1", "(size + 1) * 2", "2 * (size + 1)", "ts", "ts_2");
        assertThat(trades.schema("SELECT LAST_VALUE(size) IGNORE NULLS" + Trades.MINUTES + Trades.BY_SYMBOL)
                        .columns())
                .extracting(Column::name)
                .containsExactly("LAST_VALUE(size) IGNORE NULLS");
    }

    @Test
    void columnsNamedLikeKeywordsNeedNoQuotes() {
        Schema schema = Schema.builder()
                .timestamp("timestamp")
                .int64("time")
                .int64("date")
                .int64("open")
                .int64("close")
                .int64("size")
                .int64("rank")
                .int64("value")
                .int64("hour")
                .int64("count")
                .build();
        Queries ticks = Queries.over("t", schema, "3600,1,2,3,4,5,6,7,8,9", "0,1,2,3,4,5,6,7,8,9");
        assertThat(ticks.run("""
                SELECT time, t.date, close - open AS value, size, rank, value + hour + count, EXTRACT(HOUR FROM timestamp) AS hour,
                       CAST(timestamp AS TIMESTAMP) AS timestamp
                FROM t WHERE timestamp > TIMESTAMP '1970-01-01 00:00:00' + INTERVAL '1' MINUTE
                """)).containsExactly("1,2,1,5,6,24,1,3600");
        assertThat(ticks.run("""
                SELECT window_start, COUNT(*) count, MAX(rank) rank
                FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(timestamp), INTERVAL 1 DAY)) GROUP BY window_start, window_end
                """)).containsExactly("0,2,6");
    }

    @Test
    void readsWithSubqueriesAndNamedQueries() {
        assertThat(
                        trades.named("large", "SELECT ts, symbol AS s, size FROM trades WHERE size >= 5")
                                .run(
                                        "WITH b AS (SELECT * FROM large WHERE s = 'B') SELECT n FROM (SELECT size * 2 AS n FROM b)"))
                .containsExactly("10", "14");
    }

    @Test
    void unionAllWidensTypesAndKeepsEventTime() {
        Schema other = Schema.builder()
                .timestamp("t")
                .text("name", 20)
                .decimal("amount", 10, 6)
                .build();
        assertThat(trades.and("other", other, "3,A-LONGER-NAME,0.000001").run("""
                WITH every_trade AS (SELECT ts, symbol, size, price FROM trades UNION ALL SELECT t, name, amount, amount FROM other)
                SELECT window_start, SUM(size), SUM(price), MIN(symbol) FILTER (WHERE size < 1)
                FROM TABLE(TUMBLE(TABLE every_trade, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end
                """))
                .containsExactly("0,13.000001,72.000001,A-LONGER-NAME", "60,16,32,");
    }

    @Test
    void aConditionStandsAloneAndItsErrorsAreWithinItsOwnText() {
        Pipeline pipeline = Pipeline.create();
        Source source = pipeline.source("trades", Trades.SCHEMA, EventTime.of("ts"));
        List<Long> kept = new ArrayList<>();
        source.filter(Sql.condition("SIZE > 1 AND size != 3", Trades.SCHEMA, ZoneOffset.UTC))
                .to("kept", row -> kept.add(row.time()));
        try (Engine engine = Engine.builder(pipeline).workers(0).start()) {
            RowWriter writer = engine.writer(source);
            for (long n = 1; n <= 4; n++) {
                writer.set(Trades.SCHEMA.timestamp("ts"), n)
                        .set(Trades.SCHEMA.int64("size"), n)
                        .publish();
            }
            engine.finish();
        }
        assertThat(kept).containsExactly(2L, 4L);
        assertThatThrownBy(() -> Sql.condition("size > prise", Trades.SCHEMA, ZoneOffset.UTC))
                .hasMessage("Line 1, column 8: There is no column 'prise' here. Did you mean 'price'?");
    }

    @Test
    void aConditionIsRefusedOnAFlowOfAnotherSchemaThoughItsColumnsHaveTheSameTypes() {
        Schema other = Schema.builder()
                .timestamp("ts")
                .text("symbol", 8)
                .decimal("price", 18, 4)
                .int64("order")
                .build();
        Pipeline pipeline = Pipeline.create();
        Source source = pipeline.source("orders", other, EventTime.of("ts"));
        List<Long> kept = new ArrayList<>();
        source.filter(Sql.condition("size > 1", Trades.SCHEMA, ZoneOffset.UTC)).to("kept", row -> kept.add(row.time()));
        try (Engine engine = Engine.builder(pipeline).workers(0).start()) {
            RowWriter writer = engine.writer(source);
            for (long n = 1; n <= 4; n++) {
                writer.set(other.timestamp("ts"), n)
                        .set(other.int64("order"), n)
                        .append();
            }
            assertThatThrownBy(writer::flush).hasMessageContaining("Column 'size' is of the schema");
        }
        assertThat(kept).isEmpty();
    }
}
