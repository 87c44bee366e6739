package io.millrace.internal.state.rocksdb;

import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Workers share a database and reach a barrier at different moments. One that has saved its tables goes on, but must
 * not write until the checkpoint has been cut. Any thread may call this.
 */
final class CheckpointGate {
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition moved = lock.newCondition();
    private volatile long cuts;
    private volatile boolean abandoned;

    /** The number of the cut that is to come, from 1. */
    long next() {
        return cuts + 1;
    }

    void await(long cut) {
        lock.lock();
        try {
            while (cuts < cut && !abandoned) {
                moved.awaitUninterruptibly();
            }
        } finally {
            lock.unlock();
        }
    }

    void pass() {
        lock.lock();
        try {
            cuts = next();
            moved.signalAll();
        } finally {
            lock.unlock();
        }
    }

    /** Opens the gate for good. */
    void abandon() {
        abandoned = true;
        pass();
    }

    boolean isAbandoned() {
        return abandoned;
    }
}
