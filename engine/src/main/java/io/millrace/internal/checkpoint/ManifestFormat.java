package io.millrace.internal.checkpoint;

import io.millrace.error.MillraceException;
import io.millrace.internal.legacy.Version1Job;
import io.millrace.internal.plan.Identity;
import io.millrace.internal.state.snapshot.SnapshotException;
import io.millrace.internal.state.snapshot.SnapshotFile;
import io.millrace.row.ColumnType;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/**
 * Owns the form of a manifest file. Its version also covers what the snapshots' slots and the scalars mean to each
 * operator.
 *
 * <pre>
 * | magic "MRMF" | version | id | journal id | sequence | clock | catalog | job | scalars | counts |
 * | sink positions | slots | files: (name, bytes, checksum)... | written bytes | pause | CRC32C of all before |
 * </pre>
 *
 * Numbers are big-endian. Bytes, text (UTF-8), lists and maps each follow a 4-byte count. Snapshot files lie beside the
 * manifest, so a directory can be moved.
 *
 * <p>The job maps each part's name to the bytes of its {@link Identity}: a tag, a kind, and a map of values. A value is text, or else has a
 * negative tag in place of the text's length. In version 1 the bytes are a sentence for {@link Version1Job}. UTF-8 never begins like a tag.
 */
public final class ManifestFormat {
    private static final int MAGIC = 0x4D52_4D46;
    private static final int VERSION = 2;
    private static final int LEAST_BYTES = 3 * Integer.BYTES;
    private static final int USUAL_OTHER_BYTES = 1024;

    // The tags of an identity's values.
    private static final int IDENTITY = -1;
    private static final int LIST = -2;
    private static final int LONG = -3;
    private static final int DOUBLE = -4;
    private static final int SPAN = -5;
    private static final int TYPE = -6;
    private static final int TRUE = -7;

    private interface Encoder<T> {
        void write(DataOutputStream out, T value) throws IOException;
    }

    private ManifestFormat() {}

    static byte[] encode(Manifest manifest) throws IOException {
        int jobBytes = manifest.encodedJob().values().stream()
                .mapToInt(ByteBuffer::remaining)
                .sum();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(jobBytes + USUAL_OTHER_BYTES);
        CRC32C crc = new CRC32C();
        DataOutputStream out = new DataOutputStream(new CheckedOutputStream(bytes, crc));
        out.writeInt(MAGIC);
        out.writeInt(VERSION);
        out.writeLong(manifest.id());
        out.writeLong(manifest.journalId().getMostSignificantBits());
        out.writeLong(manifest.journalId().getLeastSignificantBits());
        out.writeLong(manifest.sequence());
        out.writeLong(manifest.clockNanos());
        writeBytes(out, manifest.catalog());
        writeMap(out, manifest.encodedJob(), ManifestFormat::writeBytes);
        writeMap(out, manifest.scalars(), (to, values) -> writeList(to, values, DataOutputStream::writeLong));
        writeMap(out, manifest.counts(), DataOutputStream::writeLong);
        writeMap(out, manifest.sinkPositions(), ManifestFormat::writeBytes);
        writeMap(out, manifest.slots(), DataOutputStream::writeLong);
        writeList(out, manifest.files(), (to, file) -> {
            writeText(to, file.path().getFileName().toString());
            to.writeLong(file.bytes());
            to.writeInt(file.checksum());
        });
        out.writeLong(manifest.writtenBytes());
        out.writeLong(manifest.pauseNanos());
        out.writeInt((int) crc.getValue());
        return bytes.toByteArray();
    }

    /**
     * Reads a manifest, but none of its snapshots.
     *
     * @throws SnapshotException if it is missing or damaged
     * @throws MillraceException if it is sound, and of a newer version
     */
    public static Manifest read(Path file) {
        byte[] bytes;
        try {
            bytes = Files.readAllBytes(file);
        } catch (NoSuchFileException e) {
            throw new SnapshotException("The manifest " + file + " is missing");
        } catch (IOException e) {
            // That is no sign of damage, so it must not get the checkpoint passed over.
            throw new MillraceException("The manifest " + file + " cannot be read: " + e, e);
        }
        ByteBuffer in = ByteBuffer.wrap(bytes);
        int end = bytes.length - Integer.BYTES;
        if (bytes.length < LEAST_BYTES || in.getInt() != MAGIC || in.getInt(end) != checksum(bytes, end)) {
            throw new SnapshotException("The manifest " + file + " is damaged: its checksum does not match");
        }
        int version = in.getInt();
        if (version > VERSION) {
            throw new MillraceException("The checkpoint " + file + " is of version " + version
                    + ", and this Millrace reads up to version " + VERSION + ". Use a newer Millrace.");
        }
        return new Manifest(
                in.getLong(),
                new UUID(in.getLong(), in.getLong()),
                in.getLong(),
                in.getLong(),
                readBytes(in),
                readMap(in, () -> readBytes(in)),
                readMap(in, () -> readList(in, in::getLong)),
                readMap(in, in::getLong),
                readMap(in, () -> readBytes(in)),
                readMap(in, in::getLong),
                readList(in, () -> new SnapshotFile(file.resolveSibling(readText(in)), in.getLong(), in.getInt())),
                in.getLong(),
                in.getLong());
    }

    /** As {@link #read}, but empty if the manifest is missing or damaged. */
    public static Optional<Manifest> readIfSound(Path file) {
        try {
            return Optional.of(read(file));
        } catch (SnapshotException e) {
            return Optional.empty();
        }
    }

    static byte[] bytesOf(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.duplicate().get(bytes);
        return bytes;
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }

    private static void writeValue(DataOutputStream out, Object value) throws IOException {
        if (value instanceof Identity identity) {
            out.writeInt(IDENTITY);
            writeText(out, identity.kind());
            writeMap(out, identity.properties(), ManifestFormat::writeValue);
        } else if (value instanceof List<?> list) {
            out.writeInt(LIST);
            writeList(out, list, ManifestFormat::writeValue);
        } else if (value instanceof Long number) {
            out.writeInt(LONG);
            out.writeLong(number);
        } else if (value instanceof Double number) {
            out.writeInt(DOUBLE);
            out.writeDouble(number);
        } else if (value instanceof Duration span) {
            out.writeInt(SPAN);
            out.writeLong(span.toNanos());
        } else if (value instanceof ColumnType type) {
            out.writeInt(TYPE);
            writeText(out, type.toString());
        } else if (value.equals(true)) {
            out.writeInt(TRUE);
        } else {
            writeText(out, (String) value);
        }
    }

    static Map<String, ByteBuffer> encodeJob(JobIdentity job) {
        Map<String, ByteBuffer> parts = new LinkedHashMap<>();
        job.parts().forEach((name, part) -> {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try {
                writeValue(new DataOutputStream(bytes), part);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            parts.put(name, ByteBuffer.wrap(bytes.toByteArray()));
        });
        return parts;
    }

    static JobIdentity decodeJob(Map<String, ByteBuffer> encoded) {
        Map<String, Identity> parts = new LinkedHashMap<>();
        encoded.forEach((name, bytes) -> parts.put(
                name,
                bytes.getInt(0) == IDENTITY
                        ? (Identity) readValue(bytes.duplicate())
                        : Version1Job.part(name, new String(bytesOf(bytes), StandardCharsets.UTF_8))));
        return new JobIdentity(parts);
    }

    private static Object readValue(ByteBuffer in) {
        return switch (in.mark().getInt()) {
            case IDENTITY -> new Identity(readText(in), readMap(in, () -> readValue(in)));
            case LIST -> readList(in, () -> readValue(in));
            case LONG -> in.getLong();
            case DOUBLE -> in.getDouble();
            case SPAN -> Duration.ofNanos(in.getLong());
            case TYPE -> ColumnType.parse(readText(in));
            case TRUE -> true;
            default -> readText(in.reset());
        };
    }

    private static void writeBytes(DataOutputStream out, ByteBuffer bytes) throws IOException {
        out.writeInt(bytes.remaining());
        out.write(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
    }

    private static void writeText(DataOutputStream out, String text) throws IOException {
        writeBytes(out, ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8)));
    }

    private static <T> void writeList(DataOutputStream out, Collection<T> values, Encoder<T> encoder)
            throws IOException {
        out.writeInt(values.size());
        for (T value : values) {
            encoder.write(out, value);
        }
    }

    private static <T> void writeMap(DataOutputStream out, Map<String, T> map, Encoder<T> encoder) throws IOException {
        writeList(out, map.entrySet(), (to, entry) -> {
            writeText(to, entry.getKey());
            encoder.write(to, entry.getValue());
        });
    }

    private static ByteBuffer readBytes(ByteBuffer in) {
        int length = in.getInt();
        in.position(in.position() + length);
        return in.slice(in.position() - length, length);
    }

    private static String readText(ByteBuffer in) {
        return new String(bytesOf(readBytes(in)), StandardCharsets.UTF_8);
    }

    private static <T> List<T> readList(ByteBuffer in, Supplier<T> value) {
        List<T> values = new ArrayList<>();
        for (int count = in.getInt(); count > 0; count--) {
            values.add(value.get());
        }
        return values;
    }

    private static <T> Map<String, T> readMap(ByteBuffer in, Supplier<T> value) {
        Map<String, T> map = new LinkedHashMap<>();
        for (int count = in.getInt(); count > 0; count--) {
            map.put(readText(in), value.get());
        }
        return map;
    }
}
