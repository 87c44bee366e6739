package io.millrace.connectors.internal.kafka;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Takes records to a topic. It is called as its sink is, and a failure's message is the end of a sentence. */
interface Delivery extends Closeable {
    /** Takes one record. With no partition, the producer chooses one. */
    void add(@Nullable Integer partition, byte @Nullable [] key, byte[] value) throws IOException;

    /** The engine has caught up. */
    void flush() throws IOException;

    /** The journal that the engine found has given all of its results. */
    default void recovered() throws IOException {}

    /** The results that follow will be taken back by the next start, and given again. */
    default void beginProvisional() {}

    /** A checkpoint has passed, and covers the records so far. Returns the sink's position. */
    default byte[] checkpoint() {
        return new byte[0];
    }

    /** The input of that checkpoint is on disk. Called on another thread. */
    default void force() throws IOException {}
}
