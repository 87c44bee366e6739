package io.millrace.monitoring;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Makes sure that each open status page hears how the job ended, although the process exits at once.
 *
 * <p>A page names itself in each request, and asks again as soon as it has an answer. The server holds each request for a second, and closing
 * releases them all. Closing also waits briefly for a page that is between two requests. With no page open it waits for nothing.
 */
final class OpenPages {
    /** Each holds a thread, and some must be left for health checks. Any further page only polls. */
    private static final int MOST_PAGES = 24;

    private static final long HOLD_SECONDS = 1;

    /** A page that has not asked for this long has been closed. */
    private static final long ABSENCE_NANOS = TimeUnit.SECONDS.toNanos(3);

    private final CountDownLatch closing = new CountDownLatch(1);

    /** When each page last asked, until it has been told of the end. */
    private final Map<String, Long> lastAsked = new HashMap<>();

    /** Holds a page's request, unless it is its first. Returns whether the server is closing, so that the answer is the last. */
    boolean hold(String page) throws InterruptedException {
        return closing.await(register(page) ? HOLD_SECONDS : 0, TimeUnit.SECONDS);
    }

    /** Returns whether the page was known already. */
    private synchronized boolean register(String page) {
        forgetClosedPages();
        return (lastAsked.size() < MOST_PAGES || lastAsked.containsKey(page))
                && lastAsked.put(page, System.nanoTime()) != null;
    }

    private void forgetClosedPages() {
        lastAsked.values().removeIf(nanos -> System.nanoTime() - nanos > ABSENCE_NANOS);
    }

    /** Says that a page has been sent its last answer. */
    synchronized void told(String page) {
        lastAsked.remove(page);
        notifyAll();
    }

    /** Releases the held requests, and returns once every open page has been told. An interrupt, the usual reason to close, is kept for later. */
    synchronized void close() {
        closing.countDown();
        boolean interrupted = false;
        long deadline = System.nanoTime() + ABSENCE_NANOS;
        for (forgetClosedPages(); !lastAsked.isEmpty() && System.nanoTime() - deadline < 0; forgetClosedPages()) {
            try {
                wait(100);
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
