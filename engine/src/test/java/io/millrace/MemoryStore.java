package io.millrace;

import io.millrace.extension.BackupStore;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** A store of backups whose calls a test can watch, fail or hold up. */
final class MemoryStore implements BackupStore {
    private static final Map<String, MemoryStore> ALL = new ConcurrentHashMap<>();

    final Map<String, byte[]> objects = new ConcurrentHashMap<>();
    final List<String> puts = new CopyOnWriteArrayList<>();
    final Backup backup;

    /** Called before a call takes effect, and after one that changes something has. */
    volatile Hook before = (call, name) -> {};

    volatile Hook after = (call, name) -> {};

    interface Hook {
        void on(String call, String name) throws IOException;
    }

    public static final class Provider implements BackupStore.Provider {
        @Override
        public String scheme() {
            return "memory";
        }

        @Override
        public BackupStore open(URI address) {
            return ALL.get(address.getAuthority());
        }
    }

    MemoryStore(Map<String, byte[]> held) {
        String name = UUID.randomUUID().toString();
        objects.putAll(held);
        backup = Backup.at("memory://" + name);
        ALL.put(name, this);
    }

    static void forgetAll() {
        ALL.clear();
    }

    List<String> names(String prefix) {
        return objects.keySet().stream()
                .filter(name -> name.startsWith(prefix))
                .sorted()
                .toList();
    }

    @Override
    public void put(String name, byte[] content) throws IOException {
        before.on("put", name);
        objects.put(name, content.clone());
        puts.add(name);
        after.on("put", name);
    }

    @Override
    public Optional<byte[]> get(String name) throws IOException {
        before.on("get", name);
        return Optional.ofNullable(objects.get(name));
    }

    @Override
    public Map<String, Long> list(String folder) throws IOException {
        before.on("list", folder);
        return Map.copyOf(objects).entrySet().stream()
                .filter(object -> object.getKey().startsWith(folder + "/"))
                .collect(Collectors.toMap(Map.Entry::getKey, object -> (long) object.getValue().length));
    }

    @Override
    public void delete(String name) throws IOException {
        before.on("delete", name);
        objects.remove(name);
        after.on("delete", name);
    }
}
