package io.millrace.internal.entry;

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

    private final int index;
    private final String name;
    private final boolean bounded;
    private volatile boolean ended;
    private boolean leftOut;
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
        lane.positionBytes = in.readShort();
        lane.position = new byte[Math.max(0, lane.positionBytes)];
        in.readFully(lane.position);
        return lane;
    }

    void write(DataOutput out) throws IOException {
        out.writeUTF(name);
        out.writeBoolean(bounded);
        out.writeByte((ended ? ENDED_FLAG : 0) | (leftOut ? LEFT_OUT_FLAG : 0));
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
