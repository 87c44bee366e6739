package io.millrace.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class AskerTest {
    @Test
    @Timeout(60)
    void questionsTakeATenthOfTheTimeButNoRestIsLong() throws InterruptedException {
        AtomicLong clock = new AtomicLong();
        BlockingQueue<Duration> rests = new LinkedBlockingQueue<>();
        try (Asker asker = new Asker(clock::get, nanos -> {
            clock.addAndGet(nanos);
            rests.add(Duration.ofNanos(nanos));
        })) {
            for (long millis : List.of(1L, 2_000L, 3L)) {
                asker.submit(() -> clock.addAndGet(Duration.ofMillis(millis).toNanos()));
            }

            assertThat(List.of(rests.take(), rests.take(), rests.take()))
                    .map(Duration::toMillis)
                    .containsExactly(9L, 250L, 27L);
        }
    }
}
