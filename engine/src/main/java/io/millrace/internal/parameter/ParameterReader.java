package io.millrace.internal.parameter;

import java.util.Optional;

/** A filter or mapper that knows whether it reads a parameter, so that a plan can refuse it where none may be read. */
public interface ParameterReader {
    /** The name of one that it reads, if there is any. */
    Optional<String> someParameter();

    /** Refuses a function that is known to read a parameter, for rows that can come again as retractions. */
    static void refuseForRepeatedRows(Object function) {
        if (function instanceof ParameterReader reader) {
            reader.someParameter().ifPresent(name -> {
                throw new IllegalArgumentException(ParameterValues.whyHidden(name));
            });
        }
    }
}
