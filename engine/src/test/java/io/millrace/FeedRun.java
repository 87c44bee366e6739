package io.millrace;

import static io.millrace.Ticks.MILLI;

import io.millrace.extension.Sink;
import io.millrace.extension.SinkPosition;
import io.millrace.row.Row;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A job over a feed that resumes from its lane's position, with a sink that goes back to each checkpoint. */
final class FeedRun {
    static final int ROWS = 2000;
    static final int FILE_BYTES = 11_750;

    final List<String> output;
    final List<String> warnings = new CopyOnWriteArrayList<>();

    private final Pipeline pipeline = Pipeline.create();
    private final Source source = Ticks.source(pipeline, "feed", 0);
    private long sent;

    /** Takes what the sink holds already. */
    FeedRun(List<String> held) {
        output = new ArrayList<>(held);
        Ticks.sums(source, Ticks.tumbling(600)).to("out", new Sink<>() {
            @Override
            public long open(SinkPosition checkpointed) {
                output.subList((int) checkpointed.results(), output.size()).clear();
                return checkpointed.results();
            }

            @Override
            public void accept(Row row) {
                output.add(Ticks.format(row));
            }
        });
    }

    EngineBuilder builder() {
        return Engine.builder(pipeline)
                .batchRows(5)
                .journalFileBytes(FILE_BYTES)
                .checkpointEvery(Duration.ZERO)
                .clock(() -> sent * MILLI)
                .warnings(warnings::add);
    }

    /** Sends the rows from the lane's position up to a count, and returns that position. */
    long feed(Engine engine, int upTo) {
        Lane lane = engine.lane(source, "feed");
        long from = lane.position().map(ByteBuffer::getLong).orElse(0L);
        RowWriter writer = lane.writer(into -> into.putLong(sent));
        for (sent = from; sent < upTo; ) {
            long row = sent++;
            Ticks.fill(writer, row, "k" + row % 150, row).append();
        }
        writer.flush();
        engine.drain();
        return from;
    }

    /** Runs to the feed's end in a directory, and returns the row from which it went on. */
    long finishIn(Path dir) {
        try (Engine engine = builder().directory(dir).start()) {
            long from = feed(engine, ROWS);
            engine.finish();
            return from;
        }
    }

    static List<String> undisturbed() {
        FeedRun run = new FeedRun(List.of());
        try (Engine engine = run.builder().start()) {
            run.feed(engine, ROWS);
            engine.finish();
        }
        return List.copyOf(run.output);
    }
}
