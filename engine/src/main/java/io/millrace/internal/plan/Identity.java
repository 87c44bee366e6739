package io.millrace.internal.plan;

import io.millrace.row.Column;
import io.millrace.row.Schema;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Says, as data, what some saved state means: an operator, or a piece of one such as its window or an aggregate. State may be restored
 * into an operator whose identity is equal.
 *
 * <p>Checkpoints store identities, so the kinds and the names of properties are part of their format. A property that has its default is
 * left out. A new setting can therefore be added without changing the identity of the jobs that do not use it.
 *
 * @param kind what it is, such as {@code window} or {@code tumbling}
 * @param properties each a {@code String}, {@code Long}, {@code Double}, {@code Duration}, {@code ColumnType}, {@code true}, another
 *     identity, or a list of these
 */
public record Identity(String kind, Map<String, Object> properties) {
    public Identity {
        properties = Collections.unmodifiableMap(new TreeMap<>(properties));
    }

    public static Identity of(String kind) {
        return new Identity(kind, Map.of());
    }

    public static Identity of(Column column) {
        return of("column").with("name", column.name()).with("type", column.type());
    }

    /** With one more property, unless its value is null, false or an empty list. A schema becomes the list of its columns. */
    public Identity with(String name, @Nullable Object value) {
        if (value == null || value.equals(false) || value.equals(List.of())) {
            return this;
        }
        if (value instanceof Schema schema) {
            return with(name, schema.columns().stream().map(Identity::of).toList());
        }
        Map<String, Object> more = new TreeMap<>(properties);
        more.put(name, value instanceof Integer number ? Long.valueOf(number) : value);
        return new Identity(kind, more);
    }

    /** Without one of its own properties. Those of the identities within it stay. */
    public Identity without(String name) {
        Map<String, Object> fewer = new TreeMap<>(properties);
        fewer.remove(name);
        return new Identity(kind, fewer);
    }

    /** A property that is an identity. If it is left out, the result has no kind and no properties. */
    public Identity child(String name) {
        return (Identity) properties.getOrDefault(name, of(""));
    }

    /** The items of a property that is a list. */
    public <T> List<T> list(String name, Class<T> type) {
        return ((List<?>) properties.getOrDefault(name, List.of()))
                .stream().map(type::cast).toList();
    }

    public Identity withSpan(String name, long nanos) {
        return with(name, Duration.ofNanos(nanos));
    }

    /** With a span of time, unless that is the default. */
    public Identity withSpan(String name, long nanos, long defaultNanos) {
        return nanos == defaultNanos ? this : withSpan(name, nanos);
    }

    /** Replaces each property, at any depth, by what a function makes of its name and value. Null removes the property. */
    public Identity map(BiFunction<String, Object, @Nullable Object> change) {
        Identity changed = of(kind);
        for (Map.Entry<String, Object> property : properties.entrySet()) {
            changed =
                    changed.with(property.getKey(), change.apply(property.getKey(), map(property.getValue(), change)));
        }
        return changed;
    }

    private static Object map(Object value, BiFunction<String, Object, @Nullable Object> change) {
        if (value instanceof List<?> list) {
            return list.stream().map(item -> map(item, change)).toList();
        }
        return value instanceof Identity identity ? identity.map(change) : value;
    }

    /** In words for people. They are never stored or compared. */
    public String describe() {
        return Wording.CURRENT.of(this);
    }

    @Override
    public String toString() {
        return kind + properties;
    }
}
