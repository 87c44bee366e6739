package io.millrace.connectors.internal.kafka;

import io.millrace.extension.SinkPosition;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Takes records to a topic. Its methods are those of {@link TopicSink}, which adds the topic's name to their failures. */
interface Delivery extends Closeable {
    /** Goes on from a checkpoint. It is closed even if this fails. */
    default void open(SinkPosition checkpointed) throws IOException {}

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
