package io.millrace.connectors.internal.pump;

import io.millrace.Engine;
import io.millrace.connectors.internal.block.ParserPool;
import io.millrace.connectors.internal.table.InputTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * Keeps the memory of a batch of files to its open windows. Files may be in any order, so without this nothing closes before their end.
 *
 * <p>Once the state is on its way to being large, all files are read through for their times. Each lane then promises the least time that is
 * still to come. No row is ever late, so the results are those of the whole batch. A small job never pays for the second reading.
 */
final class LookAhead {
    /** State is large from this size on, or from a quarter of its budget. */
    private static final long LARGE_STATE_BYTES = 256 << 20;

    /** Below this part of that size, the state's growth so far says too little. */
    private static final int TELLING_PART = 16;

    private static final int TURNS_BETWEEN_LOOKS = 8;

    private final Engine engine;
    private final List<LaneFeed> feeds;
    private boolean isDone;
    private long turns;

    /** @param isBatch whether these lanes are bounded, and all that the job has. Otherwise it does nothing. */
    LookAhead(Engine engine, List<LaneFeed> feeds, boolean isBatch) {
        this.engine = engine;
        this.feeds = feeds;
        isDone = !isBatch;
    }

    void afterTurn(ParserPool parsers, BooleanSupplier stopped) {
        if (isDone || ++turns % TURNS_BETWEEN_LOOKS != 0 || !willStateBeLarge()) {
            return;
        }
        isDone = true;
        if (feeds.stream().noneMatch(LaneFeed::mayPromise)) {
            return;
        }
        // Even a file that promises nothing is read, since a row in it could make the job start over, which needs that
        // no result has left.
        Map<LaneFeed, TimesToCome> found = new LinkedHashMap<>();
        for (LaneFeed feed : feeds) {
            if (!feed.isEnded()) {
                Optional<TimesToCome> times = feed.scan(parsers, stopped);
                if (times.isEmpty()) {
                    return;
                }
                found.put(feed, times.get());
            }
        }
        found.forEach(LaneFeed::promiseBy);
    }

    private boolean willStateBeLarge() {
        long large = Math.min(LARGE_STATE_BYTES, engine.budgetBytes() / 4);
        if (large < LARGE_STATE_BYTES) {
            // The rows that are still on their way to the workers could fill a small budget.
            engine.drain();
        }
        long present = engine.stateBytes();
        return present >= large / TELLING_PART && present >= large * partRead();
    }

    /** From 0 to 1, and 1 if that is unknown. */
    private double partRead() {
        long read = 0;
        long total = 0;
        for (int i = 0; i < feeds.size(); i++) {
            InputTable table = feeds.get(i).table();
            read += table.readBytes().get();
            total += table.sizeBytes().orElse(0);
        }
        return read == 0 || read >= total ? 1 : (double) read / total;
    }
}
