package io.millrace.cli;

import io.millrace.connectors.RowOutput;
import io.millrace.extension.Sink;
import io.millrace.extension.SinkPosition;
import java.io.IOException;

/** Takes the rows of an output that has no file, so that a job has the same sinks with and without one. */
class Unkept<T> implements Sink<T> {
    @Override
    public long open(SinkPosition checkpointed) throws IOException {
        return RowOutput.discarding().open(checkpointed);
    }

    @Override
    public void accept(T result) {}
}
