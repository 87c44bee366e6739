package io.millrace.internal.dispatch;

/** Finishes a wait that must not be cut short, since memory is freed after it, and keeps the interrupt for later. */
public final class Uninterruptibly {
    public interface Wait {
        void run() throws InterruptedException;
    }

    private Uninterruptibly() {}

    public static void await(Wait wait) {
        boolean interrupted = false;
        while (true) {
            try {
                wait.run();
                break;
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
