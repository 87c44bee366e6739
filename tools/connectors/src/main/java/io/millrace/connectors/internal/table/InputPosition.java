package io.millrace.connectors.internal.table;

import io.millrace.connectors.input.BatchReader;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.internal.records.Fingerprint;
import io.millrace.diagnostic.Setting;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * How far a lane has read its input, as it is journaled with each batch. Mutable. The journal checksums it.
 *
 * <pre>
 *  0  magic "MRIP"        4  version           (little-endian)
 *  8  inputs             12  layout checksum
 * 16  records, rejected ones too
 * 24  line of the last record
 * 32  greatest event time
 * 40  uncompressed offset at the end of the last record
 * 48  uncompressed offset at the end of the first record
 * 56  CRC32C up to the last's end       60  CRC32C up to the first's end
 * 64  likewise the offset, and at 72 the CRC32C, of the lane's very first record: from version 2, which a second pipe begins
 * 76  in version 3, which a source of batches has: the records before the connector's own position, and from 84 that position.
 *     Its offsets are counts of records, and its checksums are hashes of the values that the job takes.
 * </pre>
 */
public final class InputPosition {
    private static final int MAGIC = 0x5049_524D;
    private static final int VERSION = 3;

    private static final int ORIGIN_OFFSET = 64;
    private static final int BEFORE_OWN_OFFSET = 76;
    private static final int OWN_OFFSET = 84;

    public final int inputs;
    public final int layoutChecksum;

    /** The fingerprint up to the first record that was not skipped. */
    public final Fingerprint first = new Fingerprint();

    /** The same for the lane's first pipe, if this is a later one; otherwise empty. */
    public final Fingerprint origin = new Fingerprint();

    public final Fingerprint last = new Fingerprint();
    public long records;
    public long line;
    public long greatestTime = Long.MIN_VALUE;

    /** Whether it goes into a journal. Otherwise nothing will compare the fingerprints, and a source of batches spares itself their hashes. */
    public boolean isKept = true;

    /** Whether it is of a source of batches, whose fingerprints are of values and not of text. */
    boolean isTyped;

    /** What such a source's {@link BatchReader#position} gave, and how many records came before that. */
    final ByteBuffer own = ByteBuffer.allocate(BatchReader.MAX_POSITION_BYTES);

    long recordsBeforeOwn;

    private final ByteBuffer encoded = ByteBuffer.allocate(OWN_OFFSET).order(ByteOrder.LITTLE_ENDIAN);

    public InputPosition(int inputs, int layoutChecksum) {
        this.inputs = inputs;
        this.layoutChecksum = layoutChecksum;
    }

    public static boolean isOne(ByteBuffer stored) {
        ByteBuffer bytes = stored.slice().order(ByteOrder.LITTLE_ENDIAN);
        return bytes.remaining() >= Long.BYTES && bytes.getInt() == MAGIC;
    }

    public static InputPosition read(ByteBuffer stored) {
        ByteBuffer bytes = stored.slice().order(ByteOrder.LITTLE_ENDIAN);
        if (!isOne(stored)) {
            throw new InputException(
                    "The journal was not written from files or pipes, so they cannot resume it. Use another {}.",
                    Setting.DIR);
        }
        int version = bytes.position(Integer.BYTES).getInt();
        if (version > VERSION) {
            throw new InputException(
                    "The journal's input positions have version {}, and this Millrace reads up to version {}. Use a newer one.",
                    version,
                    VERSION);
        }
        InputPosition position = new InputPosition(bytes.getInt(), bytes.getInt());
        position.records = bytes.getLong();
        position.line = bytes.getLong();
        position.greatestTime = bytes.getLong();
        long lastLength = bytes.getLong();
        long firstLength = bytes.getLong();
        position.last.set(lastLength, bytes.getInt());
        position.first.set(firstLength, bytes.getInt());
        if (version > 1) {
            position.origin.set(bytes.getLong(), bytes.getInt());
        }
        position.isTyped = version == VERSION;
        if (position.isTyped) {
            position.recordsBeforeOwn = bytes.getLong();
            position.own.put(bytes);
        }
        return position;
    }

    /** Takes up another position of the same input, once the records up to there have been passed over. */
    public void goOnFrom(InputPosition other) {
        records = other.records;
        line = other.line;
        first.set(other.first);
        origin.set(other.origin);
        greatestTime = other.greatestTime;
    }

    public void write(ByteBuffer into) {
        boolean hasOrigin = origin.lengthBytes() > 0;
        encoded.clear()
                .putInt(MAGIC)
                .putInt(isTyped ? VERSION : hasOrigin ? 2 : 1)
                .putInt(inputs)
                .putInt(layoutChecksum)
                .putLong(records)
                .putLong(line)
                .putLong(greatestTime)
                .putLong(last.lengthBytes())
                .putLong(first.lengthBytes())
                .putInt(last.checksum())
                .putInt(first.checksum())
                .putLong(origin.lengthBytes())
                .putInt(origin.checksum())
                .putLong(recordsBeforeOwn);
        into.put(encoded.array(), 0, isTyped ? OWN_OFFSET : hasOrigin ? BEFORE_OWN_OFFSET : ORIGIN_OFFSET)
                .put(own.array(), 0, isTyped ? own.position() : 0);
    }
}
