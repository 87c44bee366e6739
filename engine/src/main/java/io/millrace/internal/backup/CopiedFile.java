package io.millrace.internal.backup;

import io.millrace.internal.journal.read.FilePrefix;
import java.util.List;

/**
 * A file of a run's directory, as a backup has it.
 *
 * @param path within the directory, with slashes
 * @param checksum what the file's own format gives to tell it from another of its name, or 0
 * @param lastEntryPosition for a file of the journal, as in {@link FilePrefix}; otherwise 0
 * @param pieces end to end, from its first byte
 */
record CopiedFile(String path, long checksum, int lastEntryPosition, List<Piece> pieces) {
    /** A piece of this size is never joined to another. */
    private static final int FINAL_BYTES = Piece.MAX_BYTES / 2;

    private static final int JOINED_PIECES = 16;
    private static final int JOINED_GROWTH = 8;

    long bytes() {
        return pieces.isEmpty() ? 0 : pieces.get(pieces.size() - 1).end();
    }

    boolean isOfJournal() {
        return lastEntryPosition > 0;
    }

    FilePrefix prefix() {
        return new FilePrefix(bytes(), lastEntryPosition, checksum);
    }

    /**
     * The pieces that stay as they are when the file has grown to a length. The small ones at its end go up again with the new bytes
     * once they make a final piece together, or are many and make one far larger than their first. So a slow feed leaves few
     * objects, and no byte goes up more than a few times.
     */
    List<Piece> piecesKeptAt(long newBytes) {
        int first = pieces.size();
        while (first > 0 && pieces.get(first - 1).length() < FINAL_BYTES) {
            first--;
        }
        for (int i = first; i < pieces.size() && newBytes > bytes(); i++) {
            long joinedBytes = newBytes - pieces.get(i).offset();
            if (joinedBytes >= FINAL_BYTES
                    || (pieces.size() - i >= JOINED_PIECES
                            && joinedBytes
                                    >= (long) JOINED_GROWTH * pieces.get(i).length())) {
                return pieces.subList(0, i);
            }
        }
        return pieces;
    }
}
