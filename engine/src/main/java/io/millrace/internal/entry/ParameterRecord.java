package io.millrace.internal.entry;

import io.millrace.row.ColumnType;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/**
 * What a journal knows of one parameter. Values are text, so that a job may declare the parameter with any type that holds them.
 *
 * @param first its first value, which also holds for the entries from before it was declared
 * @param defaultValue the default that the job declared when it last started
 */
public record ParameterRecord(
        String name, ColumnType type, String first, String defaultValue, String value, Status status) {
    /** The ordinals are stored, so new ones go last. */
    public enum Status {
        /** The job has it, and no entry has said so yet. */
        ASSUMED,
        JOURNALED,
        /** The job no longer has it. Its values are kept for replays, and in case it comes back. */
        DROPPED
    }

    /** A parameter that has had only one value, and no entry. */
    public static ParameterRecord assumed(String name, ColumnType type, String value) {
        return new ParameterRecord(name, type, value, value, value, Status.ASSUMED);
    }

    public ParameterRecord with(String newValue, Status newStatus) {
        return new ParameterRecord(name, type, first, defaultValue, newValue, newStatus);
    }

    @SuppressWarnings("EnumOrdinal")
    void write(DataOutput out) throws IOException {
        for (String text : List.of(name, type.toString(), first, defaultValue, value)) {
            out.writeUTF(text);
        }
        out.writeByte(status.ordinal());
    }

    static ParameterRecord read(DataInput in) throws IOException {
        String name = in.readUTF();
        ColumnType type = ColumnType.parse(in.readUTF());
        String first = in.readUTF();
        String defaultValue = in.readUTF();
        String value = in.readUTF();
        int status = in.readUnsignedByte();
        if (status >= Status.values().length) {
            throw new IOException("a parameter has the status " + status);
        }
        return new ParameterRecord(name, type, first, defaultValue, value, Status.values()[status]);
    }
}
