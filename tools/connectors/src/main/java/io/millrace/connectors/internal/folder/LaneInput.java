package io.millrace.connectors.internal.folder;

import io.millrace.connectors.input.InputSource;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;

/**
 * An input that feeds one lane: an argument, or one of the files of a folder.
 *
 * @param lane the lane's name. An argument's goes by its place and not its path, so that a moved file is still checked against the journal. A folder's
 *     file adds its path within the folder.
 * @param partitions the columns that its folders give it
 */
public record LaneInput(InputSource source, String lane, List<PartitionColumn> partitions) {
    private static final int MOST_PATH_CHARS = 150;

    /** The lane of the argument with this index, from 0. */
    public static String laneOf(int index) {
        return "input-" + (index + 1);
    }

    public static String laneOf(int index, String file) {
        String tail = file.substring(Math.max(0, file.length() - MOST_PATH_CHARS));
        return laneOf(index) + "/"
                + (tail.equals(file) ? "" : UUID.nameUUIDFromBytes(file.getBytes(StandardCharsets.UTF_8))) + tail;
    }
}
