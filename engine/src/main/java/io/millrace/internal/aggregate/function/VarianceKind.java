package io.millrace.internal.aggregate.function;

/** Which measure of spread is wanted: of a sample or a population, and the variance or its root. */
record VarianceKind(boolean sample, boolean root) {
    /** What the squared deviations of this many values are divided by. */
    long freedom(long count) {
        return sample ? count - 1 : count;
    }

    double of(double variance) {
        return root ? Math.sqrt(variance) : variance;
    }
}
