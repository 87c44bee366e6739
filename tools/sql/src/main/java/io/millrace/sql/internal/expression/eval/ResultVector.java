package io.millrace.sql.internal.expression.eval;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.batch.TextPool;
import io.millrace.internal.batch.Vector;
import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;
import java.util.Arrays;

/**
 * What one node of an expression gave for the rows that it was last evaluated on, by position. Its vector is made when
 * it is first needed, and is no longer than the batches so far. A constant has one position, which stands for all.
 *
 * <p>A wide decimal within an expression may be any number of 38 digits, even one that its type cannot hold: a later
 * ROUND or comparison can still use it. Such a <em>misfit</em> is kept at a scale of its own.
 */
public final class ResultVector {
    private static final Vector NONE = new Vector(ColumnType.BOOL, 0);
    private static final byte[] NO_SCALES = {};
    private static final byte FITS = -1;

    private final ColumnType type;
    private Vector vector = NONE;
    private int mask = -1;
    private boolean hasMisfits;

    /** Each misfit's scale, and {@link #FITS} elsewhere. It means something only while there are misfits. */
    private byte[] scales = NO_SCALES;

    ResultVector(ColumnType type) {
        this.type = type;
    }

    /** Clears the results for a new batch. Each position below the capacity may then be set once, in any order. */
    public void begin(int capacity) {
        reserve(capacity);
        vector.clear();
        hasMisfits = false;
    }

    /** The positions that there is room for. */
    int capacity() {
        return vector.words().length;
    }

    public void reserve(int capacity) {
        if (vector.words().length < capacity) {
            vector = new Vector(type, capacity);
        }
    }

    /** Uses an input column's vector as the results, without copying it. */
    @SuppressWarnings("ReferenceEquality") // Storing a reference costs a collector barrier.
    void share(Vector column) {
        if (vector != column) {
            vector = column;
        }
    }

    /** Lets position 0 stand for every position from now on. */
    void makeConstant() {
        mask = 0;
    }

    /** A position's result is at {@code position & mask()}, so that one loop reads vectors and constants alike. */
    public int mask() {
        return mask;
    }

    public Vector vector() {
        return vector;
    }

    long[] words() {
        return vector.words();
    }

    long[] highs() {
        return vector.highs();
    }

    public boolean isWide() {
        return type.family() == ColumnType.Family.DECIMAL && type.precision() > ColumnType.MAX_NARROW_DIGITS;
    }

    public boolean hasNulls() {
        return vector.hasNulls();
    }

    public boolean isNull(int position) {
        return vector.isNull(position & mask);
    }

    public boolean hasMisfits() {
        return hasMisfits;
    }

    boolean isMisfit(int position) {
        return hasMisfits && scales[position & mask] != FITS;
    }

    /** Whether the first word of each of these exact numbers is all of it, at the scale of the type. */
    public boolean fitWords(SelectedRows rows) {
        if (!vector.isWide()) {
            return true;
        }
        if (type.isFloating()) {
            return false;
        }
        int[] positions = rows.positions;
        long[] words = words();
        long[] highs = highs();
        long excess = 0;
        for (int i = 0; i < rows.count; i++) {
            int at = positions[i] & mask;
            excess |= highs[at] ^ (words[at] >> 63);
        }
        return excess == 0 && !hasMisfits;
    }

    void getWide(int position, Decimal into) {
        int at = position & mask;
        if (isMisfit(at)) {
            into.set(highs()[at], words()[at], scales[at]);
        } else {
            vector.getDecimal(at, into);
        }
    }

    /** Sets a wide decimal. It may change the number's scale. */
    void setWide(int position, Decimal number) {
        if (!vector.trySetDecimal(position, number)) {
            markMisfit(position, number.scale());
            vector.setDecimal(position, number.high(), number.low());
        }
    }

    private void markMisfit(int position, int scale) {
        if (!hasMisfits) {
            if (scales.length < words().length) {
                scales = new byte[words().length];
            }
            Arrays.fill(scales, FITS);
            hasMisfits = true;
        }
        scales[position] = (byte) scale;
    }

    public void setNulls(SelectedRows rows) {
        for (int i = 0; i < rows.count; i++) {
            vector.setNull(rows.positions[i]);
        }
    }

    /** Sets one word at all these rows. */
    void fill(SelectedRows rows, long word) {
        int[] positions = rows.positions;
        long[] words = words();
        for (int i = 0; i < rows.count; i++) {
            words[positions[i]] = word;
        }
    }

    /** Copies all of this batch's results from another node. Text can then stay as dictionary ids. */
    public void copyAll(ResultVector from, SelectedRows rows) {
        TextDictionary ids = from.vector.dictionary();
        if (ids != null) {
            vector.useIds(ids);
        }
        copy(from, rows);
    }

    /** Copies some values and nulls from a node of the same type, or of narrower text. */
    public void copy(ResultVector from, SelectedRows rows) {
        if (vector.isText() && vector.dictionary() == null) {
            copyText(from.vector, from.mask, rows);
        } else {
            copyWords(from.words(), from.mask, rows, words());
        }
        if (vector.isWide()) {
            copyWords(from.highs(), from.mask, rows, highs());
        }
        if (from.hasNulls() || from.hasMisfits) {
            for (int i = 0; i < rows.count; i++) {
                int position = rows.positions[i];
                if (from.isNull(position)) {
                    vector.setNull(position);
                } else if (from.isMisfit(position)) {
                    markMisfit(position, from.scales[position & from.mask]);
                }
            }
        }
    }

    private static void copyWords(long[] from, int fromMask, SelectedRows rows, long[] into) {
        int[] positions = rows.positions;
        if (fromMask != 0 && rows.count > 0 && Batch.areAdjacent(positions, 0, rows.count)) {
            System.arraycopy(from, positions[0], into, positions[0], rows.count);
            return;
        }
        for (int i = 0; i < rows.count; i++) {
            int position = positions[i];
            into[position] = from[position & fromMask];
        }
    }

    private void copyText(Vector from, int fromMask, SelectedRows rows) {
        TextPool pool = vector.pool();
        if (fromMask == 0) {
            fill(rows, pool.add(from.pool(), from.reference(0)));
            return;
        }
        long[] words = words();
        for (int i = 0; i < rows.count; i++) {
            int position = rows.positions[i];
            words[position] = pool.add(from.pool(), from.reference(position));
        }
    }
}
