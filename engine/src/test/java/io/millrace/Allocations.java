package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.LongConsumer;

/** Feeds a job on the calling thread, some rows out of order, and holds its quietest round to no allocation. */
final class Allocations {
    private static final int ROUNDS = 4;
    private static final String[] KEYS = {"a", "b", "c", "d", "e", "f", "g"};

    final Pipeline pipeline = Pipeline.create();

    private final int rows;
    private long results;
    private long clockNanos;

    /** Takes the rows of one round. */
    Allocations(int rows) {
        this.rows = rows;
    }

    /** Runs some rounds, numbered from 0, and returns the fewest bytes that this thread allocated in one. */
    static long leastInARound(int rounds, LongConsumer round) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long least = Long.MAX_VALUE;
        for (long number = 0; number < rounds; number++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            round.accept(number);
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        return least;
    }

    static void assertNoneIn(Function<KeyedFlow, Flow> job, int rows, int moreResultsThan) {
        Allocations run = new Allocations(rows);
        Source source = Ticks.source(run.pipeline, "p", 5);
        run.assertNone(job.apply(source.keyBy("key")), List.of(source), row -> row % 3, moreResultsThan);
    }

    /** The sources take the rows in turn, so one that is listed twice gets twice as many. */
    void assertNone(Flow out, List<Source> turns, IntUnaryOperator values, int moreResultsThan) {
        out.to("out", row -> results++);
        try (Engine engine = Engine.builder(pipeline)
                .workers(0)
                .clock(() -> clockNanos)
                .warnings(message -> {})
                .start()) {
            Map<Source, RowWriter> bySource = new HashMap<>();
            RowWriter[] writers = turns.stream()
                    .map(source -> bySource.computeIfAbsent(source, engine::writer))
                    .toArray(RowWriter[]::new);
            long least = leastInARound(ROUNDS, round -> {
                for (int i = 0; i < rows; i++) {
                    long now = round * rows + i;
                    clockNanos = now * Ticks.MILLI;
                    Ticks.fill(
                                    writers[i % writers.length],
                                    now - (i % 11 == 0 ? i % 90 : 0),
                                    KEYS[i % KEYS.length],
                                    values.applyAsInt(i))
                            .append();
                }
            });
            assertThat(results).isGreaterThan(moreResultsThan);
            assertThat((double) least / rows).isLessThan(0.01);
        }
    }
}
