package io.millrace.internal.operator.pattern;

import io.millrace.internal.batch.Dividing;
import java.util.stream.Stream;

/** Several functions of one operator, whose divisions by zero have one count. */
final class AllDividing implements Dividing {
    private final Dividing[] functions;

    AllDividing(Stream<?> candidates) {
        functions = candidates
                .filter(function -> function instanceof Dividing each && each.divides())
                .map(Dividing.class::cast)
                .toArray(Dividing[]::new);
    }

    @Override
    public boolean divides() {
        return functions.length > 0;
    }

    @Override
    public long takeZeroDivisions() {
        long rows = 0;
        for (Dividing function : functions) {
            rows += function.takeZeroDivisions();
        }
        return rows;
    }
}
