package io.millrace.cli.render;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Keeps a line about long work on a terminal, from a thread of its own. Anywhere else it does nothing. */
public final class ProgressLine implements AutoCloseable {
    private static final long QUIET_MILLIS = 1000;
    private static final long REDRAW_MILLIS = 200;

    private final Messages messages;
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile Supplier<String> status = () -> "";

    public ProgressLine(Messages messages) {
        this.messages = messages;
        if (messages.isTerminal()) {
            Thread thread = new Thread(this::redraw, "millrace-progress");
            thread.setDaemon(true);
            thread.start();
        }
    }

    /** Sets what the line says from now on. The supplier is called on another thread. */
    public void show(Supplier<String> status) {
        this.status = status;
    }

    /** As in {@code 1,200,000 rows, 35%}. */
    public static String rows(long rows, long done, long total) {
        return Messages.count(rows, "row") + (total > 0 ? ", " + (int) (100.0 * done / total) + "%" : "");
    }

    private void redraw() {
        long startNanos = System.nanoTime();
        try {
            for (long pause = QUIET_MILLIS; !closed.await(pause, TimeUnit.MILLISECONDS); pause = REDRAW_MILLIS) {
                draw(TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startNanos));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void draw(long seconds) {
        String line = closed.getCount() > 0 ? status.get() : "";
        if (!line.isEmpty()) {
            messages.showProgress(line + " (" + seconds + " s)");
        }
    }

    @Override
    public synchronized void close() {
        closed.countDown();
        messages.clearProgress();
    }
}
