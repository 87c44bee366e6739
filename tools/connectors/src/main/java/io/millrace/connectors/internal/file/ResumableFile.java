package io.millrace.connectors.internal.file;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.output.OutputException;
import io.millrace.connectors.output.OutputMismatchException;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A file that may already hold some of what it is about to be given. Bytes are compared with those that are there and
 * written only from the first difference, so a reader that follows the file sees it grow and nothing else. It notices if someone else
 * cuts, replaces or removes the file. One thread at a time calls it, and one other may {@link #force} it meanwhile.
 */
final class ResumableFile {
    /** The checksum is of this much at each end, so that resuming takes no longer as the file grows. */
    private static final int SAMPLE_BYTES = 32 * 1024;

    /** A file that has lost its name keeps its bytes, so there is no need to look at the name before every write. */
    private static final long LOOK_EVERY_NANOS = 200_000_000;

    private final Path path;
    private final FileOutput output;
    private final OpenFileLimit limit;
    private final boolean padded;

    /** Null while it is suspended. */
    private volatile @Nullable OpenFile open;

    /** Its path, unless someone has replaced the file there. */
    private volatile Path location;

    private byte[] header = new byte[0];
    private long writtenBytes;
    private long draftBytes;
    private long sizeBytes;
    private long lookedNanos = System.nanoTime();
    private boolean journaled;
    private boolean keepsPublished;

    /** Why the file at the path lacks results, if it does. */
    private @Nullable String shortfall;

    ResumableFile(Path path, FileOutput output, OpenFileLimit limit) {
        this.path = path;
        this.output = output;
        this.limit = limit;
        location = path;
        padded = output.content() == FileOutput.Content.PADDED_LINES;
    }

    /** Creates the file if need be, and leaves what it holds for now. */
    void openAtStart() throws IOException {
        sizeBytes = file().size();
    }

    /** Goes on after an earlier {@link #writtenBytes}, if the file still has the {@link #checksum} of that moment. */
    void openAt(long lengthBytes, int checksum) throws IOException {
        writtenBytes = lengthBytes;
        if (!Files.exists(path)) {
            throw damaged("is missing");
        }
        openAtStart();
        try {
            if (checksum() != checksum) {
                throw damaged("has other contents");
            }
        } catch (IOException e) {
            suspend();
            throw e;
        }
    }

    /** Takes the header to write again, should someone empty the file. */
    void setHeader(byte[] newHeader) {
        header = newHeader;
    }

    /** Says that a replay can write the file anew, so that stopping loses nothing. */
    void markJournaled() {
        journaled = true;
    }

    /** Until {@link #cutBack}, a difference from what the file holds is an error, and changes nothing. */
    void keepPublished() {
        keepsPublished = true;
    }

    long writtenBytes() {
        return writtenBytes;
    }

    void write(byte[] bytes, int length) throws IOException {
        place(bytes, length);
        writtenBytes += length;
        draftBytes = 0;
    }

    /** Shows bytes after those written, which the next write or draft replaces. */
    void draft(byte[] bytes, int length) throws IOException {
        place(bytes, length);
        draftBytes = length;
    }

    /** Drops whatever the file holds beyond what it has been given. */
    void cutBack() throws IOException {
        long givenBytes = writtenBytes + draftBytes;
        try {
            if (keepsPublished && sizeBytes > givenBytes) {
                PublishedLines.requireAmong(file(), givenBytes, new byte[0], 0, 0, padded);
            }
            keepsPublished = false;
            truncate(givenBytes);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private void place(byte[] bytes, int length) throws IOException {
        try {
            if (file().size() != sizeBytes || System.nanoTime() - lookedNanos > LOOK_EVERY_NANOS) {
                checkUntouched();
            }
            int done = countSame(bytes, length);
            if (done < length) {
                if (keepsPublished && sizeBytes > writtenBytes + done) {
                    int line = startOfLine(bytes, done);
                    PublishedLines.requireAmong(file(), writtenBytes + line, bytes, line, length, padded);
                }
                truncate(writtenBytes + done);
            }
            append(bytes, done, length);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static int startOfLine(byte[] bytes, int within) {
        int start = within;
        while (start > 0 && bytes[start - 1] != '\n') {
            start--;
        }
        return start;
    }

    private void append(byte[] bytes, int from, int to) throws IOException {
        for (int done = from; done < to; ) {
            int count = file().append(bytes, done, to);
            done += count;
            sizeBytes += count;
        }
    }

    /** How many of these bytes the file already has in their place. */
    private int countSame(byte[] bytes, int length) throws IOException {
        int comparable = (int) Math.min(length, sizeBytes - writtenBytes);
        int same = 0;
        while (same < comparable) {
            ByteBuffer held = file().read(writtenBytes + same, comparable - same);
            int count = Math.max(1, held.remaining());
            int difference = held.mismatch(ByteBuffer.wrap(bytes, same, count));
            if (difference >= 0) {
                return same + difference;
            }
            same += count;
        }
        return same;
    }

    private void truncate(long lengthBytes) throws IOException {
        if (sizeBytes > lengthBytes) {
            file().truncate(lengthBytes);
            sizeBytes = lengthBytes;
        }
    }

    /**
     * Checks whether someone else has touched the file. A file that was only moved or removed is written anew. After any other change, a job with a journal stops; one without goes on, since its input would not come again.
     */
    void checkUntouched() throws IOException {
        lookedNanos = System.nanoTime();
        Path place = file().path;
        long actualBytes = file().size();
        boolean inPlace = file().isInPlace();
        if (actualBytes != sizeBytes) {
            String fault = actualBytes < sizeBytes ? "was cut" : "was added to by something else";
            stopIfJournaled(fault);
            String what = place + " " + fault + " while the job was writing it";
            warn(what + ". The results go on at its end.");
            if (!output.content().isText()) {
                shortfall = what + ", so it is damaged";
            } else if (actualBytes < sizeBytes) {
                shortfall = what + ", so it has only the results since then";
            }
            goOnAtEnd(actualBytes);
        }
        if (!inPlace && (!Files.exists(place) || Files.size(place) == 0)) {
            Files.createDirectories(requireNonNull(place.toAbsolutePath().getParent()));
            moveTo(place);
            warn(place + " was moved or removed while the job was writing it, and has been written anew.");
        } else if (!inPlace) {
            stopIfJournaled("was replaced");
            moveTo(Files.createTempFile(
                    requireNonNull(place.toAbsolutePath().getParent()), path.getFileName() + ".", ""));
            shortfall = place + " was replaced while the job was writing it, so the results are in " + file().path;
            warn(shortfall + ".");
        }
    }

    private void stopIfJournaled(String fault) throws OutputMismatchException {
        if (journaled) {
            String words =
                    "{} {} while the job was writing it, so the job has stopped. The journal has all its input. Put the file back as the run left it.";
            throw new OutputMismatchException(Message.of(words, path, fault), output.path());
        }
    }

    private void goOnAtEnd(long actualBytes) throws IOException {
        sizeBytes = actualBytes;
        // A header that has not been written yet is still to come.
        if (actualBytes == 0 && writtenBytes > 0) {
            append(header, 0, header.length);
        } else if (actualBytes > 0
                && output.content().isText()
                && !Arrays.equals(file().copyOf(actualBytes - 1, 1), new byte[] {'\n'})) {
            append(new byte[] {'\n'}, 0, 1);
        }
        writtenBytes = sizeBytes;
        draftBytes = 0;
    }

    /** Copies the file to another path, and goes on there. The lock keeps {@link #force} from using the old one as it closes. */
    private synchronized void moveTo(Path place) throws IOException {
        OpenFile next = OpenFile.open(place);
        try (OpenFile old = file()) {
            open = next;
            location = place;
            next.appendAllOf(old);
            next.force();
        }
    }

    /** Throws if the file at the path does not have all that it was given. */
    void requireWhole() throws IOException {
        if (open != null) {
            checkUntouched();
        }
        if (shortfall != null) {
            throw new OutputException(Message.of("Cannot write all of {}: {}.", path, shortfall), null);
        }
    }

    /** The checksum of the start and the end of what has been written. It fails if the file is shorter than that. */
    int checksum() throws IOException {
        int count = (int) Math.min(SAMPLE_BYTES, writtenBytes);
        CRC32C crc = new CRC32C();
        for (long from : new long[] {0, writtenBytes - count}) {
            ByteBuffer sample = file().read(from, count);
            if (sample.remaining() < count) {
                throw damaged("has only " + file().size() + " bytes");
            }
            crc.update(sample);
        }
        return (int) crc.getValue();
    }

    private OutputMismatchException damaged(String fault) {
        String words = "{} {}, but the run had written {} bytes to it. Put it back as the run left it.";
        return new OutputMismatchException(Message.of(words, path, fault, writtenBytes), output.path());
    }

    private void warn(String warning) {
        output.diagnostics()
                .accept(Diagnostic.of(Diagnostic.Kind.OUTPUT_DISTURBED, path.toString(), Message.text(warning)));
    }

    /** Makes what has been written durable. */
    synchronized void force() throws IOException {
        try {
            OpenFile file = open;
            if (file != null) {
                file.force();
            } else if (Files.exists(location)) {
                Folders.force(location);
                Folders.force(Folders.parentOf(location));
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Closes the file until it is next read or written. */
    synchronized void suspend() throws IOException {
        limit.closed(this);
        try (OpenFile closing = open) {
            open = null;
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private IOException failure(IOException cause) {
        return OutputException.writing(path.toString(), cause);
    }

    private OpenFile file() throws IOException {
        OpenFile file = open;
        if (file == null) {
            file = OpenFile.open(location);
            open = file;
            limit.opened(this);
        }
        return file;
    }
}
