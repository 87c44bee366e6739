package io.millrace.differential;

import io.millrace.Aggregate;
import io.millrace.KeyedFlow;
import io.millrace.Trigger;
import io.millrace.Window;
import io.millrace.WindowResults;
import io.millrace.WindowedFlow;
import io.millrace.Windows;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Adds one random window of any kind, with any settings that go together. */
final class WindowStep {
    private final JobDraft job;
    private final Dice dice;
    private final Branch input;
    private final List<String> key;
    private final List<String> words = new ArrayList<>();
    private int fanOut = 1;
    private boolean onProcessingTime;

    private WindowStep(JobDraft job, Branch input) {
        this.job = job;
        this.dice = job.dice();
        this.input = input;
        this.key = dice.percent(10) ? List.of() : input.nextKey(dice);
    }

    static Branch add(JobDraft job, Branch input) {
        WindowStep step = new WindowStep(job, input);
        return switch (job.dice().between(0, 11)) {
            case 0, 1, 2 -> step.tumbling();
            case 3 -> step.filled();
            case 4, 5, 6 -> step.sliding();
            case 7, 8 -> step.session();
            case 9, 10 -> step.threshold();
            default -> step.global();
        };
    }

    /** Large inputs often get long windows, in which more keys close together than a batch holds. */
    private Duration size() {
        int rows = job.shape().rows();
        return rows >= 2000 && dice.percent(40) ? job.shape().steps(dice.between(rows / 4, rows)) : job.span(rows / 2);
    }

    private Branch tumbling() {
        if (job.shape().stepNanos() >= 50_000_000 && dice.percent(20)) {
            Duration size = Duration.ofMinutes(dice.oneOf(1, 10, 120, 1440));
            words.add("tumbling " + size + " in New York");
            Window window = Windows.tumbling(size).zone(ZoneId.of("America/New_York"));
            return aggregate(maybeEarly(maybeLateness(group(window, 0))), true);
        }
        Duration size = size();
        words.add("tumbling " + size);
        return aggregate(maybeEarly(maybeLateness(group(maybeOnClock(maybeOffset(Windows.tumbling(size))), 0))), true);
    }

    private Branch filled() {
        fanOut = dice.between(2, input.fanOut());
        Duration size = job.shape().steps(1 + job.shape().rows() / fanOut);
        words.add("tumbling " + size + " filled");
        return aggregate(
                maybeEarly(group(maybeOnClock(maybeOffset(Windows.tumbling(size))), 0)
                        .fill()),
                true);
    }

    private Branch sliding() {
        fanOut = dice.between(2, Math.min(input.fanOut() + 2, dice.oneOf(4, 4, 12, 24)));
        Duration slide = job.shape().steps(1 + size().toNanos() / job.shape().stepNanos() / fanOut);
        Duration size = slide.multipliedBy(fanOut).plusNanos(dice.percent(30) ? dice.below(slide.toNanos()) : 0);
        words.add("sliding " + size + " by " + slide);
        Window window = maybeOnClock(maybeOffset(Windows.sliding(size, slide)));
        return aggregate(maybeEarly(maybeLateness(group(window, 0))), true);
    }

    private Branch session() {
        Duration gap = job.span(Math.min(job.shape().rows() / 2, job.shape().keys() * 10));
        words.add("session " + gap);
        return aggregate(maybeLateness(group(maybeOnClock(Windows.session(gap)), 0)), false);
    }

    private Branch threshold() {
        int rows = dice.magnitude(50);
        boolean hasSize = input.schema().has("size");
        Window window;
        if (hasSize && input.schema().has("price") && dice.percent(25)) {
            window = Windows.turnover("price", "size", BigDecimal.valueOf(rows * 1_000_005L, 1));
            words.add("turnover " + rows + " * 100000.5");
        } else if (hasSize && dice.percent(50)) {
            window = Windows.volume("size", BigDecimal.valueOf(rows * 100L));
            words.add("volume " + rows * 100);
        } else {
            window = Windows.count(rows);
            words.add("count " + rows);
        }
        return aggregate(group(window, 0), false);
    }

    private Branch global() {
        words.add("global");
        WindowedFlow windowed = group(Windows.global(), 50);
        if (key.isEmpty() && dice.percent(50)) {
            windowed = windowed.fill();
            words.add("filled");
        }
        return aggregate(maybeEarly(windowed), true);
    }

    private Window maybeOffset(Window window) {
        if (!dice.percent(20)) {
            return window;
        }
        Duration offset = job.span(100).multipliedBy(dice.oneOf(1, -1));
        words.add("offset " + offset);
        return window.offset(offset);
    }

    private Window maybeOnClock(Window window) {
        onProcessingTime = dice.percent(12);
        if (!onProcessingTime) {
            return window;
        }
        words.add("on processing time");
        return window.onProcessingTime();
    }

    private WindowedFlow group(Window window, int ttlPercent) {
        if (key.isEmpty()) {
            return input.flow().window(window);
        }
        JobDraft.Described<KeyedFlow> keyed = job.keyBy(input, key, ttlPercent);
        words.add(0, keyed.words());
        return keyed.value().window(window);
    }

    private WindowedFlow maybeLateness(WindowedFlow windowed) {
        if (onProcessingTime || !dice.percent(25)) {
            return windowed;
        }
        Duration lateness = job.span(400);
        words.add("lateness " + lateness);
        return windowed.allowedLateness(lateness);
    }

    private WindowedFlow maybeEarly(WindowedFlow windowed) {
        if (!dice.percent(22)) {
            return windowed;
        }
        if (dice.percent(50)) {
            int rows = dice.magnitude(8);
            words.add("early every " + rows + " rows");
            return windowed.early(Trigger.everyRows(rows));
        }
        Duration interval = job.span(job.shape().rows() / 4);
        words.add("early every " + interval);
        return windowed.early(Trigger.every(interval));
    }

    private Branch aggregate(WindowedFlow windowed, boolean rankable) {
        boolean oftenWritten = words.stream().anyMatch(word -> word.startsWith("early"));
        RandomAggregates random = new RandomAggregates(job, input, !oftenWritten || input.rows() < 3000);
        List<JobDraft.Described<Aggregate>> aggregates =
                Stream.generate(random::next).limit(dice.between(1, 6)).toList();
        words.add(aggregates.stream().map(JobDraft.Described::words).toList().toString());
        WindowResults flow = windowed.aggregate(
                aggregates.stream().map(JobDraft.Described::value).toArray(Aggregate[]::new));
        Branch results =
                new Branch(job.step(input, String.join(" ", words)), flow, input.rows() * fanOut, key, true, rankable);
        job.maybeSinkSide(results, "late");
        Branch sorted = !key.isEmpty() && dice.percent(20)
                ? job.derive(results, "sortedByKey", flow.sortedByKey(), key)
                : results;
        boolean canRank = rankable && !(key.isEmpty() && flow.canUpdate());
        return canRank && dice.percent(flow.canUpdate() ? 40 : 22) ? TopStep.afterWindow(job, sorted) : sorted;
    }
}
