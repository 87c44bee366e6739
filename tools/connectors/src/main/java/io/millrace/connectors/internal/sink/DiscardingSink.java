package io.millrace.connectors.internal.sink;

import static io.millrace.connectors.output.OutputSettings.LATE;
import static io.millrace.connectors.output.OutputSettings.OUT;
import static io.millrace.connectors.output.OutputSettings.REJECTS;

import io.millrace.connectors.output.OutputMismatchException;
import io.millrace.diagnostic.Message;
import io.millrace.extension.Sink;
import io.millrace.extension.SinkPosition;
import java.io.IOException;

/** Takes the results of an output that goes nowhere, so that a job has the same sinks with and without it. */
public final class DiscardingSink<T> implements Sink<T> {
    /**
     * Opens a sink that keeps no position, in a place where an earlier run may have had one that does.
     *
     * @throws OutputMismatchException if results have gone to a file or a topic, which would now miss the rest
     */
    public static long openWithoutPosition(SinkPosition checkpointed) throws OutputMismatchException {
        if (checkpointed.results() == 0 || checkpointed.bytes().length == 0) {
            return checkpointed.results();
        }
        if (QueuePosition.read(checkpointed.bytes()).isPresent()) {
            String words =
                    "The results have gone to a Chronicle queue so far, which would be left incomplete. Resume with the same {}.";
            throw new OutputMismatchException(Message.of(words, OUT), null);
        }
        if (TopicPosition.read(checkpointed.bytes()).isPresent()) {
            String words =
                    "The results have gone to a Kafka topic so far, which would be left incomplete. Resume with the same {}.";
            throw new OutputMismatchException(Message.of(words, OUT), null);
        }
        String words =
                "An output has gone to a file so far, which would be left incomplete. Resume with every file that the run had ({}, {}, {}).";
        throw new OutputMismatchException(Message.of(words, OUT, LATE, REJECTS), null);
    }

    @Override
    public long open(SinkPosition checkpointed) throws IOException {
        return openWithoutPosition(checkpointed);
    }

    @Override
    public void accept(T results) {}
}
