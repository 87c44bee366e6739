package io.millrace.internal.entry;

import io.millrace.error.MillraceException;
import org.jspecify.annotations.Nullable;

/** The types of journal entry. The codes are stored, so they never change. */
public enum EntryType {
    /** A lane begins. The tail is its name. */
    OPEN_LANE(1),
    /** Rows and rejects of one lane. The tail, if there is one, is the lane's position after them. */
    ROWS(2),
    /** A lane will have no more rows. */
    END_LANE(3),
    /** All input has ended. */
    FINISH(4),
    /** The journal clock has moved. */
    TICK(5),
    /** A writer has advanced its lane's watermark. The tail is the time that it gave, in 8 bytes. */
    WATERMARK(6),
    /** A lane is quiet. The tail is for how many nanoseconds, since its last input or the run's start, in 8 bytes. */
    QUIET(7),
    /** A lane holds no other back, until its next row or watermark. */
    LEAVE_OUT(8),
    /** A lane forgets its times, as if it had just been opened. */
    RESET_LANE(9),
    /** Parameters have new values from the next entry on. The tail lists them as {@link JournaledParameters} says. */
    SET_PARAMETERS(10);

    private static final @Nullable EntryType[] BY_CODE = new EntryType[256];

    static {
        for (EntryType type : values()) {
            BY_CODE[type.code] = type;
        }
    }

    private final int code;

    EntryType(int code) {
        this.code = code;
    }

    /** Whether an entry of this type concerns one lane of one source. */
    public boolean hasLane() {
        return this != FINISH && this != TICK && this != SET_PARAMETERS;
    }

    /** Whether the tail is a time or a span. */
    public boolean hasNanos() {
        return this == WATERMARK || this == QUIET;
    }

    byte code() {
        return (byte) code;
    }

    static EntryType of(byte code) {
        EntryType type = BY_CODE[Byte.toUnsignedInt(code)];
        if (type == null) {
            throw new MillraceException(
                    "The journal holds an entry of type " + code + ", which needs a newer version of Millrace.");
        }
        return type;
    }
}
