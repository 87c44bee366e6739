package io.millrace.extension;

import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.Optional;

/**
 * Holds the objects of one backup. A name is a folder and a file, such as {@code points/00042}, of letters, digits, dots, dashes and
 * underscores. The engine calls one method at a time on a thread of its own, but may {@link #close} it during a call that hangs.
 *
 * <p>A method throws {@link IOException} for what may pass, such as an outage, and {@link io.millrace.error.MillraceException} for
 * what a user must mend, such as a missing bucket. Users see the messages and their causes, so neither may hold a secret.
 */
public interface BackupStore extends Closeable {
    /** Opens the stores of one scheme. The engine finds it on the class path with {@link java.util.ServiceLoader}. */
    interface Provider {
        /** The scheme in lower case, such as {@code s3}. */
        String scheme();

        /** The store at an address, which has no user and no query. It must not wait for a server. */
        BackupStore open(URI address);
    }

    /** Stores or replaces an object of some megabytes at most. Once this returns it is durable, and listed. */
    void put(String name, byte[] content) throws IOException;

    /** An object's content, or empty if there is none of that name. */
    Optional<byte[]> get(String name) throws IOException;

    /** The length of each object in a folder, by its whole name. A folder that does not exist has none. */
    Map<String, Long> list(String folder) throws IOException;

    /** Removes an object, if there is one. */
    void delete(String name) throws IOException;

    /** Frees its connections. */
    @Override
    default void close() {}
}
