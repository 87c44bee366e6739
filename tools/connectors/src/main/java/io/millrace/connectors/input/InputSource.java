package io.millrace.connectors.input;

import java.nio.file.Path;
import java.util.Optional;

/**
 * Where rows come from. Making one opens nothing. A connector implements one of its two kinds, and not this interface alone: a {@link
 * ByteSource} is a transport for the formats that Millrace has, and a {@link BatchSource} is a format of its own.
 */
public interface InputSource {
    /** What messages and rejects call it. It must hold no password. */
    String name();

    /** Whether its rows arrive as they happen. Otherwise it is bounded: it has an end, gives the same rows each time, and may be in any order. */
    boolean isLive();

    /** Whether it may never end. */
    default boolean isEndless() {
        return isLive();
    }

    /** The file or directory that it reads, if it reads one. An input with no column of symbols is named after this. */
    default Optional<Path> path() {
        return Optional.empty();
    }
}
