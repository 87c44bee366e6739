package io.millrace.internal.entry;

import io.millrace.internal.time.Nanos;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;

/**
 * The state of one lane, as the journal's entries so far have left it. It belongs to the thread that owns the
 * {@link JournalCatalog}, but any thread may ask whether it has ended.
 */
public final class LaneRecord {
    private static final int NO_POSITION = -1;
    private static final int ENDED_FLAG = 1;
    private static final int LEFT_OUT_FLAG = 2;
    private static final int GREATEST_TIME_FLAG = 4;

    private final int index;
    private final String name;
    private final boolean bounded;
    private volatile boolean ended;
    private boolean leftOut;
    private long greatestTime = Nanos.BEGINNING;
    private byte[] position = new byte[0];
    private int positionBytes = NO_POSITION;

    LaneRecord(int index, String name, boolean bounded) {
        this.index = index;
        this.name = name;
        this.bounded = bounded;
    }

    static LaneRecord read(int index, DataInput in) throws IOException {
        LaneRecord lane = new LaneRecord(index, in.readUTF(), in.readBoolean());
        int flags = in.readByte();
        lane.ended = (flags & ENDED_FLAG) != 0;
        lane.leftOut = (flags & LEFT_OUT_FLAG) != 0;
        lane.greatestTime = (flags & GREATEST_TIME_FLAG) != 0 ? in.readLong() : Nanos.END;
        lane.positionBytes = in.readShort();
        lane.position = new byte[Math.max(0, lane.positionBytes)];
        in.readFully(lane.position);
        return lane;
    }

    void write(DataOutput out) throws IOException {
        out.writeUTF(name);
        out.writeBoolean(bounded);
        out.writeByte((ended ? ENDED_FLAG : 0) | (leftOut ? LEFT_OUT_FLAG : 0) | GREATEST_TIME_FLAG);
        out.writeLong(greatestTime);
        out.writeShort(positionBytes);
        out.write(position, 0, Math.max(0, positionBytes));
    }

    public int index() {
        return index;
    }

    public String name() {
        return name;
    }

    public boolean isBounded() {
        return bounded;
    }

    public boolean isEnded() {
        return ended;
    }

    /** A copy of the last position. */
    public Optional<ByteBuffer> position() {
        return positionBytes == NO_POSITION
                ? Optional.empty()
                : Optional.of(ByteBuffer.wrap(Arrays.copyOf(position, positionBytes)));
    }

    /** Whether it holds no other lane back. */
    public boolean isLeftOut() {
        return leftOut;
    }

    /**
     * No row so far has had a later event time, which tells an upgrade how far a pruned journal's missing rows reach. It is the beginning of
     * time before the first row, and the end if the journal has not said, as in version 1.
     */
    public long greatestTime() {
        return greatestTime;
    }

    void noteRows(Entry entry) {
        greatestTime = Math.max(greatestTime, entry.isPacked() ? entry.greatestTime() : Nanos.END);
    }

    void setLeftOut(boolean now) {
        leftOut = now;
    }

    void end() {
        ended = true;
    }

    void takePosition(Entry entry, int tailBytes) {
        if (position.length < tailBytes) {
            position = new byte[tailBytes];
        }
        entry.copyTail(position, tailBytes);
        positionBytes = tailBytes;
    }
}
