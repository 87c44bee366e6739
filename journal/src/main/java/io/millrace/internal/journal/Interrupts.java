package io.millrace.internal.journal;

/**
 * Clears the thread's interrupt flag during a file call, and restores it afterwards. A {@code FileChannel} closes itself when an
 * interrupted thread uses it, and a thread that has been asked to stop must still be able to journal and force its last rows.
 */
public final class Interrupts {
    private Interrupts() {}

    /** Returns what to pass to {@link #resume}. */
    public static boolean suspend() {
        return Thread.interrupted();
    }

    public static void resume(boolean interrupted) {
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
