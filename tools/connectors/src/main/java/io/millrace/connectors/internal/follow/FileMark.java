package io.millrace.connectors.internal.follow;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A followed file as it was when it was found. The journal keeps it as the name of the file's lane, as in {@code input-1/feed.csv@8192+4096:1c291ca3}. A packed file has
 * {@code =} for the plus.
 *
 * @param place the lane that the file would have if it were not followed: its argument, and its path within that
 * @param sizeBytes how much of it is read as a batch
 * @param isPacked whether that is all of a file that is no plain text
 * @param headBytes how many of its {@link LeadingBytes} the checksum covers
 */
record FileMark(String place, long sizeBytes, boolean isPacked, int headBytes, int headChecksum) {
    private static final Pattern LANE = Pattern.compile("(?s)(.+)@(\\d+)([+=])(\\d+):(\\p{XDigit}+)");

    static FileMark of(String place, long sizeBytes, boolean isPacked, LeadingBytes head) {
        int headBytes = isPacked ? head.length() : (int) Math.min(head.length(), sizeBytes);
        return new FileMark(place, sizeBytes, isPacked, headBytes, head.checksum(headBytes));
    }

    static Optional<FileMark> ofLane(String lane) {
        return Optional.of(LANE.matcher(lane))
                .filter(Matcher::matches)
                .map(parts -> new FileMark(
                        parts.group(1),
                        Long.parseLong(parts.group(2)),
                        parts.group(3).equals("="),
                        Integer.parseInt(parts.group(4)),
                        Integer.parseUnsignedInt(parts.group(5), 16)));
    }

    /** The bounded lane, for what the file had when it was found. */
    String batchLane() {
        return place + "@" + sizeBytes + (isPacked ? "=" : "+") + headBytes + ":" + Integer.toHexString(headChecksum);
    }

    /** The live lane, for what it has gained since. */
    String liveLane() {
        return batchLane() + " live";
    }

    boolean matches(LeadingBytes head) {
        return head.length() >= headBytes && head.checksum(headBytes) == headChecksum;
    }

    boolean isAt(Path path) {
        try {
            return matches(LeadingBytes.of(path));
        } catch (IOException goneOrCutShort) {
            return false;
        }
    }

    /** The file's name, without its folders. */
    String name() {
        return place.substring(place.lastIndexOf('/') + 1);
    }

    /** The place up to that name. */
    String folder() {
        return place.substring(0, place.lastIndexOf('/') + 1);
    }
}
