package io.millrace.benchmarks.auction;

import io.millrace.benchmarks.rig.Bits;
import io.millrace.benchmarks.rig.Checksum;
import io.millrace.row.RowBatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.agrona.collections.Long2LongHashMap;

/**
 * Gives the checksum of the table that a query's results add up to. Results with a key are only logged as they come,
 * so that the cost of upserting them is in neither engine's time.
 */
final class ChecksumTable implements ResultTable {
    private static final int CHUNK_LONGS = 1 << 16;
    private static final long DELETED = 0;
    private static final long ABSENT = 1;

    private final AuctionQuery query;
    private final long[] hashes = new long[RowBatch.MAX_COUNT];
    private final long[] keys = new long[RowBatch.MAX_COUNT];

    /** Pairs of a key's hash and its row's. */
    private final List<long[]> log = new ArrayList<>();

    private long[] chunk = new long[0];
    private int used;
    private long sum;

    ChecksumTable(AuctionQuery query) {
        this.query = query;
    }

    @Override
    public void accept(long[][] columns, boolean[] isRetraction, int count) {
        int hashed = columns.length - (query.isCounted() ? 1 : 0);
        Arrays.fill(hashes, 0, count, 1);
        for (int column = 0; column < hashed; column++) {
            long[] values = columns[column];
            for (int i = 0; i < count; i++) {
                hashes[i] = Checksum.next(hashes[i], values[i]);
            }
            if (column + 1 == query.keyColumns()) {
                System.arraycopy(hashes, 0, keys, 0, count);
            }
        }
        for (int i = 0; i < count; i++) {
            long hash = Bits.mix(hashes[i]);
            if (query.keyColumns() > 0) {
                append(keys[i], isRetraction[i] ? DELETED : hash);
            } else {
                sum += (isRetraction[i] ? -hash : hash) * (query.isCounted() ? columns[hashed][i] : 1);
            }
        }
    }

    private void append(long key, long hash) {
        if (used == chunk.length) {
            chunk = new long[CHUNK_LONGS];
            log.add(chunk);
            used = 0;
        }
        chunk[used++] = key;
        chunk[used++] = hash;
    }

    /** The checksums of tables with different keys add up to that of their union. */
    long checksum() {
        Long2LongHashMap rows = new Long2LongHashMap(ABSENT);
        long total = sum;
        for (int i = 0; i < log.size(); i++) {
            long[] pairs = log.get(i);
            for (int at = 0; at < (i == log.size() - 1 ? used : pairs.length); at += 2) {
                long replaced = rows.put(pairs[at], pairs[at + 1]);
                total += pairs[at + 1] - (replaced == ABSENT ? 0 : replaced);
            }
        }
        return total;
    }
}
