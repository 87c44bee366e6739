package io.millrace.connectors.internal.follow;

import io.millrace.connectors.input.ByteSource;
import io.millrace.diagnostic.Message;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A file as a live stream, which waits at its end for more. It ends once the file has lost its name and been quiet for a moment. */
final class GrowingFile extends InputStream implements ByteSource {
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    /** A writer goes on with a renamed file until it has been told of the rotation. */
    private static final long AFTER_ROTATION_NANOS = TimeUnit.SECONDS.toNanos(1);
    /** After this it lets go of the file, and the next growth opens it again. */
    private static final long LONG_QUIET_NANOS = TimeUnit.MINUTES.toNanos(10);

    private static final long HALF_LINE_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final int KEPT_BYTES = 256;

    private final FoundFile file;
    private final FileOpener opener;
    private final BooleanSupplier stopped;
    private final FileChannel channel;
    private final ByteBuffer header;
    /** The bytes before {@link #offset}, by which it sees that the file has been emptied and written anew. */
    private final ByteBuffer last = ByteBuffer.allocate(KEPT_BYTES).limit(0);

    private final ByteBuffer again = ByteBuffer.allocate(KEPT_BYTES);
    private final AtomicLong offset = new AtomicLong();

    private volatile long emptyAtNanos = System.nanoTime();
    private volatile boolean hasLetGo;
    private boolean hasWarned;

    GrowingFile(FoundFile file, FileOpener opener, BooleanSupplier stopped) throws IOException {
        this.opener = opener;
        this.file = file;
        header = ByteBuffer.wrap(file.header().getBytes(StandardCharsets.ISO_8859_1));
        this.stopped = stopped;
        channel = FileChannel.open(file.path());
        // Another file may have taken the path since it was found.
        hasLetGo = !file.isStillThere();
    }

    @Override
    public String name() {
        return file.path().toString();
    }

    @Override
    public boolean isLive() {
        return true;
    }

    @Override
    public Optional<Path> path() {
        return Optional.of(file.named());
    }

    @Override
    public InputStream open() {
        return this;
    }

    /** How many bytes it has given. */
    long givenBytes() {
        return offset.get() + header.position();
    }

    /** The last moment, by {@link System#nanoTime}, at which it had given all that the file had. */
    long emptyAtNanos() {
        return emptyAtNanos;
    }

    /** Whether it throws so that its reader ends without taking half a line for a row. That is no failure. */
    boolean hasLetGo() {
        return hasLetGo;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] into, int from, int length) throws IOException {
        if (header.hasRemaining()) {
            int count = Math.min(length, header.remaining());
            header.get(into, from, count);
            return count;
        }
        for (long since = System.nanoTime(); ; LockSupport.parkNanos(POLL_NANOS)) {
            long now = System.nanoTime();
            int count = channel.read(ByteBuffer.wrap(into, from, length), offset.get());
            if (hasLetGo || !isAsItWas() || stopped.getAsBoolean() || (count < 0 && now - since > LONG_QUIET_NANOS)) {
                hasLetGo = true;
                throw new IOException("it is no longer followed");
            }
            if (count >= 0) {
                int kept = Math.min(count, KEPT_BYTES);
                last.position(Math.max(0, last.limit() + kept - KEPT_BYTES))
                        .compact()
                        .put(into, from + count - kept, kept)
                        .flip();
                offset.addAndGet(count);
                return count;
            }
            emptyAtNanos = now;
            if (now - since > HALF_LINE_NANOS && !hasWarned && isInALine()) {
                hasWarned = true;
                opener.warn(
                        file.path(),
                        Message.of(
                                "{} ends without a line break. Its last line is not read until it gets one, since it may be half written.",
                                name()));
            }
            if (file.isPacked() || (now - since > AFTER_ROTATION_NANOS && !file.hasItsName())) {
                return -1;
            }
        }
    }

    private boolean isInALine() {
        return last.hasRemaining() && "\n\0]}".indexOf(last.get(last.limit() - 1)) < 0;
    }

    private boolean isAsItWas() throws IOException {
        channel.read(again.clear().limit(last.limit()), offset.get() - last.limit());
        return again.flip().equals(last);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
