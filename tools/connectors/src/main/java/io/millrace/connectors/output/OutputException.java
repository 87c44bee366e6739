package io.millrace.connectors.output;

import io.millrace.diagnostic.Explained;
import io.millrace.diagnostic.Message;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** An output cannot be opened or written. The message names the output, and says what to do. An engine reports it as the cause of its own failure. */
public class OutputException extends IOException implements Explained {
    private static final long serialVersionUID = 1;

    private final transient @Nullable Message message;

    /**
     * Makes one.
     *
     * @param message whole sentences that name the output
     * @param cause the failure behind it, if there is one
     */
    public OutputException(Message message, @Nullable Throwable cause) {
        super(message.toString(), cause);
        this.message = message;
    }

    /**
     * Explains why a write failed.
     *
     * @param output what messages call the output, such as its path
     * @param cause what the write threw
     * @return a {@link ClosedPipeException} if the output's reader has gone, and the cause itself if it is explained already
     */
    public static OutputException writing(String output, IOException cause) {
        if (cause instanceof OutputException explained) {
            return explained;
        }
        if (ClosedPipeException.explains(cause)) {
            return new ClosedPipeException(output, cause);
        }
        return new OutputException(
                Message.of(
                        "Cannot write {}: {}. The output is incomplete; make room or write elsewhere, and run again.",
                        output,
                        reason(cause)),
                cause);
    }

    /**
     * Explains why a file cannot be opened for writing.
     *
     * @param file the file's path
     * @param cause what opening it threw
     */
    public static OutputException opening(Path file, IOException cause) {
        return new OutputException(
                Message.of(
                        "Cannot write {}: {}. Name a file that you may write, in a directory that exists.",
                        file,
                        reason(cause)),
                cause);
    }

    private static String reason(IOException cause) {
        if (cause instanceof NoSuchFileException) {
            return "its directory does not exist";
        }
        if (cause instanceof AccessDeniedException) {
            return "permission is denied";
        }
        String reason = cause instanceof FileSystemException fault ? fault.getReason() : cause.getMessage();
        return reason == null ? cause.toString() : reason;
    }

    @Override
    public final Message message() {
        return message == null ? Message.text(String.valueOf(getMessage())) : message;
    }
}
