package io.millrace.internal.journal.format;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.zip.CRC32C;

/**
 * The index beside a journal file, which lists its {@linkplain Stretch stretches}. It only saves time: it is never forced, and
 * entries that it lacks are read.
 *
 * <pre>
 * file:    magic "MRTI" | version (4) | records
 * record:  sources (4) | first sequence (8) | last sequence (8) | last position (4) | last clock (8) | times | CRC32C (4)
 * times:   source (4) | column (4) | least (8) | greatest (8)
 * </pre>
 *
 * Numbers are little-endian. The checksum is of the journal's id and the rest of the record.
 */
public final class StretchFile {
    private static final String SUFFIX = ".times";
    private static final int MAGIC = 'M' | 'R' << 8 | 'T' << 16 | 'I' << 24;
    private static final int VERSION = 1;
    private static final int HEADER_BYTES = 8;
    private static final int BARE_RECORD_BYTES = 36;
    private static final int TIMES_BYTES = 24;

    private final CRC32C checksum = new CRC32C();
    private final byte[] journalId;

    public StretchFile(UUID journalId) {
        this.journalId = ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(journalId.getMostSignificantBits())
                .putLong(journalId.getLeastSignificantBits())
                .array();
    }

    /** Where the index of a journal file is, or would be. */
    public static Path beside(Path journalFile) {
        String name = String.valueOf(journalFile.getFileName());
        return journalFile.resolveSibling(name.substring(0, name.length() - FileNames.SUFFIX.length()) + SUFFIX);
    }

    public static ByteBuffer newBuffer(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    public static void putHeader(ByteBuffer into) {
        into.putInt(MAGIC).putInt(VERSION);
    }

    public static long recordBytes(int sources) {
        return BARE_RECORD_BYTES + (long) sources * TIMES_BYTES;
    }

    /** Begins a record, which goes on with {@link #putTimes} for each source, and ends with {@link #seal}. */
    public static void begin(
            ByteBuffer into,
            int sources,
            long firstSequence,
            long lastSequence,
            int lastPosition,
            long lastClockNanos) {
        into.putInt(sources)
                .putLong(firstSequence)
                .putLong(lastSequence)
                .putInt(lastPosition)
                .putLong(lastClockNanos);
    }

    public static void putTimes(ByteBuffer into, int source, int column, long least, long greatest) {
        into.putInt(source).putInt(column).putLong(least).putLong(greatest);
    }

    public void seal(ByteBuffer into, int recordStart) {
        into.putInt(checksum(into, recordStart, into.position()));
    }

    @SuppressWarnings("ByteBufferBackingArray") // The buffer was allocated here.
    private int checksum(ByteBuffer bytes, int from, int to) {
        checksum.reset();
        checksum.update(journalId, 0, journalId.length);
        checksum.update(bytes.array(), from, to - from);
        return (int) checksum.getValue();
    }

    /** The stretches of a journal file, up to the first whose record is not sound. There are none if the index cannot be read. */
    public List<Stretch> read(Path journalFile) {
        ByteBuffer in;
        try {
            in = ByteBuffer.wrap(Files.readAllBytes(beside(journalFile))).order(ByteOrder.LITTLE_ENDIAN);
        } catch (IOException absentOrUnreadable) {
            return List.of();
        }
        List<Stretch> stretches = new ArrayList<>();
        if (in.remaining() >= HEADER_BYTES && in.getInt() == MAGIC && in.getInt() == VERSION) {
            while (hasSoundRecord(in)) {
                stretches.add(readRecord(in));
            }
        }
        return stretches;
    }

    private boolean hasSoundRecord(ByteBuffer in) {
        int sources = in.remaining() < BARE_RECORD_BYTES ? -1 : in.getInt(in.position());
        if (sources < 0 || recordBytes(sources) > in.remaining()) {
            return false;
        }
        int end = in.position() + (int) recordBytes(sources) - Integer.BYTES;
        return in.getInt(end) == checksum(in, in.position(), end);
    }

    private static Stretch readRecord(ByteBuffer in) {
        int sources = in.getInt();
        List<Stretch.Times> times = new ArrayList<>(sources);
        Stretch stretch = new Stretch(in.getLong(), in.getLong(), in.getInt(), in.getLong(), times);
        for (int i = 0; i < sources; i++) {
            times.add(new Stretch.Times(in.getInt(), in.getInt(), in.getLong(), in.getLong()));
        }
        in.getInt();
        return stretch;
    }
}
