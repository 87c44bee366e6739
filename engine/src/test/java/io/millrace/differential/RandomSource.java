package io.millrace.differential;

import io.millrace.EventTime;
import io.millrace.Source;
import io.millrace.row.Schema;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A source, with what the feed must know of it.
 *
 * @param disorderNanos how far behind a row can be and still be on time
 * @param maxAheadNanos how far ahead of the clock a row is set aside; 0 if some lane has no limit
 * @param latePercent the share of rows that are further behind than {@code disorderNanos}
 * @param boundedLanes for each lane, whether it is bounded
 */
record RandomSource(
        Source source,
        RandomRows rows,
        boolean ingestTime,
        long disorderNanos,
        long maxAheadNanos,
        int latePercent,
        List<Boolean> boundedLanes) {

    static RandomSource addTo(JobDraft job, Schema schema) {
        Dice dice = job.dice();
        InputShape shape = job.shape();
        List<Boolean> lanes = IntStream.range(0, dice.oneOf(1, 1, 1, 2, 3))
                .mapToObj(lane -> dice.percent(20))
                .toList();
        boolean ingest = dice.percent(7);
        EventTime time = ingest ? EventTime.ingest() : EventTime.of("time");
        String rules = ingest ? "ingest time" : "event time";
        Duration disorder = shape.steps(dice.percent(25) ? 0 : dice.magnitude(300));
        Duration maxAhead = lanes.contains(true) ? Duration.ZERO : Duration.ofDays(1);
        if (!ingest && dice.percent(88)) {
            time = time.outOfOrder(disorder);
            rules += ", out of order " + disorder;
        }
        if (!ingest && dice.percent(30)) {
            Duration idle = shape.steps(dice.magnitude(shape.roundRows()));
            // In the first release, an idle lane went on holding the others of its source back.
            if (lanes.size() == 1) {
                time = time.idle(idle);
                rules += ", idle " + idle;
            }
        }
        if (!ingest && dice.percent(30)) {
            maxAhead = shape.steps(dice.magnitude(40));
            time = time.maxAhead(maxAhead);
            rules += ", max ahead " + maxAhead;
        }
        String name = job.newName("in");
        int latePercent = dice.oneOf(0, 0, 1, 5, 20);
        job.describe(
                name + " = source " + schema + ", " + rules + ", " + latePercent + "% late, lanes bounded " + lanes);
        return new RandomSource(
                job.pipeline().source(name, schema, time),
                new RandomRows(dice, shape, schema),
                ingest,
                disorder.toNanos(),
                maxAhead.toNanos(),
                latePercent,
                lanes);
    }
}
