package io.millrace.sql.internal.expression.eval;

/**
 * Some positions of a batch, in rising order. A method that sets it may be given this selection itself as its first
 * argument, since it never writes ahead of where it reads.
 */
public final class SelectedRows {
    /** Only the first {@link #count} mean something. */
    public int[] positions = {};

    public int count;

    /** Takes an array of positions without copying it. */
    public void wrap(int[] others, int otherCount) {
        // Storing a reference costs a collector barrier, and this one seldom changes.
        if (positions != others) {
            positions = others;
        }
        count = otherCount;
    }

    public void set(SelectedRows rows) {
        if (positions != rows.positions) {
            System.arraycopy(rows.positions, 0, positions, 0, rows.count);
        }
        count = rows.count;
    }

    /** Becomes those of the rows whose result is null, or else those whose result is not. */
    public void setWhereNull(SelectedRows rows, ResultVector results, boolean isNull) {
        int[] from = rows.positions;
        int[] into = positions;
        int kept = 0;
        for (int i = 0, end = rows.count; i < end; i++) {
            int position = from[i];
            into[kept] = position;
            kept += results.isNull(position) == isNull ? 1 : 0;
        }
        count = kept;
    }

    /** Becomes the rows without some of them. {@code unwanted} holds no others. */
    public void setDifference(SelectedRows rows, SelectedRows unwanted) {
        int[] from = rows.positions;
        int[] dropped = unwanted.positions;
        int[] into = positions;
        int read = 0;
        int kept = 0;
        for (int end = unwanted.count; read - kept < end; read++) {
            int position = from[read];
            int comesBeforeNextDropped = (position - dropped[read - kept]) >>> 31;
            into[kept] = position;
            kept += comesBeforeNextDropped;
        }
        int rest = rows.count - read;
        System.arraycopy(from, read, into, kept, rest);
        count = kept + rest;
    }

    /** Keeps only the positions that another has too. */
    public void retainAll(SelectedRows other) {
        int kept = 0;
        int next = 0;
        for (int i = 0; i < count; i++) {
            while (next < other.count && other.positions[next] < positions[i]) {
                next++;
            }
            if (next < other.count && other.positions[next] == positions[i]) {
                positions[kept++] = positions[i];
            }
        }
        count = kept;
    }

    /** Adds positions, of which it has none yet. */
    public void addAll(SelectedRows other) {
        int mine = count - 1;
        for (int theirs = other.count - 1; theirs >= 0; theirs--) {
            for (; mine >= 0 && positions[mine] > other.positions[theirs]; mine--) {
                positions[mine + theirs + 1] = positions[mine];
            }
            positions[mine + theirs + 1] = other.positions[theirs];
        }
        count += other.count;
    }
}
