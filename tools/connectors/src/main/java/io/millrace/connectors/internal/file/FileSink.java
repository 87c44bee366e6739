package io.millrace.connectors.internal.file;

import io.millrace.connectors.internal.sink.EncodingSink;
import io.millrace.connectors.output.OutputBuffer;
import io.millrace.connectors.output.OutputEncoder;
import io.millrace.connectors.output.OutputException;
import io.millrace.extension.SinkPosition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Writes each result to a regular file exactly once, whatever restarts come between. The bytes follow from the results
 * alone: rows that the encoder holds back are shown as a draft, and never written early because of a flush.
 */
final class FileSink<T> extends EncodingSink<T> implements StoredSink<T> {
    private final Path path;
    private final FileOutput.Content content;
    private final PositionHeader header;
    private final ResumableFile file;
    private boolean recovered;
    private boolean ended;

    /** Whether nothing has been added since the last {@link #rest}. */
    private boolean rests;

    FileSink(OutputEncoder<T> encoder, OutputBuffer buffer, Path path, FileOutput output, OpenFileLimit limit) {
        super(encoder, buffer);
        this.path = path;
        content = output.content();
        header = content.isText() ? PositionHeader.PLAIN : PositionHeader.BLOCKS;
        file = new ResumableFile(path, output, limit);
    }

    @Override
    public long open(SinkPosition checkpointed) throws IOException {
        if (checkpointed.results() == 0) {
            file.openAtStart();
            encoder.begin();
            file.setHeader(Arrays.copyOf(buffer.array(), buffer.length()));
        } else {
            FilePosition position = FilePosition.decode(header.read(checkpointed, path));
            encoder.resume(position.encoderState());
            file.openAt(position.lengthBytes(), position.checksum());
        }
        if (checkpointed.bytes().length > 0) {
            file.markJournaled();
        }
        if (!checkpointed.mayRetract() && content.isText()) {
            file.keepPublished();
        }
        return checkpointed.results();
    }

    @Override
    public void accept(T results) throws IOException {
        rests = false;
        super.accept(results);
    }

    @Override
    protected void write(byte[] bytes, int length) throws IOException {
        file.write(bytes, length);
    }

    /** A flush before the journal's tail has been run could only replace what the file has with an older draft. */
    @Override
    public void flush() throws IOException {
        if (recovered && !isMidway() && !rests && content != FileOutput.Content.WHOLE) {
            draft();
        }
    }

    private void draft() throws IOException {
        send();
        try {
            encoder.draft();
            file.draft(buffer.array(), buffer.length());
        } finally {
            buffer.clear();
        }
        if (!content.isText()) {
            // The draft before may have been longer.
            file.cutBack();
        }
    }

    @Override
    public void recovered() throws IOException {
        recovered = true;
        rests = false;
        if (ended) {
            endBlock();
        }
        flush();
        file.cutBack();
    }

    @Override
    public void rest() throws IOException {
        if (!rests) {
            endBlock();
            flush();
            buffer.trim();
            rests = true;
        }
        file.suspend();
    }

    @Override
    public void endOfResults() throws IOException {
        ended = true;
        if (recovered && !rests) {
            endBlock();
            flush();
        }
    }

    @Override
    public byte[] checkpoint() throws IOException {
        file.markJournaled();
        send();
        file.checkUntouched();
        return new FilePosition(file.writtenBytes(), file.checksum(), encoder.state()).encode(header);
    }

    @Override
    public void force() throws IOException {
        file.force();
    }

    /** Whether no write has failed, so that the file can be completed. */
    boolean isSound() {
        return !isMidway();
    }

    /** Ends the file, makes it durable and gives it another name. Returns its last position. Only {@link #force} may follow. */
    byte[] publishAs(Path name) throws IOException {
        endBlock();
        draft();
        file.requireWhole();
        byte[] position = new FilePosition(file.writtenBytes(), file.checksum(), encoder.state()).encode(header);
        file.force();
        file.suspend();
        try {
            Folders.rename(path, name);
        } catch (IOException e) {
            throw OutputException.writing(name.toString(), e);
        }
        return position;
    }

    /** Closes a file that is not to be published now. Unless a later run can go on with it, it is removed. */
    void abandon(boolean isJournaled) throws IOException {
        file.suspend();
        if (!isJournaled) {
            Files.deleteIfExists(path);
        }
    }

    @Override
    public void close() throws IOException {
        try {
            if (recovered && !isMidway()) {
                endOfResults();
                file.requireWhole();
            }
        } finally {
            file.suspend();
        }
    }
}
