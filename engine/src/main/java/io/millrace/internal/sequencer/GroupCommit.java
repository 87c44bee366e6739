package io.millrace.internal.sequencer;

import io.millrace.internal.dispatch.Dispatcher;
import io.millrace.internal.journal.write.JournalWriter;

/**
 * Lets the stages see entries only once they are on the disk. Writers wait here outside the sequencer's lock, so those
 * that arrive during one force share the next. Any thread may call it.
 */
final class GroupCommit {
    private final JournalWriter journal;
    private final Dispatcher dispatch;
    private volatile long staged = -1;
    private long released = -1;

    GroupCommit(JournalWriter journal, Dispatcher dispatch) {
        this.journal = journal;
        this.dispatch = dispatch;
    }

    /** Notes an event whose entry, if it has one, has been appended. The caller holds the sequencer's lock. */
    void stage(long position) {
        staged = position;
    }

    /** Returns once the event at a position is durable and released. */
    synchronized void commit(long position) {
        if (released < position) {
            long target = staged;
            journal.acknowledge();
            dispatch.release(target);
            released = target;
        }
    }
}
