package io.millrace.sql.generated;

import io.millrace.sql.generated.Term.SqlType;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes expressions and aggregates from templates.
 *
 * <p>In a template, {@code $} and a {@link SqlType}'s letter stand for an expression of that type, {@code $x} for one of a type
 * that is the same throughout, and {@code $n} for an integer or a decimal. {@code [a;b]} stands for one of its options.
 * The templates keep clear of the differences in {@code sql-dialect.md}, and of values that cannot be computed.
 */
final class Terms {
    private static final Pattern OPTIONS = Pattern.compile("\\[([^\\[\\]]*;[^\\[\\]]*)]");
    private static final Pattern OPERAND = Pattern.compile("\\$([a-z])");

    private static final Map<SqlType, String> LITERALS = Map.of(
            SqlType.INTEGER, "[1;0;2;3;5;(-1);10]",
            SqlType.DECIMAL, "[1.5;0.0;2.00;0.25;(-0.5);10.125]",
            SqlType.TEXT, "['A';'B';'';'a';'Ab';' ';',';'é';'1']",
            SqlType.BOOLEAN, "[TRUE;FALSE]",
            SqlType.TIMESTAMP,
                    "TIMESTAMP '[2024-03-01 00:00:00;2024-02-29 23:59:00;2024-03-01 00:01:30.5;2023-12-31 12:00:00]'",
            SqlType.DOUBLE, "[1e0;0e0;0.5e0;2.25e0;(-1e0)]");

    private static final List<String> OF_ANY_TYPE = lines("""
            COALESCE($x, $x)
            NULLIF($x, $x)
            CASE WHEN $b THEN $x [;ELSE $x ;ELSE NULL ;WHEN $b THEN $x ELSE $x ]END
            CASE $i WHEN 1 THEN $x WHEN $i THEN $x END
            IF($b, $x, $x)
            """);

    private static final Map<SqlType, List<String>> FUNCTIONS = Map.of(
            SqlType.INTEGER, lines("""
            ($i [+;-;*] $i)
            ($i [+;-;*] $i)
            (- $i)
            [MOD($i, 3);($i % 2);($i % NULLIF($i, 0))]
            [ABS($i);CAST(SIGN($n) AS BIGINT)]
            [GREATEST;LEAST](COALESCE($i, 0), COALESCE($i, 1))
            [LENGTH;CHAR_LENGTH]($s)
            POSITION($s IN $s)
            EXTRACT([YEAR;QUARTER;MONTH;WEEK;DAY;DOY;ISODOW;HOUR;MINUTE;SECOND;MILLISECOND] FROM $t)
            [YEAR;MONTH;DAYOFYEAR;HOUR;MINUTE;SECOND]($t)
            CAST([FLOOR($d);CEIL($d);ROUND($d);FLOOR($f);$b] AS BIGINT)
            TRY_CAST($s AS BIGINT)
            DATE_DIFF('[second;minute;day;week;month;year]', $t, $t)
            (EPOCH_MS($t) % 100000)
            STRPOS($s, $s)
            """),
            SqlType.DECIMAL, lines("""
            ($d [+;-] $n)
            CAST($i [+;-;*] $d AS DECIMAL(18, 4))
            ($d * [0.5;2;1.5])
            (- $d)
            ($d % [2;0.75])
            [ABS;FLOOR;CEIL;ROUND]($d)
            ROUND($d, [1;0;2;-1])
            CAST($n AS DECIMAL([18, 1;16, 0;18, 4]))
            COALESCE($d, $i)
            TRY_CAST($s AS DECIMAL(9, 2))
            """),
            SqlType.TEXT, lines("""
            ($s || $s)
            CONCAT(COALESCE($s, '-'), COALESCE($s, ''))
            [UPPER;LOWER;TRIM;LTRIM;RTRIM]($s)
            TRIM([BOTH;LEADING;TRAILING] ['A';'a';','] FROM $s)
            SUBSTRING($s [FROM 2;FROM 1 FOR 1;FROM 2 FOR 2;FROM 0 FOR 2;FROM 9;FROM 1 FOR 0])
            REPLACE($s, $s, $s)
            CAST([$i;$i;$b] AS VARCHAR)
            SPLIT_PART(COALESCE($s, ''), [',';'b';' '], [1;2;3;-1])
            COALESCE(REGEXP_EXTRACT($s, ['(\\w)(.)';'(a|A)(b*)';'(\\d+),?(.*)'], [0;1;2]), '')
            REGEXP_REPLACE($s, ['^.';'^A+';'b$'], ['';'x'])
            REGEXP_REPLACE($s, ['b';'(a)(b)';'\\W'], ['';'<\\0>'], ['g';'';'gi'])
            [LEFT;RIGHT]($s, [1;0;3;-1])
            [LPAD;RPAD]($s, [3;1;0], ['*';'ab'])
            REVERSE($s)
            CONCAT_WS($s, $s, $s)
            STRFTIME($t, '[%Y-%m-%d;%H:%M:%S.%g;%a %-d %b;%j %V]')
            """),
            SqlType.BOOLEAN, lines("""
            ($x [=;<>;<;<=;>;>=] $x)
            ($x [=;<>;<;<=;>;>=] $x)
            ($n [=;<>;<;<=;>;>=] $n)
            ($i [=;<;>=] $f)
            ($b [AND;OR] $b)
            ($b [AND;OR] $b)
            (NOT $b)
            ($x IS [;NOT ]NULL)
            ($b IS [;NOT ][TRUE;FALSE])
            ($x IS [;NOT ]DISTINCT FROM $x)
            ($x [;NOT ]BETWEEN $x AND $x)
            ($x [;NOT ]IN ($x, $x[;, NULL;, $x]))
            ($i [;NOT ]IN (1, 2, 5[;, NULL]))
            ($s [;NOT ][LIKE;ILIKE] ['A%';'%b';'_';'%,%';'a_%';'%';''])
            CAST($i AS BOOLEAN)
            [STARTS_WITH;ENDS_WITH;CONTAINS]($s, $s)
            [REGEXP_MATCHES;REGEXP_FULL_MATCH]($s, ['a';'A.*';'^$';'.,.'])
            """),
            SqlType.TIMESTAMP, lines("""
            ($t [+;-] INTERVAL ['1' SECOND;'90' SECOND;'2' MINUTE;'1' DAY;'1' MONTH;'1' YEAR;'5 minutes';'500 milliseconds';'1 hour'])
            DATE_TRUNC('[second;minute;hour;day;week;month;quarter;year]', $t)
            time_bucket(INTERVAL '[1 minute;30 seconds;7 minutes;5 hours;1 day;1 week;1 month]', $t)
            CAST(CAST($t AS DATE) AS TIMESTAMP)
            """),
            SqlType.DOUBLE, lines("""
            ($f [+;-;*] $f)
            ($f [+;*] $i)
            ($f / [2;4;(-2)])
            (- $f)
            [ABS;FLOOR;CEIL;ROUND]($f)
            CAST($i AS DOUBLE)
            """),
            SqlType.ROUNDED, lines("""
            ($d / NULLIF($n, 0))
            ($f / NULLIF($f, 0))
            ($d [+;*] $f)
            CAST($d AS DOUBLE)
            SQRT(ABS($n))
            [LN;LOG10](ABS($f) + 1)
            POWER($n, 2)
            """));

    /** {@code DISTINCT} may be put after the first parenthesis of those with one operand. */
    private static final Map<SqlType, List<String>> AGGREGATES = Map.of(
            SqlType.INTEGER, List.of("COUNT(*)", "SUM($i)", "COUNT([$i;$d;$s;$b;$t;$f])", "[MIN;MAX]($i)"),
            SqlType.DECIMAL, List.of("SUM($d)", "[MIN;MAX]($d)"),
            SqlType.TEXT, List.of("[MIN;MAX]($s)"),
            SqlType.BOOLEAN, List.of("[MIN;MAX;BOOL_AND;BOOL_OR]($b)"),
            SqlType.TIMESTAMP, List.of("[MIN;MAX]($t)"),
            SqlType.DOUBLE, List.of("SUM($f)", "[MIN;MAX]($f)"),
            SqlType.ROUNDED,
                    List.of(
                            "AVG([$n;$f])",
                            "[VAR_SAMP;VAR_POP;STDDEV_SAMP;STDDEV_POP]([$n;$f])",
                            "COVAR_[POP;SAMP]($n, $f)"));

    private final Choices choices;

    Terms(Choices choices) {
        this.choices = choices;
    }

    SqlType type() {
        return choices.of(SqlType.EXACT);
    }

    /** An expression over some columns, with calls nested at most so deep. */
    Term of(SqlType type, List<Term> columns, int depth) {
        return choices.part(type.name(), () -> {
            if (type == SqlType.ROUNDED) {
                return new Term(fill(choices.of(FUNCTIONS.get(type)), type, columns, depth), type);
            }
            if (depth == 0 || choices.below(5) < 2) {
                return leaf(type, columns);
            }
            boolean ofAnyType = choices.oneIn(5);
            String template = choices.of(ofAnyType ? OF_ANY_TYPE : FUNCTIONS.get(type));
            return new Term(fill(template, ofAnyType ? type : type(), columns, depth - 1), type);
        });
    }

    /** An expression that is no constant, as a key must be. */
    Term key(List<Term> columns) {
        Term column = choices.of(columns);
        if (!choices.oneIn(3)) {
            return column;
        }
        Term term = of(column.type(), columns, 1);
        return columns.stream().anyMatch(each -> term.sql().contains(each.sql())) ? term : column;
    }

    /** A condition that a fair share of the rows meet. */
    String condition(List<Term> columns) {
        return choices.part("condition", () -> {
            Term column = choices.of(columns);
            return choices.oneIn(2)
                    ? fill(choices.of(FUNCTIONS.get(SqlType.BOOLEAN)), type(), columns, 1)
                    : column.sql() + fill(" [<>;>=;<=;>;IS DISTINCT FROM] $x", column.type(), columns, 0);
        });
    }

    Term aggregate(SqlType type, List<Term> columns, boolean mayBeDistinct) {
        return choices.part("aggregate", () -> {
            String template = choices.of(AGGREGATES.get(type));
            if (choices.oneIn(4) && mayBeDistinct && !template.contains("*") && !template.contains(",")) {
                template = template.replaceFirst("\\(", "(DISTINCT ");
            }
            String call = fill(template, type, columns, choices.below(2));
            return new Term(choices.oneIn(4) ? call + " FILTER (WHERE " + condition(columns) + ")" : call, type);
        });
    }

    /** Chooses among a template's options, and makes its operands. */
    String fill(String template, SqlType same, List<Term> columns, int depth) {
        return OPERAND.matcher(choose(template))
                .replaceAll(operand -> Matcher.quoteReplacement(
                        of(typeOf(operand, same), columns, depth).sql()));
    }

    String choose(String template) {
        return OPTIONS.matcher(template)
                .replaceAll(options ->
                        Matcher.quoteReplacement(choices.of(options.group(1).split(";", -1))));
    }

    private SqlType typeOf(MatchResult operand, SqlType same) {
        char letter = operand.group(1).charAt(0);
        return switch (letter) {
            case 'x' -> same;
            case 'n' -> choices.of(List.of(SqlType.INTEGER, SqlType.DECIMAL));
            default -> SqlType.of(letter);
        };
    }

    private Term leaf(SqlType type, List<Term> columns) {
        List<Term> fitting =
                columns.stream().filter(column -> column.type() == type).toList();
        return choices.oneIn(5) || fitting.isEmpty() ? new Term(choose(LITERALS.get(type)), type) : choices.of(fitting);
    }

    private static List<String> lines(String text) {
        return text.lines().toList();
    }
}
