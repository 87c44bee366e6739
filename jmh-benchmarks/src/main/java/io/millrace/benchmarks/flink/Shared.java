package io.millrace.benchmarks.flink;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Lets Flink's tasks reach an object of the JVM that runs them, although their functions are serialized on the way. Any
 * thread may call it.
 */
public final class Shared<T> implements Serializable, AutoCloseable {
    private static final long serialVersionUID = 1;
    private static final Map<UUID, Object> OBJECTS = new ConcurrentHashMap<>();

    private final UUID id = UUID.randomUUID();
    private final Class<T> type;

    public Shared(Class<T> type, T object) {
        this.type = type;
        OBJECTS.put(id, object);
    }

    public T get() {
        return type.cast(requireNonNull(OBJECTS.get(id), "The job has ended, or runs in another JVM."));
    }

    @Override
    public void close() {
        OBJECTS.remove(id);
    }
}
