package io.millrace.benchmarks.against;

import io.millrace.Engine;
import io.millrace.EventTime;
import io.millrace.Flow;
import io.millrace.Pipeline;
import io.millrace.Source;
import io.millrace.benchmarks.millrace.MillraceJob;
import io.millrace.benchmarks.rig.Checksum;
import io.millrace.benchmarks.rig.Feed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The program that runs on both builds: one query over ticks, with a journal and a checkpoint every second. */
final class Program {
    /** On two cores the JIT compiler needs most of this for a job of several windows. */
    private static final Duration WARM_UP = Duration.ofSeconds(8);

    private static final Duration TIMED = Duration.ofSeconds(1);

    /** Real ticks have no period after which their cost repeats, so this only says how often the clock is read. */
    private static final long LAP_ROWS = 10_000;

    private Program() {}

    /** Takes the query, the file of ticks, the run's directory, and the file to report to. */
    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        Ticks ticks = Ticks.read(Path.of(arguments[1]));
        Feed feed = new Feed(LAP_ROWS, Outcome.FIRST_MARK_ROWS, Long.MAX_VALUE, WARM_UP, TIMED);
        Outcome outcome = run(Query.valueOf(arguments[0]), ticks, feed, Path.of(arguments[2]));
        Files.write(Path.of(arguments[3]), outcome.toLines());
    }

    static Outcome run(Query query, Ticks ticks, Feed feed, Path directory) {
        Pipeline pipeline = Pipeline.create();
        Source source = pipeline.source(
                "trades", TickWriter.schema(ticks), EventTime.of("time").outOfOrder(ticks.outOfOrder));
        List<RowChecksum> sinks = new ArrayList<>();
        for (Flow results : query.addTo(source, ticks)) {
            RowChecksum sink = new RowChecksum(results.schema());
            results.to("results" + sinks.size(), sink);
            sinks.add(sink);
        }
        List<Long> checksums = new ArrayList<>();
        try (Engine engine = Engine.builder(pipeline)
                .directory(directory)
                .checkpointEvery(Duration.ofSeconds(1))
                .retainBytes(MillraceJob.RETENTION_BYTES)
                .start()) {
            TickWriter writer = new TickWriter(ticks, engine.writer(source));
            long markRows = Outcome.FIRST_MARK_ROWS;
            for (long first = feed.claim(); first != Feed.END; first = feed.claim()) {
                writer.appendBlock();
                if (first + Feed.BLOCK_ROWS == markRows) {
                    writer.flush();
                    engine.drain();
                    checksums.add(checksum(sinks));
                    markRows *= 2;
                }
            }
            if (engine.stats().late() > 0) {
                throw new IllegalStateException(
                        "Late rows passed the operators by. The engine counted: " + engine.stats());
            }
        }
        return new Outcome(feed.timing().rowsPerSecond(), checksums);
    }

    private static long checksum(List<RowChecksum> sinks) {
        Checksum all = new Checksum();
        sinks.forEach(sink -> all.field(sink.value()));
        all.endResult();
        return all.value();
    }
}
