package io.millrace.cli;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Turns Ctrl-C and SIGTERM into a clean stop. The JVM reports them by running a shutdown hook, which here asks the
 * command to stop, waits for the command's own thread to wind up, and ends the process with the command's code.
 */
final class Signals {
    /** A command that is stuck, as behind a pager that reads no more, must still be possible to end. */
    private static final long PATIENCE_SECONDS = 10;

    private static final long FAREWELL_MILLIS = 1000;

    private final CountDownLatch ended = new CountDownLatch(1);
    private @Nullable Runnable stop;
    private boolean signalled;
    private volatile boolean patient;
    private volatile int exitCode;
    private volatile int cutShortCode = Exit.OK;

    /** One that no signal reaches. */
    Signals() {}

    /** Call it on the command's thread. */
    static Signals ofThisProcess(Messages messages) {
        Signals signals = new Signals();
        Thread command = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> signals.onShutdown(command, messages), "millrace-stop"));
        return signals;
    }

    /**
     * Says how to ask the command to stop, from another thread. With null, as at the start, the command has nothing to
     * wind up, and a signal ends the process at once.
     */
    synchronized void onSignal(@Nullable Runnable stop) {
        this.stop = stop;
        if (signalled && stop != null) {
            stop.run();
        }
    }

    synchronized boolean isSignalled() {
        return signalled;
    }

    /** Says that no reader can hold the command up any more, so that a stop may take as long as its checkpoint does. */
    void bePatient() {
        patient = true;
    }

    /** For a command whose exit code 0 is a verdict, which it cannot give unless it finishes. */
    void failIfCutShort() {
        cutShortCode = Exit.FAILED;
    }

    void exit(int code) {
        exitCode = code;
        ended.countDown();
        System.exit(code);
    }

    private void onShutdown(Thread command, Messages messages) {
        // The hook also runs when the command has exited, or has died of an exception.
        if (ended.getCount() == 0 || !command.isAlive()) {
            return;
        }
        try {
            if (!askToStop()) {
                // On a thread of its own, since stderr may be stuck too.
                Thread farewell = new Thread(() -> messages.say("Stopped before the end."), "millrace-farewell");
                farewell.start();
                farewell.join(FAREWELL_MILLIS);
                Runtime.getRuntime().halt(ended.getCount() == 0 ? exitCode : cutShortCode);
            } else if (awaitEnd(command)) {
                Runtime.getRuntime().halt(exitCode);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean awaitEnd(Thread command) throws InterruptedException {
        while (!ended.await(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
            if (!patient || !command.isAlive()) {
                return false;
            }
        }
        return true;
    }

    /** Does what a signal does, and returns whether the command has anything to wind up. */
    synchronized boolean askToStop() {
        signalled = true;
        if (stop == null) {
            return false;
        }
        stop.run();
        return true;
    }
}
