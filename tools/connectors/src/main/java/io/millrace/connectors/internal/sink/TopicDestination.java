package io.millrace.connectors.internal.sink;

import io.millrace.connectors.internal.kafka.KafkaTopic;
import io.millrace.connectors.internal.kafka.Ledger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka topic that gets a record for each result. The topic must exist.
 *
 * <pre>{@code
 * KafkaTopic topic = KafkaTopic.parse("kafka://localhost:9092/bars").properties(security);
 * bars.to("bars", Output.to(TopicDestination.of(topic).exactlyOnce(dir, false)).rows(bars.schema()));
 * }</pre>
 *
 * @param directory the engine's directory, if each result is to be written exactly once
 * @param appends whether a run goes on with a topic that lacks its earlier results, or holds others
 * @param waits whether a run with a directory is to go on waiting for brokers that do not answer
 */
public record TopicDestination(
        KafkaTopic topic, @Nullable Path directory, boolean isSync, boolean appends, BooleanSupplier waits) {
    /** Sends each result at once. An engine that resumes after a crash sends those since its last checkpoint again. */
    public static TopicDestination of(KafkaTopic topic) {
        return new TopicDestination(topic, null, false, false, () -> true);
    }

    /**
     * The same topic, in which {@code read_committed} consumers find each result once, whatever restarts come between.
     * A run may have one such sink for each topic. Give a replay none.
     *
     * @param runDirectory the engine's directory
     * @param engineIsSync whether the engine is in sync mode. Results are then committed as they come, and otherwise
     *     at each checkpoint.
     */
    public TopicDestination exactlyOnce(Path runDirectory, boolean engineIsSync) {
        return new TopicDestination(topic, runDirectory, engineIsSync, appends, waits);
    }

    public TopicDestination appending(boolean toAnyTopic) {
        return new TopicDestination(topic, directory, isSync, toAnyTopic, waits);
    }

    public TopicDestination warningTo(Consumer<String> warnings) {
        return new TopicDestination(topic.warningTo(warnings), directory, isSync, appends, waits);
    }

    /** The same, with one more reason to give up waiting for brokers. Any thread may ask it. */
    public TopicDestination waitingUnless(BooleanSupplier reason) {
        return new TopicDestination(
                topic, directory, isSync, appends, () -> waits.getAsBoolean() && !reason.getAsBoolean());
    }

    /** Whether the run in a directory writes its own results to a topic of this name. */
    public boolean isOutputOf(Path runDirectory) {
        return Files.exists(Ledger.path(runDirectory, topic));
    }
}
