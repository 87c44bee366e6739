package io.millrace.internal.state.rocksdb;

import java.io.IOException;
import java.nio.file.Path;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.RocksDB;

/** Loads RocksDB's native library. This class itself loads without RocksDB's jar. Any thread may call it. */
final class RocksLibrary {
    /** RocksDB's own setting, for machines whose temporary directory may hold no code. */
    private static final String DIRECTORY_VARIABLE = "ROCKSDB_SHAREDLIB_DIR";

    private static boolean loaded;

    private RocksLibrary() {}

    static synchronized void load() {
        if (loaded) {
            return;
        }
        try {
            Class.forName("org.rocksdb.RocksDB", false, RocksLibrary.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new TierException(
                    "State on RocksDB needs the library org.rocksdb:rocksdbjni:11.8.1, which is not on the class path."
                            + " Add it to your dependencies, or keep state in memory.",
                    e);
        }
        String chosen = System.getenv(DIRECTORY_VARIABLE);
        Path parent = chosen == null || chosen.isEmpty() ? WorkDirectory.systemTemporary() : Path.of(chosen);
        // Left to itself, RocksDB removes its copy only at a clean exit. A loaded library needs no file.
        try (WorkDirectory unpacked = WorkDirectory.temporary(parent)) {
            NativeLibraryLoader.getInstance().loadLibrary(unpacked.path().toString());
            RocksDB.loadLibrary();
            loaded = true;
        } catch (IOException | RuntimeException | UnsatisfiedLinkError e) {
            if (!loaded) {
                throw new TierException(
                        "RocksDB's native library cannot be loaded from " + parent + ": " + e + ". Set "
                                + DIRECTORY_VARIABLE + " to a directory that you may write and run code from.",
                        e);
            }
        }
    }
}
