package io.millrace.connectors.internal.kafka;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps asking the leaders of a topic's partitions where their logs end. A consumer retries in silence for ever, and sees nothing
 * behind an open transaction, so this is how a reader learns of either. One thread uses it.
 */
public final class TopicMonitor {
    private static final long EVERY_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
    private static final long CURRENT_NANOS = TimeUnit.MILLISECONDS.toNanos(700);

    private final TopicWatch watch;
    private @Nullable Future<LogEnds> question;
    private @Nullable LogEnds last;

    /** An answer, and when it came by {@link System#nanoTime}. */
    public record LogEnds(TopicWatch.TopicInfo info, List<Long> logEnds, long heardNanos) {}

    public TopicMonitor(TopicWatch watch) {
        this.watch = watch;
    }

    /**
     * A report that has come since the last call, if one has. It never waits.
     *
     * @throws NoAnswerException if a question has timed out. The next call asks again.
     */
    public Optional<LogEnds> news() throws IOException {
        if (question == null && !isYoungerThan(EVERY_NANOS)) {
            question = watch.describe()
                    .thenCompose(info ->
                            watch.askLogEnds(info).thenApply(ends -> new LogEnds(info, ends, System.nanoTime())));
        }
        Future<LogEnds> asked = question;
        if (asked == null || !asked.isDone()) {
            return Optional.empty();
        }
        question = null;
        last = watch.await(asked, Duration.ZERO);
        return Optional.of(last);
    }

    /** Whether the last report is recent. If not, a lack of records says nothing of the market. */
    public boolean isCurrent() {
        return isYoungerThan(CURRENT_NANOS);
    }

    private boolean isYoungerThan(long nanos) {
        return last != null && System.nanoTime() - last.heardNanos < nanos;
    }
}
