package io.millrace.benchmarks.millrace;

import io.millrace.Engine;
import io.millrace.Pipeline;
import io.millrace.Source;
import io.millrace.benchmarks.rig.Checksum;
import io.millrace.benchmarks.rig.Feed;
import io.millrace.benchmarks.rig.Job;
import io.millrace.benchmarks.rig.Trades;
import java.nio.file.Path;

/** Runs a query over the feed, which one writer gives to one source. */
public record MillraceJob(Trades trades, MillraceQuery query, MillraceSettings settings) implements Job {
    public static final long RETENTION_BYTES = 512L << 20;

    @Override
    public boolean prunesJournal() {
        return settings.prunesJournal();
    }

    @Override
    public double journalBytesPerRow(Path directory) {
        return JournalSize.bytesPerRow(directory);
    }

    @Override
    public long run(Feed feed, Path directory) {
        Checksum checksum = new Checksum();
        Pipeline pipeline = Pipeline.create();
        Source source = TradeWriter.source(pipeline);
        query.apply(source, checksum);
        try (Engine engine = settings.start(pipeline, directory)) {
            TradeWriter writer = new TradeWriter(
                    trades, settings.symbols().prepare(engine, trades).apply(engine.writer(source)));
            for (long first = feed.claim(); first != Feed.END; first = feed.claim()) {
                writer.appendBlock(first);
            }
            writer.flush();
            engine.finish();
        }
        return checksum.value();
    }
}
