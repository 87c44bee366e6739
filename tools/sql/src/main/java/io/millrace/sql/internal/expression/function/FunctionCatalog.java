package io.millrace.sql.internal.expression.function;

import io.millrace.sql.internal.expression.eval.Orderings;
import io.millrace.sql.internal.expression.eval.ThreeValuedLogic;
import io.millrace.sql.internal.expression.eval.Value;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.function.Function;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;

/** Finds the compiler of each operator and function, or refuses it with advice. Calcite has already rewritten NULLIF as CASE. */
final class FunctionCatalog {
    private FunctionCatalog() {}

    static Function<BoundCall, Value> find(RexCall call) {
        if (call instanceof RexSubQuery) {
            throw new UnsupportedExpressionException(
                    call, "A subquery cannot stand in an expression. Put it in FROM, and join it.");
        }
        if (call instanceof RexOver) {
            throw new UnsupportedExpressionException(
                    call, "OVER cannot stand here. Select it in a subquery, and use that column.");
        }
        return switch (call.getKind()) {
            case AND -> operands -> AndOr.compile(operands, false);
            case OR -> operands -> AndOr.compile(operands, true);
            case NOT -> operands -> ThreeValuedLogic.not(operands.truth(0));
            case IS_NULL -> operands -> ThreeValuedLogic.isNull(operands.get(0));
            case IS_NOT_NULL -> operands -> ThreeValuedLogic.not(ThreeValuedLogic.isNull(operands.get(0)));
            case IS_TRUE -> operands -> ThreeValuedLogic.is(operands.truth(0), true);
            case IS_FALSE -> operands -> ThreeValuedLogic.is(operands.truth(0), false);
            case IS_NOT_TRUE -> operands -> ThreeValuedLogic.not(ThreeValuedLogic.is(operands.truth(0), true));
            case IS_NOT_FALSE -> operands -> ThreeValuedLogic.not(ThreeValuedLogic.is(operands.truth(0), false));
            case EQUALS -> operands -> Comparisons.compare(operands, Orderings.EQUAL);
            case NOT_EQUALS -> operands -> Comparisons.compare(operands, Orderings.BELOW | Orderings.ABOVE);
            case LESS_THAN -> operands -> Comparisons.compare(operands, Orderings.BELOW);
            case LESS_THAN_OR_EQUAL -> operands -> Comparisons.compare(operands, Orderings.BELOW | Orderings.EQUAL);
            case GREATER_THAN -> operands -> Comparisons.compare(operands, Orderings.ABOVE);
            case GREATER_THAN_OR_EQUAL -> operands -> Comparisons.compare(operands, Orderings.ABOVE | Orderings.EQUAL);
            case IS_DISTINCT_FROM -> Comparisons::distinct;
            case IS_NOT_DISTINCT_FROM -> operands -> ThreeValuedLogic.not(Comparisons.distinct(operands));

            case CASE -> Conditionals::when;
            case COALESCE -> Conditionals::coalesce;

            case GREATEST -> operands -> Conditionals.extreme(operands, 1);
            case LEAST -> operands -> Conditionals.extreme(operands, -1);
            case CAST -> Casts::implied;
            case PLUS -> operands -> sum(operands, 1);
            case MINUS -> operands -> sum(operands, -1);
            case TIMES, CHECKED_TIMES -> operands -> TimeArithmetic.scaled(operands, Arithmetic.multiply(operands));
            case DIVIDE -> operands -> TimeArithmetic.scaled(operands, Division.quotient(operands));
            case MOD -> Division::remainder;
            case PLUS_PREFIX -> operands -> operands.number(0);
            case MINUS_PREFIX -> NumberFunctions::negate;
            case FLOOR -> operands -> bound(operands, RoundingMode.FLOOR);
            case CEIL -> operands -> bound(operands, RoundingMode.CEILING);
            case EXTRACT -> TimeFields::extract;
            case TIMESTAMP_ADD -> TimeArithmetic::add;
            case TIMESTAMP_DIFF -> TimeArithmetic::difference;
            case LIKE -> Like::compile;
            case TRIM -> TextFunctions::trim;
            case POSITION -> TextFunctions::position;
            default -> named(call);
        };
    }

    private static Function<BoundCall, Value> named(RexCall call) {
        String name = call.getOperator().getName().toUpperCase(Locale.ROOT);
        return switch (name) {
            case "$CAST" -> Casts::written;
            case "$COERCE" -> Casts::implied;
            case "$WHOLE" -> operands -> operands.integer(0);
            case "DIV" -> Division::whole;
            case "ABS" -> NumberFunctions::abs;
            case "SIGN" -> NumberFunctions::sign;
            case "ROUND" -> operands -> NumberFunctions.round(operands, RoundingMode.HALF_UP);
            case "TRUNCATE" -> operands -> NumberFunctions.round(operands, RoundingMode.DOWN);
            case "POWER" -> NumberFunctions::power;
            case "SQRT" -> operands -> NumberFunctions.real(operands, Math::sqrt);
            case "LN" -> operands -> NumberFunctions.real(operands, StrictMath::log);
            case "LOG10" -> operands -> NumberFunctions.real(operands, StrictMath::log10);
            case "EXP" -> operands -> NumberFunctions.real(operands, StrictMath::exp);
            case "UPPER" -> operands -> TextFunctions.recase(operands.text(0), Character::toUpperCase);
            case "LOWER" -> operands -> TextFunctions.recase(operands.text(0), Character::toLowerCase);
            case "CHAR_LENGTH", "CHARACTER_LENGTH", "LENGTH" -> TextFunctions::length;
            case "SUBSTRING" -> TextFunctions::substring;
            case "REPLACE" -> TextFunctions::replace;
            case "||", "CONCAT" -> TextFunctions::concat;
            case "DATE_TRUNC" -> operands -> TimeFields.round(operands, 1, 0, false);
            default -> throw new UnsupportedExpressionException(call, name + " is not supported" + advice(name));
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
            case "SIMILAR TO", "NOT SIMILAR TO" -> ". Use LIKE.";
            case "OVERLAY", "INITCAP" -> ". Use SUBSTRING, UPPER and ||.";
            case "OCTET_LENGTH" -> ". CHAR_LENGTH counts characters.";
            case "CBRT" -> ". Use POWER(x, 1e0 / 3).";
            case "PI" -> ". Write 3.141592653589793e0.";
            case "LAST_DAY" -> ". Use TIMESTAMPADD(DAY, -1, TIMESTAMPADD(MONTH, 1, FLOOR(t TO MONTH))).";
            case "ROW", "ARRAY", "MAP", "ITEM" -> ": a column holds one value. Use a column for each.";
            default ->
                ". docs/reference/sql-functions.md lists the functions that are; for any other, use Flow.map in the Java API.";
        };
    }
}
