package io.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import io.millrace.sql.query.QuerySettings;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Products of the widest decimals, on seeded rows of very different magnitudes, against BigDecimal. */
class DecfloatTest {
    private static final Schema SCHEMA = Schema.builder()
            .timestamp("ts")
            .decimal("a", 38, 18)
            .decimal("b", 38, 18)
            .build();
    private static final int ROWS = 300;

    private final Random random = new Random(3);
    private final List<BigDecimal> products = new ArrayList<>();

    /** The factors have up to so many digits, and so many decimals. */
    private Queries rows(int digits, int decimals) {
        String[] lines = new String[ROWS];
        for (int i = 0; i < ROWS; i++) {
            BigDecimal a = number(digits, decimals);
            BigDecimal b = number(digits, decimals);
            products.add(a.multiply(b));
            lines[i] = i + "," + a.toPlainString() + "," + b.toPlainString();
        }
        return Queries.over("t", SCHEMA, lines);
    }

    private BigDecimal number(int digits, int decimals) {
        long bound = BigInteger.TEN.pow(1 + random.nextInt(digits)).longValueExact();
        return BigDecimal.valueOf(random.nextLong(1 - bound, bound), random.nextInt(decimals + 1));
    }

    private static String cells(Object... values) {
        return Stream.of(values)
                .map(value -> value instanceof BigDecimal number
                        ? number.stripTrailingZeros().toPlainString()
                        : value.toString())
                .collect(Collectors.joining(","));
    }

    @Test
    void productsFromTheLeastToTheGreatestAreExact() {
        Queries rows = rows(17, 18);

        assertThat(rows.schema("SELECT a * b AS p FROM t").column("p").type()).isEqualTo(ColumnType.DECFLOAT);
        assertThat(
                        rows.named("u", "SELECT a * b AS p, -a * b AS q FROM t")
                                .run(
                                        "SELECT p, ABS(p), p * 8, p - q, p < q, p > 1000.5, p IN (0, 1), GREATEST(p, 1), COALESCE(NULLIF(p, 0), 1000), ROUND(p, 2), CAST(p AS DOUBLE), CAST(p AS VARCHAR) FROM u"))
                .isEqualTo(products.stream()
                        .map(p -> cells(
                                p,
                                p.abs(),
                                p.multiply(BigDecimal.valueOf(8)),
                                p.add(p),
                                p.signum() < 0,
                                p.compareTo(new BigDecimal("1000.5")) > 0,
                                p.signum() == 0 || p.compareTo(BigDecimal.ONE) == 0,
                                p.max(BigDecimal.ONE),
                                p.signum() == 0 ? 1000 : p,
                                p.setScale(2, RoundingMode.HALF_UP),
                                p.doubleValue(),
                                p))
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "t",
                "TABLE(HOP(TABLE t, DESCRIPTOR(ts), INTERVAL '10' SECOND, INTERVAL '300' SECOND)) GROUP BY window_end HAVING COUNT(*) = 300"
            })
    void aggregatesOfProductsAreExact(String from) {
        Queries rows = rows(8, 8);
        List<BigDecimal> sorted = products.stream().sorted().toList();
        BigDecimal sum = products.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
        BigDecimal squares = products.stream().map(p -> p.multiply(p)).reduce(BigDecimal.ZERO, BigDecimal::add);
        BigDecimal count = BigDecimal.valueOf(ROWS);
        MathContext ample = new MathContext(80);

        assertThat(rows.run(
                        "SELECT SUM(a * b), SUM(a * b + 0), MIN(a * b), MAX(a * b), MEDIAN(a * b), COUNT(DISTINCT a * b), AVG(a * b), VAR_POP(a * b), VWAP(a * b, a * b) FROM "
                                + from))
                .containsExactly(cells(
                        sum,
                        sum,
                        sorted.get(0),
                        sorted.get(ROWS - 1),
                        sorted.get(ROWS / 2 - 1),
                        new TreeSet<>(products).size(),
                        sum.divide(count, ample).doubleValue(),
                        squares.multiply(count)
                                .subtract(sum.multiply(sum))
                                .divide(count.multiply(count), ample)
                                .doubleValue(),
                        squares.divide(sum, 12, RoundingMode.HALF_EVEN)));
    }

    @Test
    void productsAreRankedJoinedAndUnitedByTheirValues() {
        Queries rows = Queries.over("t", SCHEMA, "1,0.5,4", "2,2,1", "3,-0.001,0.001", "4,50000000000,50000000000")
                .named("u", "SELECT ts, a * b AS p FROM t");

        assertThat(rows.run("SELECT p, COUNT(*) FROM u GROUP BY p QUALIFY ROW_NUMBER() OVER (ORDER BY p) <= 3"))
                .containsExactly("-0.000001,1", "2,2", "2500000000000000000000,1");
        assertThat(rows.run("SELECT t.ts, u.ts FROM t ASOF JOIN u MATCH_CONDITION t.ts >= u.ts ON t.a = u.p"))
                .containsExactly("2,2");
        assertThat(rows.run("SELECT p FROM u WHERE p < 0 UNION ALL SELECT a FROM t WHERE a < 0"))
                .containsExactly("-0.000001", "-0.001");
    }

    @Test
    void aSumOfProductsKeepsItsFixedScaleWhereTheyDo() {
        String sum = "SELECT SUM(a * b) AS n FROM t";
        Queries rows = Queries.over("t", SCHEMA, "1,0.5,4");

        assertThat(rows.schema(sum).column("n").type()).isEqualTo(ColumnType.DECFLOAT);
        assertThat(rows.settings(QuerySettings.defaults().fixedScaleProducts())
                        .schema(sum)
                        .column("n")
                        .type())
                .isEqualTo(ColumnType.decimal(38, 36));
    }

    @Test
    void aResultOfOver36DigitsIsRoundedHalfEven() {
        MathContext digits = new MathContext(36, RoundingMode.HALF_EVEN);
        List<String> lines = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        BigDecimal total = BigDecimal.ZERO;
        for (int i = 0; i < ROWS; i++) {
            BigDecimal a = BigDecimal.valueOf(random.nextLong(), 9 + random.nextInt(9));
            BigDecimal b = BigDecimal.valueOf(random.nextLong(), 9 + random.nextInt(9));
            BigDecimal product = a.multiply(b, digits);
            lines.add(i + "," + a.toPlainString() + "," + b.toPlainString());
            expected.add(cells(product, product.multiply(a, digits), product.subtract(b, digits)));
            total = total.add(product);
        }
        Queries rows = Queries.over("t", SCHEMA, lines.toArray(String[]::new));
        assertThat(rows.run("SELECT a * b, a * b * a, a * b - b FROM t")).isEqualTo(expected);
        assertThat(rows.run("SELECT SUM(a * b + 0) FROM t")).containsExactly(cells(total.round(digits)));
    }

    @Test
    void aProductTooSmallToKeepItsDigitsIsAnErrorAndIsNotZero() {
        Queries rows = Queries.over("t", SCHEMA, "1,0.000000000000000003,0.001234567890123457");
        assertThatThrownBy(() -> rows.run("SELECT a * a * a FROM t")).hasMessageContaining("float64");
        assertThat(rows.run("SELECT b * b * b FROM t"))
                .containsExactly(
                        cells(new BigDecimal("0.001234567890123457").pow(3).setScale(38, RoundingMode.HALF_EVEN)));
    }

    @Test
    void aProductOfAFixedScaleIsNeverRounded() {
        Queries rows = Queries.over("t", SCHEMA, "1,1.000000000000000001,1.000000000000000001");
        assertThat(rows.run("SELECT ROUND(a * b, 18) FROM t")).containsExactly("1.000000000000000002");
        assertThat(rows.settings(QuerySettings.defaults().fixedScaleProducts()).run("SELECT a * b FROM t"))
                .containsExactly("1.000000000000000002000000000000000001");
    }
}
