package io.millrace.internal.recovery;

import io.millrace.error.MillraceException;
import io.millrace.extension.Sink;
import io.millrace.extension.SinkPosition;
import io.millrace.internal.operator.sink.SinkOperator;
import java.io.IOException;
import java.util.List;

/**
 * Stands for a new sink while an upgrade gives it the results of the journal so far. The run that follows takes the sink over while it is
 * open, and makes all its other calls, so the sink sees one ordinary recovery from the beginning.
 */
final class NewSink<T> implements Sink<T> {
    private final String name;
    private final Sink<T> sink;
    private final UpgradeFolder folder;
    private final String results;
    private long held;
    private boolean open;

    /** {@code results} describes all that decides what the sink is given. */
    NewSink(String name, Sink<T> sink, UpgradeFolder folder, String results) {
        this.name = name;
        this.sink = sink;
        this.folder = folder;
        this.results = results;
    }

    @Override
    public long open(SinkPosition checkpointed) throws IOException {
        held = sink.open(checkpointed);
        open = true;
        if (held == 0) {
            folder.note(name, results);
        } else if (!folder.hasNoted(name, results)) {
            throw new MillraceException(
                    "it holds " + held + " results, which are not from an earlier attempt at this upgrade."
                            + " Empty it, or send it somewhere new.");
        }
        return held;
    }

    @Override
    public void accept(T result) throws IOException {
        sink.accept(result);
    }

    @Override
    public void flush() throws IOException {
        sink.flush();
    }

    /** Leaves the sink to its operator among those of the next run. */
    void handTo(List<SinkOperator<?>> operators) {
        operators.stream().filter(operator -> operator.name().equals(name)).forEach(operator -> operator.adopt(held));
        open = false;
    }

    /** Closes the sink after a failure, unless it has been handed on. */
    void abandon(Throwable failure) {
        try {
            if (open) {
                sink.close();
            }
        } catch (IOException | RuntimeException e) {
            failure.addSuppressed(e);
        }
    }
}
