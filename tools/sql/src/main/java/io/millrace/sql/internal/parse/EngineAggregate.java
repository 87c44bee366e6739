package io.millrace.sql.internal.parse;

import io.millrace.Aggregate;
import io.millrace.Aggregates;
import io.millrace.row.ColumnType;
import io.millrace.sql.internal.type.SqlTypes;
import io.millrace.sql.internal.type.TypeRules;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlOperandTypeChecker;
import org.apache.calcite.sql.type.SqlReturnTypeInference;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Optionality;

/**
 * An aggregate function with the engine's types. Calcite knows none of these as its own, so it rewrites none: it would
 * make a quotient of sums out of a variance, and an integer out of the average of integers.
 */
public final class EngineAggregate extends SqlAggFunction {

    private static final SqlReturnTypeInference SAME = ReturnTypes.ARG0_FORCE_NULLABLE;
    private static final SqlReturnTypeInference FLOAT = call -> SqlTypes.of(ColumnType.FLOAT64, call.getTypeFactory());

    /** The sum of a product, which the engine forms without a column for it. SQL has no name for this. */
    public static final EngineAggregate SUM_PRODUCT =
            ofPair("SUM_PRODUCT", EngineAggregate::total, Aggregates::sumProduct);

    /** With OVER it is a rolling column, and it is nothing without. */
    public static final EngineAggregate EMA = ofPair("EMA", FLOAT, (value, alpha) -> {
        throw new IllegalArgumentException(
                "EMA needs OVER, as in EMA(price, 0.1) OVER (PARTITION BY symbol ORDER BY ts).");
    });

    /** Without OVER it keeps every row of its group. */
    public static final EngineAggregate TWAP =
            ofNumber("TWAP", SqlKind.OTHER_FUNCTION, EngineAggregate::quotient, Aggregates::timeWeightedAverage);

    static final List<EngineAggregate> ALL = List.of(
            ofNumber("SUM", SqlKind.SUM, EngineAggregate::total, Aggregates::sum),
            ofNumber("AVG", SqlKind.AVG, EngineAggregate::quotient, Aggregates::average),
            ofPair("VWAP", EngineAggregate::quotient, Aggregates::vwap),
            new EngineAggregate("FIRST_VALUE", SqlKind.FIRST_VALUE, SAME, OperandTypes.ANY, of(Aggregates::first)),
            new EngineAggregate("LAST_VALUE", SqlKind.LAST_VALUE, SAME, OperandTypes.ANY, of(Aggregates::last)),
            ofNumber("MEDIAN", SqlKind.OTHER_FUNCTION, SAME, Aggregates::median),
            TWAP,
            spread("VARIANCE", Aggregates::variance),
            spread("VAR_SAMP", Aggregates::variance),
            spread("VAR_POP", Aggregates::populationVariance),
            spread("STDDEV", Aggregates::standardDeviation),
            spread("STDDEV_SAMP", Aggregates::standardDeviation),
            spread("STDDEV_POP", Aggregates::populationStandardDeviation),
            ofPair("COVAR_SAMP", FLOAT, Aggregates::covariance),
            ofPair("COVAR_POP", FLOAT, Aggregates::populationCovariance),
            ofPair("CORR", FLOAT, Aggregates::correlation),
            ofPair("REGR_SLOPE", FLOAT, Aggregates::slope),
            pick("ARG_MIN", Aggregates::argMin),
            pick("ARG_MAX", Aggregates::argMax),
            EMA);

    private final Function<List<String>, Aggregate> binding;

    private EngineAggregate(
            String name,
            SqlKind kind,
            SqlReturnTypeInference type,
            SqlOperandTypeChecker operands,
            Function<List<String>, Aggregate> binding) {
        super(name, null, kind, type, null, operands, SqlFunctionCategory.NUMERIC, false, false, Optionality.FORBIDDEN);
        this.binding = binding;
    }

    /** The fraction is part of the name, since Calcite takes calls of the same name and operands for one. */
    static EngineAggregate quantile(BigDecimal fraction) {
        String name = "QUANTILE_" + fraction.toPlainString();
        return ofNumber(
                name, SqlKind.OTHER_FUNCTION, SAME, column -> Aggregates.quantile(column, fraction.doubleValue()));
    }

    private static EngineAggregate spread(String name, Function<String, Aggregate> aggregate) {
        return ofNumber(name, SqlKind.OTHER_FUNCTION, FLOAT, aggregate);
    }

    private static EngineAggregate pick(String name, BiFunction<String, String, Aggregate> aggregate) {
        return new EngineAggregate(
                name,
                SqlKind.OTHER_FUNCTION,
                SAME,
                OperandTypes.ANY_ANY,
                columns -> aggregate.apply(columns.get(0), columns.get(1)));
    }

    private static EngineAggregate ofNumber(
            String name, SqlKind kind, SqlReturnTypeInference type, Function<String, Aggregate> aggregate) {
        return new EngineAggregate(name, kind, type, OperandTypes.NUMERIC, of(aggregate));
    }

    private static EngineAggregate ofPair(
            String name, SqlReturnTypeInference type, BiFunction<String, String, Aggregate> aggregate) {
        Function<List<String>, Aggregate> binding = columns -> aggregate.apply(columns.get(0), columns.get(1));
        return new EngineAggregate(name, SqlKind.OTHER_FUNCTION, type, OperandTypes.NUMERIC_NUMERIC, binding);
    }

    private static Function<List<String>, Aggregate> of(Function<String, Aggregate> aggregate) {
        return columns -> aggregate.apply(columns.get(0));
    }

    private static RelDataType total(SqlOperatorBinding call) {
        return total(call.getOperandType(0), call.getTypeFactory());
    }

    /** The type of a sum of values of a type. */
    static RelDataType total(RelDataType operand, RelDataTypeFactory types) {
        ColumnType exact = SqlTypeUtil.isDecimal(operand)
                ? ColumnType.decimal(ColumnType.MAX_DIGITS, operand.getScale())
                : ColumnType.INT64;
        return SqlTypes.of(SqlTypeUtil.isApproximateNumeric(operand) ? ColumnType.FLOAT64 : exact, types);
    }

    private static RelDataType quotient(SqlOperatorBinding call) {
        boolean isFloat = call.collectOperandTypes().stream().anyMatch(SqlTypeUtil::isApproximateNumeric);
        return SqlTypes.of(
                isFloat ? ColumnType.FLOAT64 : ColumnType.decimal(ColumnType.MAX_DIGITS, TypeRules.QUOTIENT_SCALE),
                call.getTypeFactory());
    }

    /** The engine's aggregate of these columns. */
    public Aggregate over(List<String> columns) {
        return binding.apply(columns);
    }

    @Override
    public boolean allowsNullTreatment() {
        return kind == SqlKind.FIRST_VALUE || kind == SqlKind.LAST_VALUE;
    }

    /** Unlike Calcite's, it does not look the function up again, since no table lists the quantiles. */
    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        call.getOperandList().forEach(operand -> validator.deriveType(scope, operand));
        return validateOperands(validator, scope, call);
    }
}
