package io.millrace.differential;

import io.millrace.Engine;
import io.millrace.Lane;
import io.millrace.RowWriter;
import io.millrace.extension.Reject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;

/**
 * Writes a scenario's input. In each round the clock moves on, and the lanes in turn send their rows of that stretch of
 * time.
 *
 * <p>The journal's order must owe nothing to the batch size. So a writer is flushed before another is used, before the
 * clock moves, and before a reject, which would otherwise overtake the rows of its batch.
 */
final class Feed {
    private static final int MAX_DRAINS = 4;

    private final Dice dice;
    private final InputShape shape;
    private final Engine engine;
    private final AtomicLong clock;
    private final Transcript transcript;
    private final List<OpenLane> lanes = new ArrayList<>();
    private int sent;

    private static final class OpenLane {
        final RandomSource source;
        final Lane lane;
        final RowWriter writer;
        int quietUntilRow;

        OpenLane(RandomSource source, Lane lane) {
            this.source = source;
            this.lane = lane;
            this.writer = lane.writer();
        }
    }

    Feed(Dice dice, InputShape shape, Engine engine, AtomicLong clock, Transcript transcript) {
        this.dice = dice;
        this.shape = shape;
        this.engine = engine;
        this.clock = clock;
        this.transcript = transcript;
    }

    void run(List<RandomSource> sources) {
        run(sources, rows -> {});
    }

    /** Tells a listener after each round how many rows have been sent. */
    void run(List<RandomSource> sources, IntConsumer afterRound) {
        sources.forEach(this::openLanes);
        int drains = 0;
        while (sent < shape.rows()) {
            int rows = Math.min(shape.rows() - sent, dice.between(1, shape.roundRows()));
            round(rows);
            sent += rows;
            afterRound.accept(sent);
            if (dice.percent(40)) {
                engine.tick();
            }
            // Shows that results leave with the entry that causes them, and no later.
            if (drains < MAX_DRAINS && happens(3, rows)) {
                drains++;
                engine.drain();
                transcript.addStats(engine.stats());
            }
        }
        if (dice.percent(92)) {
            engine.finish();
        } else {
            engine.drain();
        }
        transcript.addStats(engine.stats());
    }

    private void openLanes(RandomSource source) {
        for (boolean bounded : source.boundedLanes()) {
            String name = "lane" + lanes.size();
            OpenLane lane = new OpenLane(
                    source, bounded ? engine.boundedLane(source.source(), name) : engine.lane(source.source(), name));
            lane.quietUntilRow = dice.percent(10) ? dice.between(0, shape.rows()) : 0;
            lanes.add(lane);
        }
    }

    /** Whether something that happens about so many times in a run does so within these rows. */
    private boolean happens(int timesInRun, int rows) {
        return dice.below(shape.rows()) < (long) timesInRun * rows;
    }

    private void round(int rows) {
        if (happens(2, rows)) {
            clock.addAndGet(shape.steps(dice.magnitude(shape.rows() / 3)).toNanos());
            engine.tick();
        }
        long spanNanos = shape.steps(rows).toNanos();
        long fromNanos = clock.getAndAdd(spanNanos);
        List<OpenLane> active = dice.shuffled(
                lanes.stream().filter(lane -> lane.quietUntilRow <= sent).toList());
        for (int i = 0; i < active.size(); i++) {
            OpenLane lane = active.get(i);
            send(lane, (rows + i) / active.size(), fromNanos, spanNanos);
            if (dice.percent(8)) {
                lane.writer.advanceWatermark(
                        clock.get() + shape.steps(dice.between(-20, 3)).toNanos());
            }
            if (lanes.size() > 1 && happens(1, rows)) {
                pauseOrEnd(lane);
            }
        }
    }

    private void pauseOrEnd(OpenLane lane) {
        if (dice.percent(35)) {
            lane.lane.end();
            lanes.remove(lane);
        } else {
            lane.quietUntilRow = sent + dice.between(0, shape.rows() / 3);
        }
    }

    private void send(OpenLane lane, int rows, long fromNanos, long spanNanos) {
        RowWriter writer = lane.writer;
        for (int i = 0; i < rows; i++) {
            if (happens(2, 1)) {
                writer.flush();
                writer.reject(new Reject(lane.lane.name(), sent + i, "price", "not a number", "1,€," + i));
            }
            lane.source.rows().fill(dice, writer, eventTime(lane.source, fromNanos + spanNanos * i / rows));
            if (happens(3, 1)) {
                writer.publish();
            } else {
                writer.append();
            }
        }
        writer.flush();
    }

    /** Whether a row ahead of the clock could be 10 s past its lane's time. The first release believed such a row at once. */
    private boolean mayLeap() {
        return shape.steps(2 * shape.roundRows() + 600)
                        .plusNanos(shape.grainNanos())
                        .toSeconds()
                >= 10;
    }

    private long eventTime(RandomSource source, long nowNanos) {
        if (source.maxAheadNanos() > 0 && happens(3, 1)) {
            // A row just at the limit is taken. With a limit of a day, that would make all the rest late.
            boolean atLimit = source.maxAheadNanos() < Duration.ofDays(1).toNanos() && dice.percent(30) && !mayLeap();
            return clock.get() + source.maxAheadNanos() + (atLimit ? 0 : dice.magnitude(1_000_000));
        }
        long behindNanos = 0;
        if (dice.percent(source.latePercent())) {
            behindNanos =
                    source.disorderNanos() + shape.steps(dice.magnitude(200)).toNanos();
        } else if (dice.percent(30)) {
            behindNanos = dice.below(source.disorderNanos() + 1);
        }
        return Math.floorDiv(nowNanos - behindNanos, shape.grainNanos()) * shape.grainNanos();
    }
}
