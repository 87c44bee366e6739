package io.millrace.connectors.internal.kafka;

import java.io.IOException;

/** The brokers have not answered in time, or cannot serve the topic for now. Unlike other faults, it may pass. */
public final class NoAnswerException extends IOException {
    private static final long serialVersionUID = 1;

    NoAnswerException(KafkaTopic topic) {
        super("no broker has answered in time. Check that Kafka is running at " + topic.brokers()
                + ", and that --kafka-config has the security settings that it asks for");
    }
}
