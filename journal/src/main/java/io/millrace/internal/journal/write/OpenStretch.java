package io.millrace.internal.journal.write;

import io.millrace.internal.journal.format.StretchFile;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A {@link io.millrace.internal.journal.format.Stretch} that is still growing. It is used again for the next. */
final class OpenStretch {
    private static final int NO_ROWS = -1;

    // By source.
    private int[] columns = {};
    private long[] least = {};
    private long[] greatest = {};

    private int sources;
    private long firstSequence;
    private long lastSequence;
    private int lastPosition;
    private long lastClockNanos;
    private long bytes;

    long bytes() {
        return bytes;
    }

    /** Whether an entry comes right after its last. */
    boolean isFollowedBy(long sequence) {
        return bytes > 0 && sequence == lastSequence + 1;
    }

    void addEntry(long sequence, int position, long clockNanos, int entryBytes) {
        firstSequence = bytes == 0 ? sequence : firstSequence;
        lastSequence = sequence;
        lastPosition = position;
        lastClockNanos = clockNanos;
        bytes += entryBytes;
    }

    void addTimes(int source, int column, long leastTime, long greatestTime) {
        if (source >= columns.length) {
            int known = columns.length;
            columns = Arrays.copyOf(columns, source + 1);
            least = Arrays.copyOf(least, source + 1);
            greatest = Arrays.copyOf(greatest, source + 1);
            Arrays.fill(columns, known, columns.length, NO_ROWS);
        }
        boolean isFirst = columns[source] == NO_ROWS;
        sources += isFirst ? 1 : 0;
        columns[source] = column;
        least[source] = isFirst ? leastTime : Math.min(least[source], leastTime);
        greatest[source] = isFirst ? greatestTime : Math.max(greatest[source], greatestTime);
    }

    int recordBytes() {
        return (int) StretchFile.recordBytes(sources);
    }

    void write(StretchFile format, ByteBuffer into) {
        int start = into.position();
        StretchFile.begin(into, sources, firstSequence, lastSequence, lastPosition, lastClockNanos);
        for (int source = 0; source < columns.length; source++) {
            if (columns[source] != NO_ROWS) {
                StretchFile.putTimes(into, source, columns[source], least[source], greatest[source]);
            }
        }
        format.seal(into, start);
    }

    void clear() {
        if (bytes > 0) {
            Arrays.fill(columns, NO_ROWS);
            sources = 0;
            bytes = 0;
        }
    }
}
