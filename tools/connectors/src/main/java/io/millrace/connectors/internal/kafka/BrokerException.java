package io.millrace.connectors.internal.kafka;

import io.millrace.diagnostic.Explained;
import io.millrace.diagnostic.Message;
import java.io.IOException;

/** A failure of Kafka's brokers or clients. Its message is the end of a sentence. It has no cause, whose text could hold a secret. */
public class BrokerException extends IOException implements Explained {
    private static final long serialVersionUID = 1;

    private final transient Message message;

    BrokerException(Message message) {
        super(message.toString());
        this.message = message;
    }

    @Override
    public Message message() {
        return message;
    }
}
