package io.millrace.sql.internal.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import com.sun.management.ThreadMXBean;
import io.millrace.Engine;
import io.millrace.EventTime;
import io.millrace.Pipeline;
import io.millrace.RowWriter;
import io.millrace.Source;
import io.millrace.extension.RowFilter;
import io.millrace.extension.RowMapper;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.Vector;
import io.millrace.row.ColumnType;
import io.millrace.row.Float64Column;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.sql.internal.parse.Analysis;
import io.millrace.sql.internal.parse.FunctionNames;
import io.millrace.sql.internal.parse.SqlText;
import io.millrace.sql.internal.type.SqlTypes;
import io.millrace.sql.query.QuerySettings;
import java.lang.management.ManagementFactory;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptPredicateList;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSimplify;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compiled expressions, called directly on rows and batches. */
class EvaluationTest {
    private static final RexBuilder BUILDER = new RexBuilder(SqlTypes.factory());
    private static final int CALLS = 5_000;
    private static final Schema SCHEMA = Schema.builder()
            .timestamp("t")
            .text("s", 16)
            .decimal("p", 18, 8)
            .int64("n")
            .float64("x")
            .build();

    private static final String EVERY_KIND = """
                p * p * p, p * n, p + p, s IN ('a', 'Año'), s = 'a' OR NOT (n > 3 AND x < 3), COALESCE(s, 'none'), 7,
                   p / n, p / 8, p DIV n, p / (n - 7), p * p * p + 1 > p, MOD(p, 0.7), ROUND(p, 1), p + n > x, CASE WHEN n IN (1, 7) THEN p ELSE n END,
                  POWER(x, 1.5) + LN(x) + LOG10(x) + EXP(x) + SQRT(x) + ROUND(x, 1), CAST(CAST(p AS VARCHAR) AS DOUBLE),
                  CAST(x AS BIGINT), UPPER(s) || REPLACE(TRIM(s), 'ñ', 'n'), SUBSTRING(s FROM 2), s LIKE '%ñ_', HOUR(t),
                  WEEK(t), FLOOR(t TO MONTH), t + INTERVAL '1' MONTH, TIMESTAMPDIFF(DAY, t, t), CAST(t AS TIME),
                  CAST(CAST(t AS VARCHAR) AS TIMESTAMP), DATE_FORMAT(t, 'yyyy-MMM-dd HH:mm:ss.SSS XXX'), time_bucket(INTERVAL '5' MINUTE, t),
                  REGEXP_EXTRACT(s, '(A|ñ)+(.)', 2), REGEXP_REPLACE(s, '[ñb]', '\\0\\0'), REGEXP_LIKE(s, 'o$'), SPLIT_INDEX(s, 'ñ', 1),
                  SPLIT_PART(s, 'ñ', -1), LPAD(REVERSE(s), 5, '.'), CONCAT_WS('-', s, s), TRY_CAST(s AS BIGINT), EPOCH(t)""";

    @Test
    void noKindOfExpressionAllocatesForABatch() {
        Schema arguments = Schema.builder().text("s", 8).float64("x").build();
        TextColumn text = arguments.text("s");
        Float64Column number = arguments.float64("x");
        FunctionNames functions = new FunctionNames();
        functions.register(
                "mine",
                arguments,
                ColumnType.text(4),
                (in, value) -> value.set(in.textEquals(text, "b") && in.get(number) > 0 ? "yes" : "no"));
        Projection projection =
                new Projection(SCHEMA, ZoneId.of("Europe/London"), EVERY_KIND + ", mine(s, p)", functions);
        List<String> lines = Projection.withNulls(List.of("1,Año,1234.5,7,2.5", "2,b,0.1,2,3.5"));
        Batch in = new Batches(SCHEMA, 1).of(lines);
        Batch out = Batch.view(projection.result());
        projection.mapper().mapAll(in, out);

        long before = allocatedBytes();
        for (int i = 0; i < CALLS; i++) {
            projection.mapper().mapAll(in, out);
        }

        assertThat(allocatedBytes() - before).isLessThan(CALLS);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            s IN                | 'S%d'
            UPPER(s) NOT IN     | 'S%d'
            n + 1 IN            | %d
            p IN                | %d.5
            p * n NOT IN        | %d.5
            x IN                | %d
            """)
    void aLongListIsOneSearchThatNeedsNoVectorForEachEntry(String test, String entry) {
        String entries = IntStream.range(0, 2_000)
                .mapToObj(i -> entry.formatted(2 * i))
                .collect(Collectors.joining(",", "(", ")"));
        Projection projection = new Projection(SCHEMA, ZoneOffset.UTC, test + entries);
        List<String> lines = IntStream.range(0, Batch.MAX_ROWS)
                .mapToObj(i -> "1,S%d,%d.5,%d,%d".formatted(i, i, test.startsWith("n") ? i - 1 : 1, i))
                .toList();
        Batch in = new Batches(SCHEMA, 1).of(lines);
        Batch out = Batch.view(projection.result());

        long before = allocatedBytes();
        projection.mapper().mapAll(in, out);

        assertThat(allocatedBytes() - before).isLessThan(1 << 20);
        assertThat(projection.run(lines))
                .isEqualTo(IntStream.range(0, lines.size())
                        .mapToObj(i -> String.valueOf((i % 2 == 0) != test.contains("NOT")))
                        .toList());
    }

    @Test
    void aBareColumnSharesItsVectorWithoutDecodingIt() {
        Projection projection = new Projection(SCHEMA, ZoneOffset.UTC, "n + 1, s");
        Batch in = new Batches(SCHEMA, 1).of(List.of("1,a,1,1,1"));
        Vector text = in.column(1);
        text.loadWith(() -> fail("The column was decoded."));
        text.defer(true, text.dictionary());
        Batch out = Batch.view(projection.result());

        projection.mapper().mapAll(in, out);

        assertThat(out.loadedColumn(1)).isSameAs(text);
    }

    private static long allocatedBytes() {
        return ((ThreadMXBean) ManagementFactory.getThreadMXBean()).getCurrentThreadAllocatedBytes();
    }

    @Test
    void noKindOfExpressionAllocatesForARow() {
        Analysis analysis = analysis("SELECT " + EVERY_KIND + " FROM ticks");
        List<RexNode> nodes = ((Project) analysis.query().rel).getProjects();
        Expressions expressions = expressions();
        Schema.Builder columns = Schema.builder();
        IntStream.range(0, nodes.size()).forEach(i -> columns.column("c" + i, expressions.typeOf(nodes.get(i))));
        Schema result = columns.build();
        RowMapper mapper = expressions.mapper(nodes, result).forWorker();
        List<Long> allocated = new ArrayList<>();

        run(2, result, (in, out) -> {
            long before = allocatedBytes();
            for (int i = 0; i < CALLS; i++) {
                mapper.map(in, out);
            }
            allocated.add(allocatedBytes() - before);
        });

        // The first row loads classes. One object for each call would be 16 times this bound.
        assertThat(allocated.get(1)).isLessThan(CALLS);
    }

    @Test
    void aSearchOfRangesKeepsTheRowsOfTheConditionThatItCameFrom() {
        Analysis analysis = analysis("n IN (0, 8) OR (n > 2 AND n <= 5) OR n >= 10");
        RexNode search = new RexSimplify(BUILDER, RelOptPredicateList.EMPTY, RexUtil.EXECUTOR)
                .simplify(analysis.condition("ticks"));
        RowFilter filter = expressions().filter(search);
        List<Long> kept = new ArrayList<>();

        run(12, SCHEMA, (in, out) -> {
            if (filter.test(in)) {
                kept.add(in.time());
            }
        });

        assertThat(search.getKind()).isEqualTo(SqlKind.SEARCH);
        assertThat(kept).containsExactly(3L, 4L, 5L, 8L, 10L, 11L, 12L);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "n IN (0, 8) OR (n > 2 AND n <= 5) OR n >= 10",
                "n <> 3 AND n <> 5",
                "n IN (3, 5) OR n IS NULL",
                "(n > 3 AND n < 9) IS TRUE",
                "s IN ('a', 'c') OR s > 'x'"
            })
    void aSearchOfRangesSelectsAsItsConditionDoesFromBatchesWithNulls(String condition) {
        Analysis analysis = analysis(condition);
        RexNode plain = analysis.condition("ticks");
        RexNode search = new RexSimplify(BUILDER, RelOptPredicateList.EMPTY, RexUtil.EXECUTOR).simplify(plain);
        List<String> lines = Projection.withNulls(IntStream.range(0, 26)
                .mapToObj(i -> "1," + (char) ('a' + i) + ",1," + i + ",1")
                .toList());
        Batch in = new Batches(SCHEMA, 1).of(lines);

        assertThat(search.toString()).contains("SEARCH");
        for (SqlOperator test : List.of(SqlStdOperatorTable.IS_TRUE, SqlStdOperatorTable.IS_FALSE)) {
            assertThat(Batches.select(expressions().filter(BUILDER.makeCall(test, search)), in))
                    .isEqualTo(Batches.select(expressions().filter(BUILDER.makeCall(test, plain)), in));
        }
    }

    private static Analysis analysis(String sql) {
        return new Analysis(new SqlText(sql), Map.of("ticks", SCHEMA), Map.of());
    }

    private static Expressions expressions() {
        return new Expressions(
                SCHEMA.columns(), ZoneId.of("Europe/London"), QuerySettings.defaults(), node -> "a value");
    }

    /** Maps rows whose time and n count from 1. */
    private static void run(int rows, Schema result, RowMapper mapper) {
        Pipeline pipeline = Pipeline.create();
        Source source = pipeline.source("ticks", SCHEMA, EventTime.of("t"));
        source.map(result, mapper).to("out", row -> {});
        try (Engine engine = Engine.builder(pipeline).workers(0).start()) {
            RowWriter writer = engine.boundedLane(source, "file").writer();
            for (long n = 1; n <= rows; n++) {
                writer.set(SCHEMA.timestamp("t"), n)
                        .set(SCHEMA.text("s"), "Año")
                        .set(SCHEMA.decimal("p"), 1234_56785000L)
                        .set(SCHEMA.int64("n"), n)
                        .set(SCHEMA.float64("x"), 2.5)
                        .publish();
            }
            engine.finish();
        }
    }
}
