package io.millrace.connectors.internal.kafka;

import io.millrace.connectors.internal.ExplainedIOException;
import io.millrace.connectors.output.OutputSettings;
import io.millrace.diagnostic.Message;

/** The brokers have not answered in time, or cannot serve the topic for now. Unlike other faults, it may pass. */
public final class NoAnswerException extends ExplainedIOException {
    private static final long serialVersionUID = 1;

    NoAnswerException(KafkaTopic topic) {
        super(Message.of(
                "no broker has answered in time. Check that Kafka is running at {}, and that {} has the security settings that it asks for",
                topic.brokers(),
                OutputSettings.KAFKA_CONFIG));
    }
}
