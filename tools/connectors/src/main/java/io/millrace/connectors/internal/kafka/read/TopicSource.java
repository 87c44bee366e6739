package io.millrace.connectors.internal.kafka.read;

import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.internal.kafka.KafkaTopic;
import io.millrace.diagnostic.Diagnostic;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A Kafka topic whose values are JSON objects or lines of CSV, with a lane for each partition.
 *
 * @param untilEnd whether it ends at the offsets that the run saw at its first start
 */
public record TopicSource(KafkaTopic topic, boolean untilEnd) implements InputSource {
    private static final String UNTIL_END = "?until=end";

    public static TopicSource parse(String address) {
        boolean untilEnd = address.endsWith(UNTIL_END);
        try {
            return new TopicSource(
                    KafkaTopic.parse(address.substring(0, address.length() - (untilEnd ? UNTIL_END.length() : 0))),
                    untilEnd);
        } catch (IllegalArgumentException e) {
            throw new LayoutException("{}", e);
        }
    }

    /** The same, reached with these properties of Kafka's clients, and with its warnings given to a consumer. */
    public TopicSource connected(Map<String, String> clientProperties, Consumer<Diagnostic> warnings) {
        return new TopicSource(topic.connected(clientProperties, warnings), untilEnd);
    }

    @Override
    public String name() {
        return topic.toString();
    }

    @Override
    public boolean isLive() {
        return true;
    }

    @Override
    public boolean isEndless() {
        return !untilEnd;
    }
}
