package io.millrace;

import io.millrace.internal.parameter.DeclaredParameter;
import io.millrace.internal.parameter.ParameterValues;
import io.millrace.internal.parameter.TypedValue;
import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;
import java.math.BigDecimal;
import java.time.Instant;

/**
 * A handle to a value that can change while a job runs, such as a threshold. {@link Pipeline#parameters} declares one, and {@link Engine#set} changes it.
 *
 * <pre>{@code
 * Parameter.OfInt64 minSize = pipeline.parameters().int64("min_size", 100);
 * trades.filter(row -> row.get(SIZE) >= minSize.get()).to("large", sink);
 * ...
 * engine.set(minSize, 500L);
 * }</pre>
 *
 * <p>Within the pipeline's functions, and in a sink that is given a result, {@code get} gives the value at the journal entry that is being run. So
 * it is the same on every worker, in recovery and in replay, and a function that reads it is still pure. It takes no lock and allocates nothing. Read
 * it at each call, and keep no copy. Anywhere else {@code get} throws {@link IllegalStateException}: ask {@link Engine#get} there.
 *
 * <p>It also throws in a step that is given a row again when that is corrected or retracted, such as a filter between corrections and a window.
 *
 * @param <T> the class of its values
 */
public abstract sealed class Parameter<T> {
    final DeclaredParameter declared;
    private final Class<T> valueClass;

    private Parameter(DeclaredParameter declared, Class<T> valueClass) {
        this.declared = declared;
        this.valueClass = valueClass;
    }

    static Parameter<?> of(DeclaredParameter declared) {
        return switch (declared.type().family()) {
            case INT64 -> new OfInt64(declared);
            case FLOAT64 -> new OfFloat64(declared);
            case BOOL -> new OfBool(declared);
            case TIMESTAMP -> new OfTimestamp(declared);
            case DECIMAL -> new OfDecimal(declared);
            case TEXT -> new OfText(declared);
        };
    }

    /** What the journal and SQL know it by. */
    public final String name() {
        return declared.name();
    }

    /** The type of its values. None is null. */
    public final ColumnType type() {
        return declared.type();
    }

    /** The value that it has until it is set. */
    public final T defaultValue() {
        return objectOf(declared.defaultValue());
    }

    final T objectOf(TypedValue value) {
        return valueClass.cast(value.object());
    }

    final TypedValue current() {
        return ParameterValues.current().get(declared);
    }

    @Override
    public final String toString() {
        return name() + " " + type();
    }

    /** An integer. */
    public static final class OfInt64 extends Parameter<Long> {
        private OfInt64(DeclaredParameter declared) {
            super(declared, Long.class);
        }

        /** The value at the entry that is being run. */
        public long get() {
            return current().word();
        }
    }

    /** A finite double. */
    public static final class OfFloat64 extends Parameter<Double> {
        private OfFloat64(DeclaredParameter declared) {
            super(declared, Double.class);
        }

        /** The value at the entry that is being run. */
        public double get() {
            return Double.longBitsToDouble(current().word());
        }
    }

    /** True or false. */
    public static final class OfBool extends Parameter<Boolean> {
        private OfBool(DeclaredParameter declared) {
            super(declared, Boolean.class);
        }

        /** The value at the entry that is being run. */
        public boolean get() {
            return current().word() != 0;
        }
    }

    /** A time. */
    public static final class OfTimestamp extends Parameter<Instant> {
        private OfTimestamp(DeclaredParameter declared) {
            super(declared, Instant.class);
        }

        /** The value at the entry that is being run, in nanoseconds since the epoch. */
        public long get() {
            return current().word();
        }
    }

    /** An exact number. */
    public static final class OfDecimal extends Parameter<BigDecimal> {
        private OfDecimal(DeclaredParameter declared) {
            super(declared, BigDecimal.class);
        }

        /** The value at the entry that is being run, at the scale of its type. */
        public BigDecimal get() {
            return objectOf(current());
        }

        /** Puts that value into {@code into}, and returns that. */
        public Decimal get(Decimal into) {
            return current().decimal(into);
        }

        /**
         * That value without its point: 3512.5 in a {@code decimal(18,4)} is {@code 3512_5000}.
         *
         * @throws ArithmeticException if the type has over 18 digits
         */
        public long unscaled() {
            if (type().precision() > ColumnType.MAX_NARROW_DIGITS) {
                throw new ArithmeticException(
                        "The parameter " + this + " may need more than 64 bits. Read it as a Decimal.");
            }
            return current().word();
        }
    }

    /** Text. */
    public static final class OfText extends Parameter<String> {
        private OfText(DeclaredParameter declared) {
            super(declared, String.class);
        }

        /** The value at the entry that is being run. */
        public String get() {
            return current().text();
        }

        /**
         * Copies that value as UTF-8, and returns its length in bytes.
         *
         * @param into has room after {@code offset} for the text; the type's {@link ColumnType#precision} is always enough
         */
        public int get(byte[] into, int offset) {
            return current().copyUtf8(into, offset);
        }
    }
}
