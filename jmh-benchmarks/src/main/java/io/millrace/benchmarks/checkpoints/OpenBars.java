package io.millrace.benchmarks.checkpoints;

import io.millrace.Checkpoint;
import io.millrace.Engine;
import io.millrace.Pipeline;
import io.millrace.Source;
import io.millrace.benchmarks.millrace.MillraceBars;
import io.millrace.benchmarks.millrace.MillraceJob;
import io.millrace.benchmarks.millrace.TradeWriter;
import io.millrace.benchmarks.rig.Checksum;
import io.millrace.benchmarks.rig.Trades;
import java.nio.file.Path;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** An engine with a bar for each key in a window that stays open. It checkpoints only when told to. */
public final class OpenBars implements AutoCloseable {
    /** One key in so many changes between checkpoints. */
    public static final int KEYS_PER_CHANGE = 100;

    private final int keys;
    private final Source source;
    private final Engine engine;
    private long nextRow;

    /** Starts on an empty directory, or restores what it holds, on one worker. */
    public OpenBars(Path directory, int keys) {
        this(directory, keys, 1, trades -> {});
    }

    /** The last argument may add steps of its own to the source. */
    OpenBars(Path directory, int keys, int workers, Consumer<Source> branch) {
        this.keys = keys;
        Pipeline pipeline = Pipeline.create();
        source = TradeWriter.source(pipeline);
        MillraceBars.tumbling(Duration.ofDays(365)).apply(source, new Checksum());
        branch.accept(source);
        engine = Engine.builder(pipeline)
                .directory(directory)
                .workers(workers)
                .checkpointEvery(Duration.ZERO)
                .retainBytes(MillraceJob.RETENTION_BYTES)
                .start();
        engine.drain();
    }

    /** Returns the writer that {@link #fill} and {@link #change} take. */
    public TradeWriter writer() {
        return new TradeWriter(Trades.withKeys(keys), engine.writer(source));
    }

    /** Gives every key a trade. */
    public void fill(TradeWriter writer) {
        for (int key = 0; key < keys; key++) {
            writer.append(nextRow++, key);
        }
        send(writer);
    }

    /** Gives a trade to one key of each hundred, so that changes are spread over all memory. */
    public void change(TradeWriter writer, SplittableRandom random) {
        for (int first = 0; first <= keys - KEYS_PER_CHANGE; first += KEYS_PER_CHANGE) {
            writer.append(nextRow++, first + random.nextInt(KEYS_PER_CHANGE));
        }
        send(writer);
    }

    /** Sends a batch of trades of random keys, and does not wait for it. */
    void trade(TradeWriter writer, SplittableRandom random, int rows) {
        for (int i = 0; i < rows; i++) {
            writer.append(nextRow++, random.nextInt(keys));
        }
        writer.flush();
    }

    /** Closes the window, and throws unless every key has its bar. */
    public void finishAndCheck() {
        engine.finish();
        long bars = engine.stats().results(MillraceBars.SINK);
        if (bars != keys) {
            throw new IllegalStateException("The state gave " + bars + " bars for " + keys + " keys.");
        }
    }

    private void send(TradeWriter writer) {
        writer.flush();
        engine.drain();
    }

    public Checkpoint checkpoint() {
        return engine.checkpoint();
    }

    @Override
    public void close() {
        engine.close();
    }
}
