package io.millrace.connectors.internal.kafka;

import io.millrace.connectors.output.RecordKey;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * How results are to reach a topic.
 *
 * @param directory the engine's directory, if each result is to be written exactly once
 * @param isSync whether the engine is in sync mode, so that results are committed as they come and not at checkpoints
 * @param appends whether a run goes on with a topic that lacks its earlier results, or holds others
 * @param waits whether a run with a directory is to go on waiting for brokers that do not answer
 * @param key the records' key, or null to guess it from the names of the columns
 */
public record TopicOptions(
        KafkaTopic topic,
        @Nullable Path directory,
        boolean isSync,
        boolean appends,
        BooleanSupplier waits,
        @Nullable RecordKey key) {}
