package io.millrace.cli;

import io.millrace.Aggregates;
import io.millrace.Corrections;
import io.millrace.Engine;
import io.millrace.EventTime;
import io.millrace.Flow;
import io.millrace.Join;
import io.millrace.KeyedResults;
import io.millrace.Lane;
import io.millrace.Pipeline;
import io.millrace.Processor;
import io.millrace.RowPattern;
import io.millrace.RowWriter;
import io.millrace.SortKey;
import io.millrace.Source;
import io.millrace.StateBackend;
import io.millrace.TopN;
import io.millrace.Windows;
import io.millrace.connectors.RowOutput;
import io.millrace.extension.KeyContext;
import io.millrace.extension.KeyedFunction;
import io.millrace.extension.TimerClock;
import io.millrace.row.Int64Column;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;

/** A program with joins, timers on event time, a pattern and results that update, whose feed goes on from the journal's positions. */
final class Desk {
    static final List<String> OUTPUTS = List.of("joined", "silences", "rises", "timeouts", "highs", "leaders", "pairs");

    private static final int BATCHES = 600;
    private static final int BATCH_ROWS = 100;
    private static final long STEP_NANOS = 1_000_000;
    private static final Schema TICK =
            Schema.builder().timestamp("time").int64("key").int64("price").build();
    private static final Int64Column PRICE = TICK.int64("price");

    private Desk() {}

    /** Takes a directory, a number of workers and a state backend. */
    public static void main(String... arguments) {
        Path into = Path.of(arguments[0]);
        Pipeline pipeline = Pipeline.create();
        EventTime time = EventTime.of("time").outOfOrder(Duration.ofMillis(50));
        Source trades = pipeline.source("trades", TICK, time);
        Source quotes = pipeline.source("quotes", TICK, time);
        KeyedResults rises = trades.keyBy("key")
                .match(RowPattern.begin("start", (row, earlier) -> true)
                        .next(
                                "rise",
                                (row, earlier) ->
                                        row.get(PRICE) > earlier.previous().get(PRICE))
                        .times(2)
                        .within(Duration.ofMillis(400)));
        // Updates leave as their rows arrive, so these read one source only. The price serves as the id.
        Flow corrected = trades.filter(row -> row.get(PRICE) < 20)
                .keyBy("key")
                .correct(Corrections.byId("price")
                        .cancelWhen(row -> row.time() / STEP_NANOS % 5 == 0)
                        .within(Duration.ofSeconds(10)));
        Join nearby =
                Join.all().within(Duration.ofSeconds(-1), Duration.ofSeconds(1)).fullOuter();
        List<Flow> flows = List.of(
                trades.keyBy("key").join(quotes.keyBy("key"), Join.asOf()),
                quotes.keyBy("key").process(Processor.of(TICK, new Silences()).value("last", TICK)),
                rises,
                rises.side("timeouts"),
                corrected
                        .keyBy("key")
                        .window(Windows.tumbling(Duration.ofSeconds(5)))
                        .aggregate(Aggregates.max("price")),
                corrected
                        .keyBy("key")
                        .top(TopN.of(3, SortKey.descending("price"))
                                .rowNumber("place")
                                .updating()),
                corrected
                        .keyBy("key")
                        .join(trades.filter(row -> row.get(PRICE) > 90).keyBy("key"), nearby));
        for (int i = 0; i < flows.size(); i++) {
            Flow flow = flows.get(i);
            flow.to(OUTPUTS.get(i), RowOutput.file(into.resolve(OUTPUTS.get(i))).rows(flow.schema()));
        }
        try (Engine engine = Engine.builder(pipeline)
                .directory(into.resolve("run"))
                .workers(Integer.parseInt(arguments[1]))
                .state(StateBackend.valueOf(arguments[2]))
                .checkpointEvery(Duration.ofMillis(20))
                .start()) {
            if (!engine.isFinished()) {
                feed(List.of(new Feed(engine.lane(trades), 1), new Feed(engine.lane(quotes), 2)));
                engine.finish();
            }
        }
    }

    private static void feed(List<Feed> feeds) {
        for (int batch = 0; batch < BATCHES; batch++) {
            for (Feed feed : feeds) {
                if (feed.batches == batch) {
                    feed.sendNext();
                }
            }
        }
    }

    private static final class Feed {
        private final RowWriter writer;
        private final long seed;
        private int batches;

        Feed(Lane lane, long seed) {
            this.seed = seed;
            batches = lane.position().map(ByteBuffer::getInt).orElse(0);
            writer = lane.writer(into -> into.putInt(batches));
        }

        void sendNext() {
            Random random = new Random(seed * BATCHES + batches);
            for (int i = 0; i < BATCH_ROWS; i++) {
                writer.set(TICK.timestamp("time"), ((long) batches * BATCH_ROWS + i + random.nextInt(60)) * STEP_NANOS)
                        .set(TICK.int64("key"), random.nextInt(200))
                        .set(PRICE, random.nextInt(100))
                        .append();
            }
            batches++;
            writer.flush();
            // Leaves time for checkpoints and kills between the first row and the last.
            LockSupport.parkNanos(500_000);
        }
    }

    /** Gives a key's last quote when no other has followed it for a while. */
    private static final class Silences implements KeyedFunction {
        private static final long SILENCE_NANOS = 300 * STEP_NANOS;

        @Override
        public void onRow(Row row, KeyContext context) {
            Row last = context.value("last").get();
            if (last != null) {
                context.cancelTimer(TimerClock.EVENT, last.get(TICK.timestamp("time")) + SILENCE_NANOS);
            }
            context.value("last").set(row);
            context.setTimer(TimerClock.EVENT, row.time() + SILENCE_NANOS);
        }

        @Override
        public void onTimer(long time, TimerClock clock, KeyContext context) {
            context.emit(context.value("last").get());
        }
    }
}
