package io.millrace.connectors.internal.kafka;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.commons.io.IOUtils;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Records that wait for their commit: in memory, and beyond a MiB in a file that ends with the process. All are added
 * before any is taken, and one thread at a time uses it.
 */
final class Spool implements Closeable {
    private static final int MEMORY_BYTES = 1 << 20;
    private static final int NONE = -1;

    /** What an entry takes besides its key and value, roughly, both here and in a transaction. */
    private static final int ENTRY_BYTES = 32;

    private final Path directory;
    private final ByteArrayOutputStream newest = new ByteArrayOutputStream();
    private final DataOutputStream out = new DataOutputStream(newest);
    private @Nullable FileChannel older;
    private @Nullable DataInputStream in;
    private long records;

    /** @param count how many results the run has, once this record is committed */
    @SuppressWarnings("ArrayRecordComponent") // It only carries the arrays, and is never compared.
    record HeldRecord(
            long count, long stampMillis, @Nullable Integer partition, byte @Nullable [] key, byte[] value) {
        ProducerRecord<byte[], byte[]> toRecord(String topic, ResultTag tag) {
            return new ProducerRecord<>(topic, partition, stampMillis, key, value, List.of(tag.header(count)));
        }
    }

    Spool(Path directory) {
        this.directory = directory;
    }

    void add(HeldRecord entry) throws IOException {
        out.writeLong(entry.count);
        out.writeLong(entry.stampMillis);
        out.writeInt(entry.partition == null ? NONE : entry.partition);
        byte[] key = entry.key;
        out.writeInt(key == null ? NONE : key.length);
        if (key != null) {
            out.write(key);
        }
        out.writeInt(entry.value.length);
        out.write(entry.value);
        records++;
        if (newest.size() >= MEMORY_BYTES) {
            spill();
        }
    }

    private void spill() throws IOException {
        try {
            if (older == null) {
                Path file = directory.resolve(UUID.randomUUID() + ".spool");
                older = FileChannel.open(file, CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE);
            }
            newest.writeTo(Channels.newOutputStream(older));
            newest.reset();
        } catch (IOException e) {
            throw new IOException(
                    "results cannot wait in " + directory + " (" + e.getMessage() + "). Make room there", e);
        }
    }

    boolean hasNext() {
        return records > 0;
    }

    /** The next entries, until they have so many bytes or there are no more. */
    List<HeldRecord> take(int bytes) throws IOException {
        List<HeldRecord> entries = new ArrayList<>();
        for (long room = bytes; room > 0 && hasNext(); ) {
            HeldRecord entry = next();
            entries.add(entry);
            room -= entry.value.length + ENTRY_BYTES;
        }
        return entries;
    }

    private HeldRecord next() throws IOException {
        if (in == null) {
            InputStream all = new ByteArrayInputStream(newest.toByteArray());
            if (older != null) {
                all = new BufferedInputStream(new SequenceInputStream(Channels.newInputStream(older.position(0)), all));
            }
            in = new DataInputStream(all);
        }
        long count = in.readLong();
        long stampMillis = in.readLong();
        int partition = in.readInt();
        int keyBytes = in.readInt();
        byte[] key = keyBytes == NONE ? null : in.readNBytes(keyBytes);
        records--;
        return new HeldRecord(
                count, stampMillis, partition == NONE ? null : partition, key, in.readNBytes(in.readInt()));
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(older);
    }
}
