package io.millrace.connectors.internal.file;

import io.millrace.connectors.internal.output.TableEncoder;
import io.millrace.connectors.internal.sink.EncodingSink;
import io.millrace.connectors.output.OutputBuffer;
import io.millrace.connectors.output.OutputEncoder;
import io.millrace.connectors.output.OutputMismatchException;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import io.millrace.extension.SinkPosition;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * Writes each result to a regular file exactly once, whatever restarts come between. The bytes follow from the results
 * alone: rows that the encoder holds back are shown as a draft, and never written early because of a flush.
 */
public final class FileSink<T> extends EncodingSink<T> {
    private final Path path;
    private final ResumableFile file;
    private boolean recovered;

    public FileSink(OutputEncoder<T> encoder, OutputBuffer buffer, Path path, Consumer<Diagnostic> diagnostics) {
        super(encoder, buffer);
        this.path = path;
        file = new ResumableFile(path, encoder instanceof TableEncoder, diagnostics);
    }

    @Override
    public long open(SinkPosition checkpointed) throws IOException {
        if (checkpointed.results() == 0) {
            file.openAtStart();
            encoder.begin();
            file.setHeader(Arrays.copyOf(buffer.array(), buffer.length()));
        } else if (checkpointed.bytes().length == 0) {
            String words =
                    "{} would lack the rows so far ({}), which did not go to a file. Resume without it; a replay writes them all.";
            throw new OutputMismatchException(Message.of(words, path, checkpointed.results()), null);
        } else {
            FilePosition position = FilePosition.decode(checkpointed.bytes());
            encoder.resume(position.encoderState());
            file.openAt(position.lengthBytes(), position.checksum());
        }
        if (checkpointed.bytes().length > 0) {
            file.markJournaled();
        }
        if (!checkpointed.mayRetract()) {
            file.keepPublished();
        }
        return checkpointed.results();
    }

    @Override
    protected void write(byte[] bytes, int length) throws IOException {
        file.write(bytes, length);
    }

    /** A flush before the journal's tail has been run could only replace what the file has with an older draft. */
    @Override
    public void flush() throws IOException {
        if (recovered && !isMidway()) {
            send();
            encoder.draft();
            try {
                file.draft(buffer.array(), buffer.length());
            } finally {
                buffer.clear();
            }
        }
    }

    @Override
    public void recovered() throws IOException {
        recovered = true;
        flush();
        file.cutBack();
    }

    @Override
    public byte[] checkpoint() throws IOException {
        file.markJournaled();
        send();
        file.checkUntouched();
        return new FilePosition(file.writtenBytes(), file.checksum(), encoder.state()).encode();
    }

    @Override
    public void force() throws IOException {
        file.force();
    }

    @Override
    public void close() throws IOException {
        try {
            flush();
            if (recovered && !isMidway()) {
                file.requireWhole();
            }
        } finally {
            file.close();
        }
    }
}
