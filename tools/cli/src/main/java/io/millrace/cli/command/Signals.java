package io.millrace.cli.command;

import io.millrace.cli.render.Exit;
import io.millrace.cli.render.Messages;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Turns Ctrl-C and SIGTERM into a clean stop. The JVM reports them by running a shutdown hook, which here asks the
 * command to stop, waits for the command's own thread to wind up, and ends the process with the command's code.
 */
public final class Signals {
    /** A command that is stuck, as behind a pager that reads no more, must still be possible to end. */
    private static final long PATIENCE_SECONDS = 10;

    private static final long FAREWELL_MILLIS = 1000;

    private final CountDownLatch ended = new CountDownLatch(1);
    private @Nullable Stoppable work;
    private boolean signalled;

    private volatile int exitCode;
    private volatile int cutShortCode = Exit.OK;

    /** What a command has under way. Its methods are called on another thread. */
    interface Stoppable {
        /** Asks it to stop, and returns whether it has anything to wind up. If not, a signal ends the process at once. */
        boolean stop();

        /** Whether a reader may hold it up. Otherwise a stop may take as long as its checkpoint does. */
        default boolean mayBeStuck() {
            return true;
        }

        /** Comes just before the process is ended under it. */
        default void abandon() {}
    }

    /** One that no signal reaches. */
    public Signals() {}

    /** Call it on the command's thread. */
    public static Signals ofThisProcess(Messages messages) {
        Signals signals = new Signals();
        Thread command = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> signals.onShutdown(command, messages), "millrace-stop"));
        return signals;
    }

    /** Says what to stop. Until then, a signal ends the process at once. */
    synchronized void onSignal(Stoppable given) {
        work = given;
        if (signalled) {
            given.stop();
        }
    }

    private synchronized Optional<Stoppable> work() {
        return Optional.ofNullable(work);
    }

    /** For a command whose exit code 0 is a verdict, which it cannot give unless it finishes. */
    public void failIfCutShort() {
        cutShortCode = Exit.FAILED;
    }

    public void exit(int code) {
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
                farewell(() -> messages.say("Stopped before the end."));
                Runtime.getRuntime().halt(ended.getCount() == 0 ? exitCode : cutShortCode);
            } else if (awaitEnd(command)) {
                Runtime.getRuntime().halt(exitCode);
            } else {
                farewell(() -> {});
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Has the last word and abandons the work, on a thread of its own, since stderr may be stuck too. */
    private void farewell(Runnable lastWord) throws InterruptedException {
        Runnable both = () -> {
            lastWord.run();
            work().ifPresent(Stoppable::abandon);
        };
        Thread farewell = new Thread(both, "millrace-farewell");
        farewell.start();
        farewell.join(FAREWELL_MILLIS);
    }

    private boolean awaitEnd(Thread command) throws InterruptedException {
        while (!ended.await(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
            if (work().orElseThrow().mayBeStuck() || !command.isAlive()) {
                return false;
            }
        }
        return true;
    }

    /** Does what a signal does, and returns whether the command has anything to wind up. */
    public synchronized boolean askToStop() {
        signalled = true;
        return work != null && work.stop();
    }
}
