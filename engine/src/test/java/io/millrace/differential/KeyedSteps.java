package io.millrace.differential;

import io.millrace.Aggregate;
import io.millrace.Flow;
import io.millrace.KeyedFlow;
import io.millrace.Processor;
import io.millrace.Rolling;
import io.millrace.RowPattern;
import io.millrace.extension.RowCondition;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Random keyed steps other than windows and joins: rolling columns, deduplication, functions and patterns. */
final class KeyedSteps {
    private KeyedSteps() {}

    static Branch rolling(JobDraft job, Branch input) {
        Dice dice = job.dice();
        List<String> key = input.nextKey(dice);
        JobDraft.Described<KeyedFlow> keyed = job.keyBy(input, key, 25);
        RandomAggregates aggregates = new RandomAggregates(job, input, input.rows() < 3000);
        List<Rolling> columns = new ArrayList<>();
        List<String> words = new ArrayList<>();
        // Columns often share a frame, as they do in real jobs.
        int rows = dice.magnitude(60);
        Duration span = dice.percent(15) ? Duration.ZERO : job.span(job.shape().keys() * 30L);
        for (int i = dice.between(1, 5); i > 0; i--) {
            JobDraft.Described<Rolling> column = dice.percent(25)
                    ? lagOrEma(job, input)
                    : framed(
                            dice,
                            aggregates.next(),
                            rows * dice.oneOf(1, 1, 2),
                            span.multipliedBy(dice.oneOf(1, 1, 3)));
            columns.add(column.value());
            words.add(column.words());
        }
        Flow flow = keyed.value().rolling(columns.toArray(Rolling[]::new));
        return withLateRows(job, job.derive(input, keyed.words() + " rolling " + words, flow, key));
    }

    private static JobDraft.Described<Rolling> framed(
            Dice dice, JobDraft.Described<Aggregate> of, int rows, Duration span) {
        return switch (dice.between(0, 7)) {
            case 0, 1, 2 ->
                new JobDraft.Described<>(Rolling.overRows(rows, of.value()), of.words() + " over " + rows + " rows");
            case 3, 4, 5 -> new JobDraft.Described<>(Rolling.overTime(span, of.value()), of.words() + " over " + span);
            case 6 -> new JobDraft.Described<>(Rolling.overAllRows(of.value()), of.words() + " over all rows");
            default -> new JobDraft.Described<>(Rolling.overAllTime(of.value()), of.words() + " over all time");
        };
    }

    private static JobDraft.Described<Rolling> lagOrEma(JobDraft job, Branch input) {
        Dice dice = job.dice();
        List<String> numbers =
                input.columnsOf(ColumnType.Family.INT64, ColumnType.Family.DECIMAL, ColumnType.Family.FLOAT64);
        if (!numbers.isEmpty() && dice.percent(45)) {
            String column = dice.pick(numbers);
            int percent = dice.oneOf(10, 33, 100);
            return new JobDraft.Described<>(
                    Rolling.ema(column, percent / 100.0).as(job.newName("ema")), "ema " + percent + "% of " + column);
        }
        String column = input.anyColumn(dice).name();
        int rows = dice.magnitude(10);
        return new JobDraft.Described<>(
                Rolling.lag(column, rows).as(job.newName("lag") + "_" + column), "lag " + rows + " of " + column);
    }

    static Branch deduplicate(JobDraft job, Branch input) {
        List<String> key =
                input.schema().has("note") && job.dice().percent(25) ? List.of("note") : input.nextKey(job.dice());
        Duration span = job.span(job.shape().keys() * 10L);
        return withLateRows(
                job,
                job.derive(
                        input,
                        "keyBy" + key + " deduplicate " + span,
                        input.keyBy(key).deduplicate(span),
                        key));
    }

    static Branch process(JobDraft job, Branch input) {
        Dice dice = job.dice();
        List<String> key = input.nextKey(dice);
        JobDraft.Described<KeyedFlow> keyed = job.keyBy(input, key, 30);
        String watched = input.anyColumn(dice).name();
        Duration delay = job.span(job.shape().rows() / 2);
        Processor processor = TimerFunction.processor(input.schema(), key, watched, delay, job.newName("p") + "_");
        boolean inTimeOrder = dice.percent(50);
        String words = keyed.words() + " process " + watched + " with timers of " + delay
                + (inTimeOrder ? " in time order" : "");
        Flow flow = keyed.value().process(inTimeOrder ? processor.inTimeOrder() : processor);
        Branch results = new Branch(job.step(input, words), flow, input.rows(), key, true, true);
        job.maybeSinkSide(results, TimerFunction.RECALLED);
        return inTimeOrder ? withLateRows(job, results) : results;
    }

    static Branch pattern(JobDraft job, Branch input) {
        Dice dice = job.dice();
        List<String> key = input.nextKey(dice);
        Column watched = input.anyColumn(dice);
        String first = job.newName("s");
        RowPattern pattern = RowPattern.begin(first, condition(dice, watched));
        StringBuilder words = new StringBuilder("keyBy" + key + " match on " + watched.name() + ": begin");
        for (int left = dice.between(1, 3); left > 0; left--) {
            boolean next = dice.percent(50);
            String step = job.newName("s");
            pattern = next
                    ? pattern.next(step, condition(dice, watched))
                    : pattern.followedBy(step, condition(dice, watched));
            words.append(next ? ", next" : ", followed by");
            // The last step must take a fixed number of rows.
            int repetition = dice.between(0, left > 1 ? 5 : 2);
            pattern = switch (repetition) {
                case 2 -> pattern.times(2);
                case 3 -> pattern.times(1, 3).allowingGaps();
                case 4 -> pattern.oneOrMore().consecutive();
                case 5 -> pattern.optional();
                default -> pattern;
            };
            words.append(List.of("", "", " twice", " 1 to 3 with gaps", " one or more", " optional")
                    .get(repetition));
        }
        if (dice.percent(40)) {
            pattern = pattern.overlapping();
            words.append(", overlapping");
        }
        if (dice.percent(30)) {
            pattern = pattern.select(input.schema(), (match, out) -> {
                for (Column column : input.schema().columns()) {
                    out.copy(column, column.index() % 2 == 0 ? match.first(first) : match.previous(), column);
                }
            });
            words.append(", select");
        }
        Duration limit = job.span(job.shape().keys() * 40L);
        Flow flow = input.keyBy(key).match(pattern.within(limit));
        Branch results = job.derive(input, words + ", within " + limit, flow, key);
        job.maybeSinkSide(results, "timeouts");
        return withLateRows(job, results);
    }

    private static RowCondition condition(Dice dice, Column watched) {
        int percent = dice.oneOf(40, 60, 80);
        long salt = dice.anyLong();
        return (row, earlier) ->
                Cells.percentile(row, watched, salt + row.time() + Cells.hash(earlier.previous(), watched)) < percent;
    }

    private static Branch withLateRows(JobDraft job, Branch results) {
        job.maybeSinkSide(results, "late");
        return results;
    }
}
