package io.millrace;

import io.millrace.internal.parameter.DeclaredParameters;
import io.millrace.row.ColumnType;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;

/**
 * Declares the {@linkplain Parameter parameters} of a pipeline. Only the thread that builds the pipeline may use it.
 *
 * <p>A name has letters, digits and underscores, and is matched in any letter case. The journal knows a parameter by it, so it must stay the same from
 * run to run. A method throws {@link IllegalArgumentException} if a name is taken or wrong, or a value does not fit its type.
 *
 * <p>A default is journaled when an engine first starts with it. If a later start has another, recovery still uses the journal's values. After that, a
 * parameter that is at its old default takes the new one, and one that has been set to another value keeps that.
 */
public final class Parameters {
    private final DeclaredParameters declared;

    Parameters(DeclaredParameters declared) {
        this.declared = declared;
    }

    /** Declares an integer. */
    public Parameter.OfInt64 int64(String name, long defaultValue) {
        return (Parameter.OfInt64) declare(name, ColumnType.INT64, defaultValue);
    }

    /** Declares a double. */
    public Parameter.OfFloat64 float64(String name, double defaultValue) {
        return (Parameter.OfFloat64) declare(name, ColumnType.FLOAT64, defaultValue);
    }

    /** Declares a switch. */
    public Parameter.OfBool bool(String name, boolean defaultValue) {
        return (Parameter.OfBool) declare(name, ColumnType.BOOL, defaultValue);
    }

    /** Declares a time. */
    public Parameter.OfTimestamp timestamp(String name, Instant defaultValue) {
        return (Parameter.OfTimestamp) declare(name, ColumnType.TIMESTAMP, defaultValue);
    }

    /** Declares an exact number of {@code precision} digits, {@code scale} of them after the point. No value is rounded to fit. */
    public Parameter.OfDecimal decimal(String name, int precision, int scale, BigDecimal defaultValue) {
        return (Parameter.OfDecimal) declare(name, ColumnType.decimal(precision, scale), defaultValue);
    }

    /** Declares text of up to so many bytes of UTF-8. */
    public Parameter.OfText text(String name, int bytes, String defaultValue) {
        return (Parameter.OfText) declare(name, ColumnType.text(bytes), defaultValue);
    }

    /**
     * Declares one of any type but {@link ColumnType#DECFLOAT}.
     *
     * @param defaultValue a value of the type, or its text, such as {@code 3512.5} or {@code 2026-01-05T09:30:00Z}
     */
    public Parameter<?> declare(String name, ColumnType type, Object defaultValue) {
        return Parameter.of(declared.add(name, type, defaultValue));
    }

    /** Those declared so far, in order. */
    public List<Parameter<?>> all() {
        return declared.all().stream().<Parameter<?>>map(Parameter::of).toList();
    }

    /**
     * Holds a parameter at one value throughout a replay, whatever the journal says, to see what that value would have given. Such a replay uses
     * no checkpoint, and an engine that takes input refuses the pipeline.
     *
     * @param value a value of the parameter's type, or its text
     */
    public Parameters pin(String name, Object value) {
        declared.pin(declared.named(name), value);
        return this;
    }
}
