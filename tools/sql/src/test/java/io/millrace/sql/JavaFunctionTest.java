package io.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.row.ColumnType;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.ValueBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JavaFunctionTest {
    private static final Schema ARGUMENTS = Schema.builder()
            .text("symbol", 2)
            .decimal("price", 10, 1)
            .float64("factor")
            .build();
    private static final TextColumn SYMBOL = ARGUMENTS.text("symbol");
    private static final DecimalColumn PRICE = ARGUMENTS.decimal("price");
    private static final Float64Column FACTOR = ARGUMENTS.float64("factor");

    private static void scaled(Row in, ValueBuilder value) {
        if (in.textEquals(SYMBOL, "X")) {
            throw new IllegalStateException("unlisted");
        }
        if (!in.textEquals(SYMBOL, "N")) {
            value.set(in.unscaled(PRICE) * in.get(FACTOR));
        }
    }

    private static Queries over(String... lines) {
        return Queries.over("trades", Trades.SCHEMA, lines)
                .with(sql -> sql.function("scaled", ARGUMENTS, ColumnType.FLOAT64, JavaFunctionTest::scaled)
                        .function(
                                "Tag",
                                Schema.builder().int64("n").build(),
                                ColumnType.text(4),
                                (in, value) ->
                                        value.set("#" + in.get(in.schema().int64("n")))));
    }

    @Test
    void itWorksWhereverAnExpressionDoes() {
        Queries queries = over("1,A,1.5,2", "2,N,1,3", "3,A,,2", "4,B,2,1");
        assertThat(
                        queries.run(
                                "SELECT SCALED(symbol, price, size), scaled('A', 1, 0.5), scaled(NULL, 1, 1), tag(size) || '!' FROM trades"))
                .containsExactly("30.0,5.0,,#2!", ",5.0,,#3!", ",5.0,,#2!", "20.0,5.0,,#1!");
        assertThat(
                        queries.run(
                                "SELECT tag(size), SUM(scaled(symbol, price, 1)) FROM trades WHERE tag(size) <> '#3' GROUP BY tag(size)"))
                .containsExactlyInAnyOrder("#2,15.0", "#1,20.0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            2,X,1,1    | Cannot compute column 'v' for the row at 1970-01-01T00:00:02Z. The function scaled threw java.lang.IllegalStateException: unlisted
            2,LONG,1,1 | was given 4 bytes for 'symbol'
            2,A,1.25,1 | 1.25
            """)
    void aFailureNamesItsRow(String line, String message) {
        assertThatThrownBy(() -> over("1,A,1,1", line).run("SELECT scaled(symbol, price, 1) AS v FROM trades"))
                .hasStackTraceContaining(message);
    }

    @Test
    void aWrongCallIsRefused() {
        assertThat(over().refusal("SELECT scaled(symbol) FROM trades"))
                .hasMessageContaining("Write scaled(symbol text(2), price decimal(10,1), factor float64)");
        assertThat(over().refusal("SELECT scaled(symbol, 1e0, 1) FROM trades"))
                .hasMessageContaining("was given float64 for 'price'");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "upper",
                "split_part",
                "if",
                "vwap",
                "select",
                "a b",
                "",
                "TWICE",
                "approx_quantile",
                "tumble",
                "proctime",
                "tumble_start"
            })
    void aNameThatIsTakenOrCannotBeCalledIsRefused(String name) {
        Sql sql = Sql.create().function("twice", ARGUMENTS, ColumnType.BOOL, (in, value) -> {});
        assertThatThrownBy(() -> sql.function(name, ARGUMENTS, ColumnType.BOOL, (in, value) -> {}))
                .isInstanceOf(IllegalArgumentException.class);
    }
}
