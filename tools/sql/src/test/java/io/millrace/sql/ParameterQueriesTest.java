package io.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Corrections;
import io.millrace.Engine;
import io.millrace.EventTime;
import io.millrace.Parameter;
import io.millrace.Pipeline;
import io.millrace.RowWriter;
import io.millrace.Source;
import io.millrace.internal.row.RowValues;
import io.millrace.row.ColumnType;
import io.millrace.row.RowBuilder;
import io.millrace.row.Schema;
import io.millrace.sql.query.ColumnUses;
import io.millrace.sql.query.QuerySettings;
import io.millrace.sql.query.SqlException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParameterQueriesTest {
    private static final long SECOND = 1_000_000_000L;
    private static final Schema TRADE = Schema.builder()
            .timestamp("ts")
            .text("sym", 8)
            .decimal("price", 18, 4)
            .int64("size")
            .int64("id")
            .build();
    private static final List<String> SYMBOLS = List.of("AB", "ab", "ABC", "B");

    private final Pipeline pipeline = Pipeline.create();
    private final Source trades =
            pipeline.source("trades", TRADE, EventTime.of("ts").outOfOrder(Duration.ZERO));
    private final Parameter.OfInt64 n = pipeline.parameters().int64("n", 3);
    private final Sql sql = Sql.create().table("t", trades, "ts");
    private final List<String> results = new ArrayList<>();

    ParameterQueriesTest() {
        pipeline.parameters().decimal("d", 9, 2, new BigDecimal("2.5"));
        pipeline.parameters().decimal("wide", 30, 10, new BigDecimal("-1"));
        pipeline.parameters().float64("f", 0.5);
        pipeline.parameters().bool("on", true);
        pipeline.parameters().text("limit", 8, "AB");
        pipeline.parameters().timestamp("time", Instant.EPOCH);
    }

    private void run(String query, int workers, Consumer<Engine> script) {
        sql.query("q", query, QuerySettings.defaults()).rows().to("out", row -> results.add(row.toString()));
        try (Engine engine = Engine.builder(pipeline).workers(workers).start()) {
            script.accept(engine);
            engine.finish();
        }
    }

    private static void trade(RowBuilder row, long seconds, String symbol, long size) {
        row.set(TRADE.timestamp("ts"), seconds * SECOND)
                .set(TRADE.text("sym"), symbol)
                .set(TRADE.decimal("price"), BigDecimal.valueOf(size * 5, 1))
                .set(TRADE.int64("size"), size)
                .set(TRADE.int64("id"), seconds);
    }

    private void publish(Engine engine, long seconds, String symbol, long size) {
        RowWriter writer = engine.writer(trades);
        trade(writer, seconds, symbol, size);
        writer.publish();
    }

    private static Map<String, Object> draw(Random random) {
        return Map.of(
                "n", 1L + random.nextInt(6),
                "d", BigDecimal.valueOf(random.nextInt(500), 2),
                "wide", BigDecimal.valueOf(random.nextInt(2000) - 1000L).movePointRight(16),
                "f", random.nextInt(20) / 4.0,
                "on", random.nextBoolean(),
                "limit", SYMBOLS.get(random.nextInt(SYMBOLS.size())),
                "time", Instant.ofEpochSecond(random.nextInt(300)));
    }

    /** The model is the same query over rows that carry the values as columns. */
    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            0 # SELECT :n, :d, :wide, :f, :on, :limit, :time, size::varchar AS s, -:n AS m, :n IS NULL AS z FROM t WHERE size>=:n OR :on
            1 # SELECT price * :d AS a, size / :n AS b, price / :d AS c, size DIV :n AS e, :wide + price AS g, ROUND(price, :n - 2) AS h, :f * size AS i FROM t
            1 # SELECT UPPER(sym || :limit) AS a, REPLACE(sym, :limit, 'x') AS b, sym LIKE :limit || '%' AS c, SUBSTRING(sym, :n) AS e, sym IN (:limit, 'B') AS g, CASE WHEN :on THEN :limit ELSE sym END AS h, COALESCE(:limit, sym) AS i, REGEXP_LIKE(sym, :limit) AS j FROM t WHERE sym <> :limit
            1 # SELECT MINUTE(ts + INTERVAL :n MINUTE) AS a, FLOOR(:time TO MINUTE) AS b, TIMESTAMPDIFF(SECOND, :time, ts) AS c FROM t WHERE ts >= :time OR price BETWEEN :d AND :n
            3 # SELECT window_start, sym, SUM(size) FILTER (WHERE size > :n) AS a, MAX(price * :d) AS b, SUM(:n) AS c FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '20' SECOND)) WHERE size <> :n GROUP BY window_start, window_end, sym
            2 # SELECT size > :n AS big, COUNT(*) AS c FROM TABLE(HOP(TABLE t, DESCRIPTOR(ts), INTERVAL '10' SECOND, INTERVAL '30' SECOND)) GROUP BY window_start, window_end, size > :n
            2 # SELECT :limit AS k, COUNT(*) AS c FROM t GROUP BY TUMBLE(ts, INTERVAL '1' MINUTE), :limit
            3 # SELECT sym, SUM(size * :n) OVER (PARTITION BY sym ORDER BY ts ROWS 3 PRECEDING) AS a FROM t
            """)
    void aParameterActsAsAColumnThatHasItsValueAtEachRow(int workers, String query) {
        Schema.Builder columns = Schema.builder().keepAll(TRADE);
        pipeline.parameters().all().forEach(parameter -> columns.column(parameter.name(), parameter.type()));
        Schema wide = columns.build();
        Pipeline model = Pipeline.create();
        Source carried = model.source("trades", wide, EventTime.of("ts").outOfOrder(Duration.ZERO));
        List<String> expected = new ArrayList<>();
        Sql.create()
                .table("t", carried, "ts")
                .query("q", query.replaceAll("(?<!:):(\\w+)", "\"$1\""), QuerySettings.defaults())
                .rows()
                .to("out", row -> expected.add(row.toString()));

        Random random = new Random(query.hashCode());
        try (Engine plain = Engine.builder(model).workers(0).start()) {
            run(query, workers, engine -> {
                RowWriter writer = engine.writer(trades);
                RowWriter carrier = plain.writer(carried);
                Map<String, Object> values = Map.of();
                for (int second = 0; second < 300; second++) {
                    if (second == 0 || random.nextInt(15) == 0) {
                        values = draw(random);
                        engine.set(values);
                    }
                    String symbol = SYMBOLS.get(random.nextInt(SYMBOLS.size()));
                    int size = random.nextInt(8);
                    trade(writer, second, symbol, size);
                    writer.append();
                    trade(carrier, second, symbol, size);
                    values.forEach((name, value) -> RowValues.set(carrier, wide.column(name), value));
                    carrier.append();
                }
            });
            plain.finish();
        }
        assertThat(results).isNotEmpty().isEqualTo(expected);
    }

    @Test
    void havingSeesTheValueAtWhichItsWindowCloses() {
        run(
                "SELECT sym, SUM(size) AS v, :n FROM t GROUP BY sym, TUMBLE(ts, INTERVAL '10' SECOND) HAVING SUM(size) >= :N",
                2,
                engine -> {
                    publish(engine, 1, "A", 4);
                    publish(engine, 2, "B", 6);
                    engine.set(n, 5L);
                    publish(engine, 11, "A", 2);
                    engine.set(n, 1L);
                });
        assertThat(results).containsExactly("{sym=B, v=6, n=5}", "{sym=A, v=2, n=1}");
    }

    @Test
    void aPatternTestsEachRowWithTheValueAtWhichItIsReleased() {
        run(
                "SELECT * FROM t MATCH_RECOGNIZE (PARTITION BY sym ORDER BY ts MEASURES B.size AS size, :n AS n PATTERN (A B) DEFINE B AS B.size >= A.size + :n)",
                2,
                engine -> {
                    publish(engine, 1, "A", 1);
                    publish(engine, 2, "A", 3);
                    engine.set(n, 1L);
                    publish(engine, 3, "A", 4);
                });
        assertThat(results).containsExactly("{sym=A, size=4, n=1}");
    }

    @Test
    void aJoinTestsEachPairWithTheValueAtWhichItIsMade() {
        run(
                "SELECT a.size AS x, b.size AS y FROM t a JOIN t b ON a.sym = b.sym AND b.ts BETWEEN a.ts + INTERVAL '1' SECOND AND a.ts + INTERVAL '9' SECOND AND b.size >= a.size + :n AND a.size <> :n",
                2,
                engine -> {
                    publish(engine, 1, "A", 1);
                    publish(engine, 2, "A", 4);
                    engine.set(n, 5L);
                    publish(engine, 3, "A", 6);
                });
        assertThat(results).containsExactly("{x=1, y=4}", "{x=1, y=6}");
    }

    @Test
    void aParameterNarrowsARankThatHasAConstantBound() {
        run(
                "SELECT sym FROM (SELECT sym, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY v DESC) AS place FROM (SELECT window_start, window_end, sym, SUM(size) AS v FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '10' SECOND)) GROUP BY window_start, window_end, sym)) WHERE place <= 10 AND place <= :n",
                2,
                engine -> {
                    publish(engine, 1, "A", 1);
                    publish(engine, 2, "B", 2);
                    publish(engine, 11, "C", 4);
                    publish(engine, 12, "D", 3);
                    engine.set(n, 1L);
                });
        assertThat(results).containsExactly("{sym=B}", "{sym=A}", "{sym=C}");
    }

    @Test
    void aJavaFunctionThatReadsAParameterIsNotRememberedAcrossAChange() {
        Schema arguments = Schema.builder().text("sym", 8).build();
        sql.function("weight", arguments, ColumnType.INT64, (in, value) -> value.set(n.get()));
        run("SELECT weight(sym) AS w FROM t", 1, engine -> {
            publish(engine, 1, "A", 1);
            engine.set(n, 7L);
            publish(engine, 2, "A", 1);
        });
        assertThat(results).containsExactly("{w=3}", "{w=7}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            SELECT * FROM t WHERE size > :wode # no parameter 'wode' here. Did you mean 'wide'?
            SELECT COUNT(*) FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL :n SECOND)) GROUP BY window_start, window_end # size of a window
            SELECT COUNT(*) FROM t GROUP BY TUMBLE(ts, INTERVAL :n SECOND) # cannot be the size of a window
            SELECT COUNT(*) FROM t GROUP BY time_bucket(:n * INTERVAL '1' SECOND, ts) # cannot be the width of a bucket
            SELECT SUM(size) OVER (PARTITION BY sym ORDER BY ts ROWS :n PRECEDING) FROM t # cannot be the bound of a frame
            SELECT LAG(size, :n) OVER (PARTITION BY sym ORDER BY ts) FROM t # second operand of LAG
            SELECT APPROX_QUANTILE(size, :f) FROM t GROUP BY TUMBLE(ts, INTERVAL '1' SECOND) # second operand of APPROX_QUANTILE
            SELECT * FROM t LIMIT :n # fixed when the job starts
            SELECT * FROM t MATCH_RECOGNIZE (ORDER BY ts MEASURES A.size AS s PATTERN (A B) WITHIN INTERVAL :n SECOND DEFINE B AS B.size > 1) # A parameter cannot
            SELECT * FROM t MATCH_RECOGNIZE (ORDER BY ts MEASURES A.size AS s PATTERN (A{:n} B) DEFINE B AS B.size > 1) # fixed when the job starts
            SELECT * FROM :limit # cannot be a table
            SELECT size AS :n FROM t # cannot be a name
            SELECT DATE_FORMAT(ts, :limit) FROM t # no column or parameter
            SELECT * FROM t QUALIFY ROW_NUMBER() OVER (PARTITION BY sym ORDER BY size DESC) <= :n # parameter
            SELECT * FROM t a JOIN t b ON a.sym = b.sym AND b.ts BETWEEN a.ts AND a.ts + INTERVAL :n SECOND # parameter
            """)
    void aParameterIsRefusedWhereAConstantMustStand(String query, String problem) {
        assertThatThrownBy(() -> sql.query("q", query, QuerySettings.defaults()))
                .isInstanceOf(SqlException.class)
                .hasMessageContaining(problem);
    }

    @Test
    void rowsThatCanBeCorrectedTakeAParameterOnlyAfterTheirLastWindow() {
        sql.table("c", trades.keyBy("sym").correct(Corrections.byId("id").within(Duration.ofMinutes(1))), "ts");
        String bars = "SELECT sym, SUM(size) AS v FROM c %s GROUP BY sym, TUMBLE(ts, INTERVAL '10' SECOND) %s";

        assertThat(sql.query("after", bars.formatted("", "HAVING SUM(size) > :n"), QuerySettings.defaults())
                        .rows()
                        .canUpdate())
                .isTrue();
        assertThatThrownBy(() -> sql.query("before", bars.formatted("WHERE size > :n", ""), QuerySettings.defaults()))
                .isInstanceOf(SqlException.class)
                .hasMessageContaining("The parameter 'n' cannot be read here");
    }

    @Test
    void aConditionByItselfHasNoParameters() {
        assertThatThrownBy(() -> Sql.condition("size > :n", TRADE, ZoneOffset.UTC))
                .hasMessageContaining("only in a query");
    }

    @Test
    void aColumnIsUsedAsTheKindOfTheParameterThatItIsComparedWith() {
        ColumnUses uses = Sql.columnUses(
                List.of("SELECT 1 FROM t WHERE code = :c AND qty = :q"),
                Map.of("c", ColumnType.text(4), "q", ColumnType.INT64));

        assertThat(uses.of("code")).contains(ColumnUses.Use.TEXT);
        assertThat(uses.of("qty")).contains(ColumnUses.Use.NUMBER);
    }

    @Test
    void aValueThatFailsARowIsNamedAndAGuardGetsPastIt(@TempDir Path dir) {
        sql.query("q", "SELECT size * :n AS v FROM t", QuerySettings.defaults())
                .rows()
                .to("out", row -> {});
        String advice = "The entry has n=" + Long.MAX_VALUE + ", and no later change applies to it.";
        assertThatThrownBy(() -> {
                    try (Engine engine =
                            Engine.builder(pipeline).workers(0).directory(dir).start()) {
                        engine.set(n, Long.MAX_VALUE);
                        RowWriter out = engine.writer(trades);
                        trade(out, 1, "AB", 2);
                        out.publish();
                    }
                })
                .hasMessageContaining(advice);
        assertThatThrownBy(() -> Engine.builder(pipeline)
                        .workers(2)
                        .directory(dir)
                        .start()
                        .close())
                .hasMessageContaining(advice);

        ParameterQueriesTest guarded = new ParameterQueriesTest();
        guarded.sql
                .query("q", "SELECT CASE WHEN :n < 1000 THEN size * :n END AS v FROM t", QuerySettings.defaults())
                .rows()
                .to("out", row -> guarded.results.add(row.toString()));
        try (Engine engine =
                Engine.builder(guarded.pipeline).workers(0).directory(dir).start()) {
            engine.set(guarded.n, 5L);
            RowWriter out = engine.writer(guarded.trades);
            trade(out, 2, "AB", 2);
            out.publish();
        }
        assertThat(guarded.results).containsExactly("{v=null}", "{v=10}");
    }
}
