package io.millrace.internal.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A lost wake-up shows as a hang, since a park has no timeout. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class IdlerTest {
    private static final int ROUNDS = 20_000;

    /** An idler whose time for polling has run out. Unless it is reset, it goes to sleep as fast as it can. */
    private static Idler sleepy() {
        Poller polling = new Poller(IdleMode.SLEEP, false);
        while (polling.pause()) {
            Thread.onSpinWait();
        }
        return new Idler(polling);
    }

    @Test
    void twoThreadsThatWakeEachOtherLoseNoTurn() {
        AtomicLong turn = new AtomicLong();
        Idler even = sleepy();
        Idler odd = sleepy();
        CompletableFuture<Void> other = CompletableFuture.runAsync(() -> play(turn, 1, odd, even));
        play(turn, 0, even, odd);
        other.join();
        assertThat(turn).hasValue(2L * ROUNDS);
    }

    private static void play(AtomicLong turn, int first, Idler mine, Idler theirs) {
        for (long next = first; next < 2L * ROUNDS; next += 2) {
            while (turn.getAcquire() != next) {
                mine.idle();
            }
            turn.setRelease(next + 1);
            theirs.wake();
        }
    }

    @Test
    void aWakeUpSurvivesOtherCodeThatParksTheThread() {
        Idler idler = sleepy();
        idler.idle();
        idler.wake();
        // As a sink might do, which uses up the thread's permit.
        LockSupport.parkNanos(1);
        idler.idle();
    }
}
