package io.millrace.sql.internal.parse;

import io.millrace.sql.internal.type.ScalarFunctions;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlOperator;
import org.jspecify.annotations.Nullable;

/** Says what to use in place of a function that Millrace lacks. */
final class UnknownFunction {
    private static final int SHORT_NAME = 4;

    private UnknownFunction() {}

    private static List<String> known() {
        Stream<String> operators = Stream.of(
                        EngineAggregate.ALL,
                        ScalarFunctions.named(),
                        ScalarFunctions.table().getOperatorList())
                .flatMap(List::stream)
                .map(SqlOperator::getName);
        return Stream.of(
                        operators,
                        Synonyms.all(),
                        OwnFunctions.QUANTILES.stream().sorted())
                .flatMap(Function.identity())
                .toList();
    }

    /** Whether Calcite has a function or an operator of this name, be it one that can be evaluated or not. */
    static boolean isKnown(String name) {
        return known().stream().anyMatch(name::equalsIgnoreCase);
    }

    /** What takes the place of a function that other dialects have. */
    private static @Nullable String insteadOf(String name) {
        return switch (name) {
            case "DATE_BIN" -> "TIME_BUCKET";
            case "IIF", "IFF" -> "IF";
            case "ISNULL" -> "COALESCE";
            case "STRPTIME" -> "CAST(text AS TIMESTAMP)";
            case "FROM_UNIXTIME", "TO_TIMESTAMP_LTZ" -> "TO_TIMESTAMP(seconds)";
            case "UNIX_TIMESTAMP" -> "EXTRACT(EPOCH FROM t)";
            case "TO_CHAR", "FORMAT_TIMESTAMP" -> "DATE_FORMAT or STRFTIME";
            case "EWMA", "EWM" -> "EMA(x, alpha) OVER (ORDER BY ts)";
            case "SMA", "MAVG" -> "AVG(x) OVER (ORDER BY ts ROWS 19 PRECEDING)";

            case "COV", "COVAR" -> "COVAR_SAMP";
            case "AVERAGE" -> "AVG";
            case "TWA", "TIME_WEIGHT", "TIME_WEIGHTED_AVG" -> "TWAP";
            case "WAVG" -> "VWAP(value, weight)";
            case "STD", "STDEV" -> "STDDEV";
            case "VAR" -> "VARIANCE";

            case "LOG" -> "LN, LOG10 or LOG2, since dialects differ on its base";

            default -> null;
        };
    }

    static String explain(String name) {
        String problem = "There is no function '" + name + "' here. ";
        String upper = name.toUpperCase(Locale.ROOT);
        String instead = insteadOf(upper);
        if (instead != null) {
            return problem + "Use " + instead + ".";
        }
        Stream<String> alike =
                known().stream().filter(other -> other.matches("\\w+") && other.charAt(0) == upper.charAt(0));
        // Two edits turn almost any short name into another, so a short name may differ by only one.
        return problem
                + Suggestion.nearest(upper, alike, upper.length() <= SHORT_NAME ? 1 : 2)
                        .orElse(
                                "docs/reference/sql.md lists the aggregates, and docs/reference/sql-functions.md the other functions.");
    }
}
