package io.millrace.sql.internal.expression.function;

import io.millrace.sql.internal.expression.eval.Orderings;
import io.millrace.sql.internal.expression.eval.ParameterStep;
import io.millrace.sql.internal.expression.eval.ThreeValuedLogic;
import io.millrace.sql.internal.expression.eval.Value;
import io.millrace.sql.internal.expression.time.DatePart;
import io.millrace.sql.internal.expression.time.TimeFormat;
import io.millrace.sql.internal.type.JavaFunction;
import io.millrace.sql.internal.type.ParameterFunction;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Compiles each operator and function, or refuses it with advice. Calcite has already rewritten NULLIF as CASE. */
final class FunctionCatalog {
    private FunctionCatalog() {}

    static Value compile(BoundCall call) {
        if (call.node().getOperator() instanceof JavaFunction function) {
            return JavaCalls.compile(call, function);
        } else if (call.node().getOperator() instanceof ParameterFunction function) {
            return ParameterStep.of(function.parameter());
        }
        return switch (call.node().getKind()) {
            case AND -> AndOr.compile(call, false);
            case OR -> AndOr.compile(call, true);
            case NOT -> ThreeValuedLogic.not(call.truth(0));
            case IS_NULL -> ThreeValuedLogic.isNull(call.get(0));
            case IS_NOT_NULL -> ThreeValuedLogic.not(ThreeValuedLogic.isNull(call.get(0)));
            case IS_TRUE -> ThreeValuedLogic.is(call.truth(0), true);
            case IS_FALSE -> ThreeValuedLogic.is(call.truth(0), false);
            case IS_NOT_TRUE -> ThreeValuedLogic.not(ThreeValuedLogic.is(call.truth(0), true));
            case IS_NOT_FALSE -> ThreeValuedLogic.not(ThreeValuedLogic.is(call.truth(0), false));
            case EQUALS -> Comparisons.compare(call, Orderings.EQUAL);
            case NOT_EQUALS -> Comparisons.compare(call, Orderings.BELOW | Orderings.ABOVE);
            case LESS_THAN -> Comparisons.compare(call, Orderings.BELOW);
            case LESS_THAN_OR_EQUAL -> Comparisons.compare(call, Orderings.BELOW | Orderings.EQUAL);
            case GREATER_THAN -> Comparisons.compare(call, Orderings.ABOVE);
            case GREATER_THAN_OR_EQUAL -> Comparisons.compare(call, Orderings.ABOVE | Orderings.EQUAL);
            case IS_DISTINCT_FROM -> Comparisons.distinct(call);
            case IS_NOT_DISTINCT_FROM -> ThreeValuedLogic.not(Comparisons.distinct(call));

            case CASE -> Conditionals.when(call);
            case COALESCE -> Conditionals.coalesce(call);

            case GREATEST -> Conditionals.extreme(call, 1);
            case LEAST -> Conditionals.extreme(call, -1);
            case CAST -> Casts.implied(call);
            case PLUS -> sum(call, 1);
            case MINUS -> sum(call, -1);
            case TIMES, CHECKED_TIMES -> TimeArithmetic.scaled(call, Arithmetic.multiply(call));
            case DIVIDE -> TimeArithmetic.scaled(call, Division.quotient(call));
            case MOD -> Division.remainder(call);
            case PLUS_PREFIX -> call.number(0);
            case MINUS_PREFIX -> NumberFunctions.negate(call);
            case FLOOR -> bound(call, RoundingMode.FLOOR);
            case CEIL -> bound(call, RoundingMode.CEILING);
            case EXTRACT -> TimeFields.extract(call);
            case TIMESTAMP_ADD -> TimeArithmetic.add(call);
            case TIMESTAMP_DIFF -> TimeArithmetic.difference(call);
            case LIKE -> Like.compile(call);
            case TRIM -> TextFunctions.trim(call);
            case POSITION -> TextFunctions.position(call);
            default -> named(call);
        };
    }

    private static Value named(BoundCall call) {
        return switch (call.name()) {
            case "$CAST" -> Casts.written(call);
            case "$TRY_CAST" -> TryCast.compile(call);
            case "$COERCE" -> Casts.implied(call);
            case "$WHOLE" -> call.integer(0);
            case "DIV" -> Division.whole(call);
            case "ABS" -> NumberFunctions.abs(call);
            case "SIGN" -> NumberFunctions.sign(call);
            case "ROUND" -> NumberFunctions.round(call, RoundingMode.HALF_UP);
            case "TRUNCATE" -> NumberFunctions.round(call, RoundingMode.DOWN);
            case "POWER" -> NumberFunctions.power(call);
            case "SQRT" -> NumberFunctions.real(call, Math::sqrt);
            case "LN" -> NumberFunctions.real(call, StrictMath::log);
            case "LOG10" -> NumberFunctions.real(call, StrictMath::log10);
            case "LOG2" -> NumberFunctions.real(call, NumberFunctions::log2);
            case "ISNAN" -> NumberFunctions.isNan(call);
            case "EXP" -> NumberFunctions.real(call, StrictMath::exp);
            case "UPPER" -> TextFunctions.recase(call.text(0), Character::toUpperCase);
            case "LOWER" -> TextFunctions.recase(call.text(0), Character::toLowerCase);
            case "CHAR_LENGTH", "CHARACTER_LENGTH", "LENGTH" -> TextFunctions.length(call);
            case "SUBSTRING" -> TextFunctions.substring(call);
            case "REPLACE" -> TextFunctions.replace(call);
            case "||", "CONCAT" -> TextFunctions.concat(call);
            case "CONCAT_WS" -> TextParts.join(call);
            case "LEFT" -> TextParts.end(call, true);
            case "RIGHT" -> TextParts.end(call, false);
            case "LPAD" -> TextParts.pad(call, true);
            case "RPAD" -> TextParts.pad(call, false);
            case "REVERSE" -> TextParts.reverse(call);
            case "SPLIT_INDEX" -> TextParts.splitIndex(call);
            case "SPLIT_PART" -> TextParts.splitPart(call);
            case "STRPOS" -> TextFunctions.position(call.text(1), call.text(0), Literals.number(BigDecimal.ONE));
            case "STARTS_WITH" -> TextFunctions.test(call, (text, part) -> text.hasAt(0, part));
            case "ENDS_WITH" -> TextFunctions.test(call, (text, part) -> text.hasAt(text.length - part.length, part));
            case "CONTAINS" -> TextFunctions.test(call, (text, part) -> text.indexOf(part, 0) >= 0);
            case "REGEXP_LIKE" -> RegexFunctions.like(call, false);
            case "REGEXP_FULL_MATCH" -> RegexFunctions.like(call, true);
            case "REGEXP_EXTRACT" -> RegexFunctions.extract(call);
            case "REGEXP_REPLACE" -> RegexFunctions.replace(call);
            case "DATE_FORMAT" -> TimeFormat.ofLetters(call.constantText(1)).of(call.instant(0), call.clock());
            case "STRFTIME" -> TimeFormat.ofPercents(call.constantText(1)).of(call.instant(0), call.clock());
            case "TIME_BUCKET" -> TimeBuckets.bucket(call);
            case "DATE_DIFF" -> TimeBuckets.crossed(call);
            case "DATE_PART" -> TimeFields.extract(call);
            case "EPOCH" -> EpochTimes.seconds(call);
            case "EPOCH_MS" -> EpochTimes.whole(call, DatePart.MILLISECOND);
            case "EPOCH_US" -> EpochTimes.whole(call, DatePart.MICROSECOND);
            case "EPOCH_NS" -> EpochTimes.whole(call, DatePart.NANOSECOND);
            case "TO_TIMESTAMP" -> EpochTimes.toTimestamp(call);
            case "DATE_TRUNC" -> TimeFields.round(call, 1, 0, false);
            default -> throw call.refuse(call.name() + " is not supported" + advice(call.name()));
        };
    }

    private static Value sum(BoundCall call, int sign) {
        return TimeArithmetic.isTime(call, 0) || TimeArithmetic.isTime(call, 1)
                ? TimeArithmetic.sum(call, sign)
                : Arithmetic.sum(call, sign);
    }

    private static Value bound(BoundCall call, RoundingMode mode) {
        if (call.isInterval(0)) {
            throw call.refuse("An interval cannot be rounded. Count whole units with TIMESTAMPDIFF.");
        }
        return call.size() == 1
                ? NumberFunctions.round(call, mode)
                : TimeFields.round(call, 0, 1, mode == RoundingMode.CEILING);
    }

    private static String advice(String name) {
        return switch (name) {
            case "NOW", "CURRENT_TIMESTAMP", "CURRENT_TIME", "CURRENT_DATE", "LOCALTIME", "LOCALTIMESTAMP" ->
                ": it reads the clock, so a replay would give other results. Use the row's time column, or a literal.";
            case "RAND", "RAND_INTEGER" ->
                ": a replay would give other results. To take a sample, test a column: MOD(id, 100) = 0.";
            case "SIMILAR TO", "NOT SIMILAR TO" -> ". Use LIKE or REGEXP_LIKE.";
            case "OVERLAY", "INITCAP" -> ". Use SUBSTRING, UPPER and ||.";
            case "OCTET_LENGTH" -> ". CHAR_LENGTH counts characters.";
            case "CBRT" -> ". Use POWER(x, 1e0 / 3).";
            case "PI" -> ". Write 3.141592653589793e0.";
            case "LAST_DAY" -> ". Use TIMESTAMPADD(DAY, -1, TIMESTAMPADD(MONTH, 1, FLOOR(t TO MONTH))).";
            case "ROW", "ARRAY", "MAP", "ITEM" -> ": a column holds one value. Use a column for each.";
            default ->
                ". docs/reference/sql-functions.md lists the functions that are; register any other from Java, with Sql.function.";
        };
    }
}
