package io.millrace.internal.sequencer;

import io.millrace.internal.journal.write.PretouchLimit;

/**
 * Takes the journal's page faults ahead of the writers, for whom they would be a third of the cost of a row. A worker
 * steps it when it has nothing else to do, so the faults fall to whichever side has time for them.
 */
final class Pretoucher {
    private final PretouchLimit frontier;
    private final Pages pages;
    private long done;

    /** Brings a range into memory, and says whether it could. It must do no harm if the range is not mapped. */
    interface Pages {
        boolean populate(long address, long bytes);
    }

    Pretoucher(PretouchLimit frontier, Pages pages) {
        this.frontier = frontier;
        this.pages = pages;
    }

    /** Does some microseconds of work, if there is any, and says whether it did. */
    boolean step() {
        long target = frontier.address();
        if (target == done || target == 0) {
            return false;
        }
        if (done > target || done < target - PretouchLimit.LEAD_BYTES / 2) {
            // The writer is in another mapping, or close behind: then its pages are left to it.
            done = target - PretouchLimit.LEAD_BYTES / 2;
        }
        boolean populated = pages.populate(done, PretouchLimit.STEP_BYTES);
        done = populated ? done + PretouchLimit.STEP_BYTES : target;
        return populated;
    }
}
