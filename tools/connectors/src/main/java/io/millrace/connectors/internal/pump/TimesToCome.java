package io.millrace.connectors.internal.pump;

import io.millrace.RowWriter;
import io.millrace.connectors.internal.block.ParserPool;
import io.millrace.connectors.internal.block.Runs;
import io.millrace.connectors.internal.copy.RowCopier;
import io.millrace.connectors.internal.records.Records;
import io.millrace.extension.Reject;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** For each place in a bounded input, the least event time of the rows from there to its end. */
final class TimesToCome {
    /** The records between two places that it tells apart. */
    private static final int STEP_RECORDS = 4 * LaneFeed.TURN_RECORDS;

    private long[] least = new long[16];
    private int steps;

    private TimesToCome() {}

    /**
     * Reads all of an input as its lane will, and keeps only the times.
     *
     * @param scratch takes rows, which are discarded
     * @return empty if it was stopped, or met a fault at which the lane will stop too
     * @throws WiderRowException as the lane would later, and likewise {@link LayoutException}
     */
    static Optional<TimesToCome> scan(
            PreparedInput input, RowWriter scratch, ParserPool parsers, BooleanSupplier stopped) {
        try (RowCopier.Trial trial = input.copier().trial();
                Records records = input.table().preview();
                Runs runs = new Runs(records, trial.copier(), parsers)) {
            TimesToCome times = new TimesToCome();
            RowCopier copier = trial.copier();
            for (long read = 0; !stopped.getAsBoolean(); ) {
                int taken = runs.next(STEP_RECORDS - (int) (read % STEP_RECORDS));
                if (taken > 0) {
                    times.add(read, runs.leastTime());
                } else if (records.next()) {
                    Reject reject = copier.copy(records, scratch);
                    scratch.discard();
                    if (reject != null && copier.isStrict()) {
                        return Optional.empty();
                    }
                    times.add(read, reject != null || copier.isPassedOver() ? Long.MAX_VALUE : copier.time());
                } else {
                    return Optional.of(times.finish());
                }
                read += Math.max(taken, 1);
            }
            return Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private void add(long record, long time) {
        if (record / STEP_RECORDS == steps) {
            least = steps < least.length ? least : Arrays.copyOf(least, 2 * steps);
            least[steps++] = time;
        }
        least[steps - 1] = Math.min(least[steps - 1], time);
    }

    private TimesToCome finish() {
        for (int step = steps - 2; step >= 0; step--) {
            least[step] = Math.min(least[step], least[step + 1]);
        }
        return this;
    }

    /** A time that no row after so many records is older than. It is the least of all times if none is known to come. */
    long after(long records) {
        // A step back, since a lane may read rows of equal time in another order.
        long step = Math.max(0, records / STEP_RECORDS - 1);
        return step >= steps || least[(int) step] == Long.MAX_VALUE ? Long.MIN_VALUE : least[(int) step];
    }
}
