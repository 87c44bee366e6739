package io.millrace.cli;

import io.millrace.sql.query.QuerySettings;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The types of a job's quotients and products. They shape its state and its results, so a directory keeps those that it began with.
 *
 * @param quotientDecimals null if quotients are doubles
 */
record SqlArithmetic(@Nullable Integer quotientDecimals, boolean fixedScaleProducts) {
    static final SqlArithmetic DEFAULT = new SqlArithmetic(null, false);

    private static final String QUOTIENTS = "--quotient-decimals";
    private static final String PRODUCTS = "products";
    private static final String NOT_GIVEN = "not given";
    private static final String FIXED = "of fixed scale";

    /** A job that was stored without these settings has quotients of 12 decimals, and products of a fixed scale. */
    static SqlArithmetic of(Map<String, String> settings) {
        String decimals = settings.getOrDefault(QUOTIENTS, "12");
        return new SqlArithmetic(
                decimals.equals(NOT_GIVEN) ? null : Integer.valueOf(decimals),
                settings.getOrDefault(PRODUCTS, FIXED).equals(FIXED));
    }

    Map<String, String> settings() {
        return Map.of(
                QUOTIENTS,
                Objects.toString(quotientDecimals, NOT_GIVEN),
                PRODUCTS,
                fixedScaleProducts ? FIXED : "floating");
    }

    QuerySettings querySettings() {
        QuerySettings settings =
                fixedScaleProducts ? QuerySettings.defaults().fixedScaleProducts() : QuerySettings.defaults();
        return quotientDecimals == null ? settings : settings.quotientDecimals(quotientDecimals);
    }
}
