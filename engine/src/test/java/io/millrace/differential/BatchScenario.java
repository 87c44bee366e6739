package io.millrace.differential;

import io.millrace.Engine;
import io.millrace.EngineBuilder;
import io.millrace.EventTime;
import io.millrace.Lane;
import io.millrace.RowWriter;
import io.millrace.Stats;
import io.millrace.row.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** A random job over bounded lanes with no bound, and their rows. It can be run once, with or without early watermarks. */
final class BatchScenario {
    private static final int MOST_ROWS = 1500;

    private final Transcript transcript = new Transcript();
    private final JobDraft job;
    private final List<RandomSource> sources;
    private final AtomicLong clock = new AtomicLong();
    private final List<FileLane> lanes = new ArrayList<>();

    /** The lane of each row, in the order in which they are written. */
    private final List<FileLane> turns = new ArrayList<>();

    private int written;

    private static final class FileLane {
        final RandomSource source;
        final String name;
        final long[] times;
        int next;
        Lane lane;
        RowWriter writer;

        FileLane(RandomSource source, String name, long[] times) {
            this.source = source;
            this.name = name;
            this.times = times;
        }

        /** The greatest watermark that {@code suitsEarlyWatermarks} allows. */
        long greatestWatermark() {
            long toCome = Arrays.stream(times, next, times.length).min().orElse(Long.MAX_VALUE);
            return Math.min(toCome - 1, Arrays.stream(times, 0, next).max().orElseThrow());
        }
    }

    BatchScenario(long seed) {
        Dice dice = new Dice(seed);
        InputShape any = InputShape.random(dice);
        int rows = Math.min(any.rows(), MOST_ROWS);
        InputShape shape = new InputShape(
                rows, any.keys(), any.skewed(), any.startNanos(), any.stepNanos(), any.grainNanos(), any.roundRows());
        job = new JobDraft(dice, shape, transcript);
        sources = RandomJob.build(job, transcript, BatchScenario::addSource);
        int count = sources.stream()
                .mapToInt(source -> source.boundedLanes().size())
                .sum();
        for (RandomSource source : sources) {
            for (int i = 0; i < source.boundedLanes().size(); i++) {
                lanes.add(new FileLane(source, "lane" + lanes.size(), times(dice, shape, rows / count + 1)));
            }
        }
        lanes.forEach(lane -> turns.addAll(Collections.nCopies(lane.times.length, lane)));
        if (dice.percent(80)) {
            Collections.shuffle(turns, new Random(seed));
        }
    }

    private static RandomSource addSource(JobDraft job, Schema schema) {
        String name = job.newName("in");
        job.describe(name + " = source " + schema);
        return new RandomSource(
                job.pipeline().source(name, schema, EventTime.of("time")),
                new RandomRows(job.dice(), job.shape(), schema),
                false,
                0,
                0,
                0,
                Collections.nCopies(job.dice().oneOf(1, 1, 2, 3), true));
    }

    /** Sorted, or out of order by anything up to their whole span. Some lanes end early. */
    private static long[] times(Dice dice, InputShape shape, int rows) {
        long span = shape.steps(shape.rows()).toNanos() / dice.oneOf(1, 1, 1, 2);
        long disorder =
                dice.percent(40) ? 0 : shape.steps(dice.magnitude(shape.rows())).toNanos();
        return LongStream.range(0, rows)
                .map(i -> shape.startNanos() + span * i / rows - dice.below(disorder + 1))
                .map(time -> Math.floorDiv(time, shape.grainNanos()) * shape.grainNanos())
                .toArray();
    }

    boolean suitsEarlyWatermarks() {
        return sources.stream().anyMatch(source -> source.source().suitsEarlyWatermarks());
    }

    String description() {
        return String.join("\n", job.description());
    }

    int rows() {
        return turns.size();
    }

    EngineBuilder builder(RunSettings settings) {
        return settings.builder(job.pipeline(), clock);
    }

    /** Writes the rows up to a count. After some, chosen by the dice, it gives a watermark where that suits the source. */
    void write(Engine engine, int until, Dice dice, int watermarkPercent) {
        for (FileLane lane : lanes) {
            lane.lane = engine.boundedLane(lane.source.source(), lane.name);
            lane.writer = lane.lane.writer();
        }
        List<RandomSource> suited = sources.stream()
                .filter(source -> source.source().suitsEarlyWatermarks())
                .toList();
        for (; written < until; written++) {
            FileLane lane = turns.get(written);
            lane.source.rows().fill(job.dice(), lane.writer, lane.times[lane.next++]);
            lane.writer.append();
            if (suited.contains(lane.source) && dice.percent(watermarkPercent)) {
                long behind = dice.percent(70)
                        ? 0
                        : job.shape().steps(dice.magnitude(50)).toNanos();
                lane.writer.advanceWatermark(lane.greatestWatermark() - behind);
            }
            if (lane.next == lane.times.length) {
                lane.lane.end();
            } else if (written + 1 == until || !turns.get(written + 1).equals(lane)) {
                lane.writer.flush();
            }
        }
    }

    void noteStats(Stats stats) {
        transcript.addStats(stats);
    }

    /** What each sink has been given, and any stats. */
    Map<String, List<String>> linesBySink() {
        return transcript.lines().stream().collect(Collectors.groupingBy(line -> line.substring(0, line.indexOf(' '))));
    }
}
