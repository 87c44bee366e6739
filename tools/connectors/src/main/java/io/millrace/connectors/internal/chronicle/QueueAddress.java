package io.millrace.connectors.internal.chronicle;

import io.millrace.internal.journal.write.ChronicleProperties;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;

/**
 * Where a queue is, as in {@code chronicle://PATH}.
 *
 * @param option what follows a question mark, or nothing
 */
public record QueueAddress(Path path, String option) {
    private static final String SCHEME = "chronicle://";

    static {
        ChronicleProperties.set();
    }

    public static boolean isAddress(String name) {
        return name.startsWith(SCHEME);
    }

    /** Reads an address, and throws {@link IllegalArgumentException} if it is malformed. */
    public static QueueAddress parse(String address) {
        String[] parts = isAddress(address) ? address.substring(SCHEME.length()).split("\\?", 2) : new String[] {""};
        if (parts[0].isEmpty()) {
            throw new IllegalArgumentException("'" + address
                    + "' names no queue. Give its folder, as in chronicle://queues/bars or chronicle:///data/bars.");
        }
        try {
            return new QueueAddress(Path.of(parts[0]), parts.length > 1 ? parts[1] : "");
        } catch (InvalidPathException e) {
            throw new IllegalArgumentException("'" + address + "' has no path: " + e.getReason() + ".", e);
        }
    }

    /**
     * Whether it has the one option that its use allows.
     *
     * @throws IllegalArgumentException if it has another
     */
    public boolean has(String allowed) {
        if (!option.isEmpty() && !option.equals(allowed)) {
            throw new IllegalArgumentException(
                    this + " cannot take ?" + option + " here. Its only option is ?" + allowed + ".");
        }
        return !option.isEmpty();
    }

    /** The address as it can be given from any working directory. */
    public String absolute() {
        return SCHEME + path.toAbsolutePath().normalize() + (option.isEmpty() ? "" : "?" + option);
    }

    /** Chronicle's table, which every queue has. */
    public Path table() {
        return path.resolve(SingleChronicleQueue.QUEUE_METADATA_FILE);
    }

    /** Chronicle's default settings, so that a tailer needs none. A queue that exists keeps its own roll cycle. */
    public SingleChronicleQueueBuilder builder() {
        return SingleChronicleQueueBuilder.binary(path).checkInterrupts(false);
    }

    @Override
    public String toString() {
        return SCHEME + path;
    }
}
