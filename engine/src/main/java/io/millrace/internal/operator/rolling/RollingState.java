package io.millrace.internal.operator.rolling;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.plan.Expiry;
import io.millrace.internal.row.RowLayout;
import org.jspecify.annotations.Nullable;

/** What some rolling columns remember of each key. */
interface RollingState {
    /** A history's place in an operator, and how long it keeps a key after the key's last row. */
    record Setting(
            OperatorContext site,
            KeyExtractor keyer,
            String role,
            @Nullable Expiry life) {
        Setting living(Expiry otherLife) {
            return new Setting(site, keyer, role, otherLife);
        }

        RowLayout input() {
            return site.node().input().layout();
        }
    }

    /** Whether a row's columns are known only once all rows of its time have been added. */
    boolean hasPeers();

    /**
     * Adds a range of positions of a batch of results, which are in time order, and sets its columns in each. The batch's
     * timeline has their origins. No later row may have the time of the last, unless the columns are to be written again.
     */
    void addAll(Batch batch, int[] keyIds, int from, int to);

    /**
     * Sets its columns anew in a batch of one result, for the key that the keyer has in hand, and returns whether it
     * remembers that key. If not, they are null.
     */
    boolean show(Batch result);

    /** Frees what no row at or after the watermark can see. */
    void advance(long watermark);
}
