package io.millrace.connectors.spelling;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The {@linkplain ReadOption options} that have been given for some inputs. Immutable.
 *
 * <pre>{@code
 * ReadOptions.NONE.with(ReadOption.PRICE, "px").with(ReadOption.DATE_ORDER, DateOrder.DMY)
 * }</pre>
 */
public final class ReadOptions {
    /** No options. */
    public static final ReadOptions NONE = new ReadOptions(Map.of());

    private final Map<ReadOption<?>, Object> values;

    private ReadOptions(Map<ReadOption<?>, Object> values) {
        this.values = values;
    }

    /** These options with one more, or without it if the value is null. */
    public <T> ReadOptions with(ReadOption<T> option, @Nullable T value) {
        Map<ReadOption<?>, Object> changed = new HashMap<>(values);
        changed.compute(option, (same, old) -> value);
        return new ReadOptions(changed);
    }

    /** These options and others, which count where both give the same one. */
    public ReadOptions with(ReadOptions others) {
        Map<ReadOption<?>, Object> changed = new HashMap<>(values);
        changed.putAll(others.values);
        return new ReadOptions(changed);
    }

    /** An option's value, or empty if it has not been given. */
    @SuppressWarnings("unchecked") // Only 'with' adds values.
    public <T> Optional<T> get(ReadOption<T> option) {
        return Optional.ofNullable((T) values.get(option));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ReadOptions options && values.equals(options.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    @Override
    public String toString() {
        return values.toString();
    }
}
