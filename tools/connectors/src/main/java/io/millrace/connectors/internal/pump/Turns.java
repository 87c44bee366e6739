package io.millrace.connectors.internal.pump;

import io.millrace.Engine;
import io.millrace.Source;
import io.millrace.connectors.internal.block.ParserPool;
import io.millrace.connectors.internal.stream.Waiting;
import java.util.Comparator;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Reads some inputs in turns, in an order that follows from their rows alone. One thread uses it. */
public final class Turns {
    /** A lane that was stopped within its turn finishes that first. Then comes the one furthest behind in time, and of equals the first. */
    private static final Comparator<LaneFeed> NEXT_TURN =
            Comparator.comparing((LaneFeed feed) -> !feed.isInTurn()).thenComparingLong(LaneFeed::greatestTime);

    private final List<LaneFeed> feeds;
    private final LookAhead lookAhead;
    private final ParserPool parsers = new ParserPool();

    /** @param isBatch whether these lanes are bounded, and nothing else holds their results back */
    Turns(Engine engine, List<LaneFeed> feeds, boolean isBatch) {
        this.feeds = feeds;
        lookAhead = new LookAhead(engine, feeds, isBatch);
    }

    /** Opens the lanes of some files, which from now on hold their source's watermark. */
    public static Turns ofFiles(Engine engine, Source source, List<PreparedInput> files) {
        return new Turns(
                engine,
                files.stream().map(file -> new LaneFeed(engine, source, file)).toList(),
                true);
    }

    /**
     * Reads to the end of all, or until it is stopped, and closes them.
     *
     * @param failed whether a stop is due to a failure, so that what has been read of a live input is not to be journaled
     */
    public void take(BooleanSupplier stopped, BooleanSupplier failed, Waiting waiting) {
        try {
            // What the journal has is checked before any new row. Other files are open only from their first turn to
            // their last.
            feeds.stream().filter(LaneFeed::isBegun).forEach(feed -> open(feed, stopped, waiting));
            for (LaneFeed next; !stopped.getAsBoolean() && (next = next()) != null; ) {
                if (!next.isOpen()) {
                    open(next, stopped, waiting);
                }
                next.takeTurn(stopped);
                closeIfDone(next);
                lookAhead.afterTurn(parsers, stopped);
            }
            feeds.forEach(feed -> feed.takeReadAhead(stopped, failed));
        } finally {
            parsers.close();
            feeds.forEach(LaneFeed::close);
        }
    }

    private void open(LaneFeed feed, BooleanSupplier stopped, Waiting waiting) {
        feed.open(stopped, waiting, parsers);
        closeIfDone(feed);
    }

    private static void closeIfDone(LaneFeed feed) {
        if (feed.isEnded() && !feed.isLive()) {
            feed.close();
        }
    }

    private @Nullable LaneFeed next() {
        LaneFeed next = null;
        for (int i = 0; i < feeds.size(); i++) {
            LaneFeed feed = feeds.get(i);
            if (!feed.isEnded() && (next == null || NEXT_TURN.compare(feed, next) < 0)) {
                next = feed;
            }
        }
        return next;
    }
}
