package io.millrace.internal.aggregate.function;

import java.util.Locale;

/** The aggregate functions that the engine has. Their names are saved with state, and so do not change. */
public enum BuiltIn {
    COUNT,
    SUM,
    SUM_PRODUCT,
    MIN,
    MAX,
    FIRST,
    LAST,
    AVERAGE,
    VWAP,
    VARIANCE,
    STANDARD_DEVIATION,
    POPULATION_VARIANCE,
    POPULATION_STANDARD_DEVIATION,
    COVARIANCE,
    POPULATION_COVARIANCE,
    CORRELATION,
    SLOPE,
    ARG_MIN,
    ARG_MAX,
    TIME_WEIGHTED_AVERAGE;

    /** Whether its exact result is rounded to a number of decimals. */
    public boolean isQuotient() {
        return this == AVERAGE || this == VWAP || this == TIME_WEIGHTED_AVERAGE;
    }

    /** Whether a filled window has the previous last value of its column for it. */
    public boolean isCarried() {
        return this == FIRST || this == LAST || this == MIN || this == MAX;
    }

    /** For a variance or standard deviation: what the squared deviations of this many values are divided by. */
    long freedom(long count) {
        return this == VARIANCE || this == STANDARD_DEVIATION ? count - 1 : count;
    }

    /** For a variance or standard deviation: its result, given the variance. */
    double fromVariance(double variance) {
        return this == VARIANCE || this == POPULATION_VARIANCE ? variance : Math.sqrt(variance);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
