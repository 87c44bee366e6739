package io.millrace.connectors.internal.sink;

import io.millrace.connectors.output.ClosedPipeException;
import io.millrace.connectors.output.OutputBuffer;
import io.millrace.connectors.output.OutputEncoder;
import io.millrace.connectors.output.OutputException;
import io.millrace.diagnostic.Message;
import io.millrace.extension.SinkPosition;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Writes to what cannot be read back. Each start may have a new reader, so it begins with the header, and goes on with the results after the last checkpoint. */
public final class StreamSink<T> extends EncodingSink<T> {
    private final StreamTarget target;
    private final BooleanSupplier givenUp;
    private final Predicate<ClosedPipeException> goesOnWithoutReader;
    private OutputStream stream = OutputStream.nullOutputStream();

    /** The file that the stream writes to, as stdout may, if it has a position. */
    private @Nullable FileChannel file;

    private boolean hasResults;
    private boolean hasReader = true;

    public StreamSink(
            OutputEncoder<T> encoder,
            OutputBuffer buffer,
            StreamTarget target,
            BooleanSupplier givenUp,
            Predicate<ClosedPipeException> goesOnWithoutReader) {
        super(encoder, buffer);
        this.target = target;
        this.givenUp = givenUp;
        this.goesOnWithoutReader = goesOnWithoutReader;
    }

    @Override
    public long open(SinkPosition checkpointed) throws IOException {
        long results = DiscardingSink.openWithoutPosition(checkpointed);
        encoder.begin();
        try {
            stream = target.transport().open();
        } catch (OutputException explained) {
            throw explained;
        } catch (IOException e) {
            String words = "Cannot open {}: {}. Check that it can be reached, and run again.";
            throw new OutputException(Message.of(words, target.name(), e), e);
        }
        try {
            file = stream instanceof FileOutputStream out && out.getChannel().position() >= 0 ? out.getChannel() : null;
        } catch (IOException isPipeOrTerminal) {
            file = null;
        }
        return results;
    }

    @Override
    public void accept(T results) throws IOException {
        hasResults = true;
        super.accept(results);
    }

    @Override
    protected void write(byte[] bytes, int length) throws IOException {
        if (!hasReader) {
            return;
        }
        try {
            // After someone has cut the file, a write at the old position would fill the gap with zeroes.
            if (file != null && file.position() > file.size()) {
                file.position(file.size());
            }
            stream.write(bytes, 0, length);
            stream.flush();
        } catch (IOException e) {
            fail(e);
        }
    }

    private void fail(IOException cause) throws OutputException {
        OutputException failure = OutputException.writing(target.name(), cause);
        if (!(failure instanceof ClosedPipeException closed) || (hasReader && !goesOnWithoutReader.test(closed))) {
            throw failure;
        }
        hasReader = false;
    }

    /** The header waits for the first results, since a table's takes its widths from them. */
    @Override
    public void flush() throws IOException {
        if (hasResults && !isMidway()) {
            encoder.flush();
            send();
        }
    }

    @Override
    public void close() throws IOException {
        try (Closeable closing = this::closeStream) {
            if (!givenUp.getAsBoolean() && !isMidway()) {
                encoder.flush();
                encoder.endBlock();
                encoder.draft();
                send();
            }
        }
    }

    private void closeStream() throws IOException {
        try {
            if (target.isOwned()) {
                stream.close();
            }
        } catch (IOException e) {
            fail(e);
        }
    }
}
