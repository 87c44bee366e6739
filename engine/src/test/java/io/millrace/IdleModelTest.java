package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the watermarks of a union of idle sources, with several lanes, to a naive model. Times are in milliseconds. */
@ExtendWith(NoLeaks.class)
class IdleModelTest {
    private static final List<String> LANES = List.of("p/1", "p/2", "q/1", "q/2", "r/1");
    private static final Map<String, Long> IDLE = Map.of("p", 6L, "q", 10L, "r", 3L);
    private static final long BOUND = 2;
    private static final long MAX_AHEAD = 1000;
    private static final long WINDOW = 3;
    private static final int STEPS = 90;

    private final Harness harness = Harness.of(job -> {
        Flow union = source(job, "p").union(source(job, "q")).union(source(job, "r"));
        job.collect("out", Ticks.sums(union, Ticks.tumbling(WINDOW)));
    });
    private final Map<String, LaneModel> lanes = new TreeMap<>();
    private final Map<String, Merged> sources = new TreeMap<>();
    private final Merged inner = new Merged();
    private final Merged outer = new Merged();
    private final TreeMap<Long, Map<String, Long>> sumsByEnd = new TreeMap<>();
    private final List<String> expected = new ArrayList<>();
    private long clock;
    private long late;

    private static class Timed {
        long watermark = Long.MIN_VALUE;

        /** With no time to go by. */
        boolean leftOut;

        /** A lane that is idle beside another. It counts only while no lane of its source is active. */
        boolean resting;
    }

    private static final class LaneModel extends Timed {
        Long greatest;
        long heardAt;
    }

    private static final class Merged extends Timed {
        final List<Timed> parts = new ArrayList<>();

        void recompute() {
            List<Timed> timed = parts.stream()
                    .filter(part -> !part.leftOut && part.watermark != Long.MAX_VALUE)
                    .toList();
            long least = timed.stream()
                    .filter(part -> !part.resting)
                    .mapToLong(part -> part.watermark)
                    .min()
                    .orElse(timed.stream()
                            .mapToLong(part -> part.watermark)
                            .max()
                            .orElse(Long.MAX_VALUE));
            leftOut = least == Long.MAX_VALUE && parts.stream().anyMatch(part -> part.leftOut);
            watermark = leftOut ? watermark : Math.max(watermark, least);
        }
    }

    private static Source source(Harness.Builder job, String name) {
        EventTime time = Ticks.time(BOUND).idle(Duration.ofMillis(IDLE.get(name)));
        return job.source(name, Ticks.SCHEMA, time.maxAhead(Duration.ofMillis(MAX_AHEAD)));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void windowsCloseAtTheStepThatTheModelSays(int seed) {
        Random random = new Random(seed);
        openLanes();
        // Each lane has its first row at another time, and some never do.
        int[] firstRowAt = random.ints(LANES.size(), -STEPS / 2, STEPS * 3 / 2).toArray();
        firstRowAt[random.nextInt(LANES.size())] = 0;
        int step = LANES.size();
        while (step < STEPS) {
            int index = random.nextInt(LANES.size());
            String name = LANES.get(index);
            int choice = random.nextInt(100);
            if (choice < 15 || lanes.get(name).watermark == Long.MAX_VALUE) {
                tick(++step, clock + random.nextInt(7));
            } else if (choice < 16) {
                harness.end(name);
                raise(++step, name, Long.MAX_VALUE);
            } else if (choice < 20) {
                heartbeat(++step, name, clock - random.nextInt(8));
            } else if (choice < 23) {
                row(++step, name, clock + MAX_AHEAD + 1, "a");
            } else if (step >= firstRowAt[index]) {
                row(++step, name, clock + random.nextInt(8) - 4, "k" + random.nextInt(3));
            }
        }
        assertThat(expected).as("windows closed before the end").isNotEmpty();
        close("end", Long.MAX_VALUE);

        Harness.Result result = harness.run();
        assertThat(result.timed("out")).isEqualTo(expected);
        assertThat(result.stats().late()).isEqualTo(late);
    }

    /** A first heartbeat on each fixes the order of the lanes. */
    private void openLanes() {
        for (String name : LANES) {
            lanes.put(name, new LaneModel());
            sources.computeIfAbsent(name.substring(0, 1), source -> new Merged())
                    .parts
                    .add(lanes.get(name));
        }
        inner.parts.addAll(List.of(sources.get("p"), sources.get("q")));
        outer.parts.addAll(List.of(inner, sources.get("r")));
        IntStream.range(0, LANES.size()).forEach(i -> heartbeat(i + 1, LANES.get(i), -100));
    }

    private void heartbeat(int step, String name, long time) {
        harness.watermark(name, time);
        lanes.get(name).heardAt = clock;
        lanes.get(name).resting = false;
        raise(step, name, time);
    }

    private void row(int step, String name, long time, String key) {
        harness.row(name, time, key, step);
        LaneModel lane = lanes.get(name);
        lane.heardAt = clock;
        lane.resting = false;
        if (time > clock + MAX_AHEAD) {
            late++;
            return;
        }
        long end = Math.floorDiv(time, WINDOW) * WINDOW + WINDOW;
        if (end <= outer.watermark) {
            late++;
        } else {
            sumsByEnd.computeIfAbsent(end, at -> new LinkedHashMap<>()).merge(key, (long) step, Long::sum);
        }
        lane.greatest = lane.greatest == null ? time : Math.max(lane.greatest, time);
        raise(step, name, lane.greatest - BOUND);
    }

    private void tick(int step, long to) {
        harness.tick(to);
        clock = to;
        sources.forEach((name, source) -> {
            List<LaneModel> open = source.parts.stream()
                    .map(LaneModel.class::cast)
                    .filter(lane -> lane.watermark != Long.MAX_VALUE)
                    .toList();
            for (LaneModel lane : open) {
                lane.resting |= source.parts.size() > 1 && clock - lane.heardAt >= IDLE.get(name);
                recompute(step);
            }
            long quiet =
                    open.stream().mapToLong(lane -> clock - lane.heardAt).min().orElse(0);
            if (quiet >= IDLE.get(name)) {
                runOn(open, quiet);
                recompute(step);
            }
        });
    }

    private static void runOn(List<LaneModel> idle, long quiet) {
        OptionalLong greatest = idle.stream()
                .filter(lane -> lane.greatest != null)
                .mapToLong(lane -> lane.greatest)
                .max();
        if (greatest.isEmpty()) {
            idle.forEach(lane -> lane.leftOut = true);
            return;
        }
        // Of equals, it is the one that was heard last.
        LaneModel furthest = idle.stream()
                .filter(lane -> Objects.equals(lane.greatest, greatest.getAsLong()))
                .max(Comparator.comparingLong(lane -> lane.heardAt))
                .orElseThrow();
        furthest.watermark = Math.max(furthest.watermark, furthest.greatest - BOUND + quiet);
    }

    private void raise(int step, String name, long watermark) {
        LaneModel lane = lanes.get(name);
        lane.leftOut = false;
        lane.watermark = Math.max(lane.watermark, watermark);
        recompute(step);
    }

    private void recompute(int step) {
        sources.values().forEach(Merged::recompute);
        inner.recompute();
        outer.recompute();
        close(Integer.toString(step), outer.watermark);
    }

    private void close(String cause, long watermark) {
        Map<Long, Map<String, Long>> due = sumsByEnd.headMap(watermark, true);
        due.forEach((end, sums) -> sums.forEach(
                (key, sum) -> expected.add(cause + ": " + (end - WINDOW) + "," + end + "," + key + "," + sum)));
        due.clear();
    }
}
