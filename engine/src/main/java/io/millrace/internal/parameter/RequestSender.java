package io.millrace.internal.parameter;

import io.millrace.error.MillraceException;
import io.millrace.internal.journal.DirectoryLock;
import io.millrace.internal.journal.DirectoryLockedException;
import io.millrace.internal.journal.JournalException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;

/** Sends one {@linkplain RequestFiles request} to the job that runs in a directory, and waits for the reply. */
public final class RequestSender {
    private final Path runDirectory;
    private final RequestFiles files;

    public RequestSender(Path runDirectory) {
        this.runDirectory = runDirectory;
        // Requests that wait together are served in the order of their names.
        this.files = new RequestFiles(
                runDirectory.resolve(RequestFiles.FOLDER), System.currentTimeMillis() + "-" + UUID.randomUUID());
    }

    /** Whether a job with parameters has ever taken input there. */
    public boolean hasFolder() {
        return Files.isDirectory(files.folder());
    }

    /**
     * Returns the number of the journal entry that has the values.
     *
     * @throws IllegalArgumentException if the job refuses them
     * @throws MillraceException if no job takes them, or none answers in time. The message says whether they may have been set.
     */
    public long send(Map<String, String> values, Duration patience) {
        try {
            if (!isJobListening()) {
                throw noJob();
            }
            files.write(files.request(), values);
            try {
                await(patience);
            } finally {
                Files.deleteIfExists(files.request());
            }
            return takeReply();
        } catch (IOException | JournalException e) {
            throw new MillraceException(
                    "Cannot reach the job through " + files.folder() + " (" + e
                            + "). That takes the right to write there.",
                    e);
        }
    }

    private boolean isJobListening() {
        try {
            if (hasFolder()) {
                DirectoryLock.acquire(files.folder()).close();
            }
            return false;
        } catch (DirectoryLockedException e) {
            return true;
        }
    }

    /** Waits until the job has dealt with the request, or has gone. Withdraws it, and throws, if the job has not taken it by then. */
    private void await(Duration patience) throws IOException {
        long startNanos = System.nanoTime();
        // In this order, since the job renames the first to the second.
        while (Files.exists(files.request()) || Files.exists(files.taken())) {
            boolean isListening = isJobListening();
            if (!isListening
                    || System.nanoTime() - startNanos > patience.toNanos()
                    || Thread.currentThread().isInterrupted()) {
                if (Files.deleteIfExists(files.request())) {
                    throw isListening
                            ? new MillraceException("The job in " + runDirectory
                                    + " has not answered, so nothing was changed. Its process may be suspended.")
                            : noJob();
                } else if (isListening && Files.exists(files.taken())) {
                    throw new MillraceException(
                            "The job in " + runDirectory
                                    + " has taken the change, but is held up, as by an output that takes no results. It will journal the change once it goes on.");
                }
                return;
            }
            LockSupport.parkNanos(RequestListener.POLL_NANOS / 5);
        }
    }

    private long takeReply() throws IOException {
        Map<String, String> reply;
        try {
            reply = RequestFiles.read(files.reply());
        } catch (NoSuchFileException e) {
            throw new MillraceException(
                    "The job in " + runDirectory
                            + " took the change, and stopped or could not answer. List its parameters to see whether it was journaled.",
                    e);
        }
        Files.deleteIfExists(files.reply());
        String sequence = reply.get(RequestFiles.SEQUENCE);
        if (sequence != null) {
            return Long.parseLong(sequence);
        }
        String mistake = reply.get(RequestFiles.MISTAKE);
        throw mistake != null
                ? new IllegalArgumentException(mistake)
                : new MillraceException(String.valueOf(reply.get(RequestFiles.FAILURE)));
    }

    private MillraceException noJob() {
        return new MillraceException("No job is taking input in " + runDirectory
                + ", so nothing was changed. Start it, or let it recover, and try again.");
    }
}
