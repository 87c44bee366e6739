package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.OrderedFeed.Tick;
import io.millrace.PatternModel.Check;
import io.millrace.PatternModel.Taken;
import io.millrace.row.Int64Column;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Patterns with {@link AfterMatch}, against a search that backtracks over whole lists of rows. */
@ExtendWith(NoLeaks.class)
class AfterMatchModelTest {
    private static final int PATTERNS_IN_A_JOB = 12;
    private static final int NO_LIMIT = 1_000_000;
    private static final Aggregate SUM = Aggregates.sum("value").as("sum");
    private static final Int64Column TOTAL = (Int64Column) RowPattern.columnOf(SUM, Ticks.SCHEMA);
    private static final Schema RESULT =
            Schema.builder().text("key", 8).text("match", 200).build();

    private static final List<Check> CHECKS = Stream.concat(
                    PatternModel.CHECKS.stream(),
                    Stream.of(
                            new Check(
                                    "not two rows back",
                                    (row, earlier) -> row.get(Ticks.VALUE)
                                            != earlier.previous(1).get(Ticks.VALUE),
                                    (value, path) -> value != valueAt(path, path.size() - 2)),
                            new Check(
                                    "a small sum",
                                    (row, earlier) -> earlier.aggregate("sum").get(TOTAL) < 25,
                                    (value, path) -> value + sum(path) < 25)))
            .toList();

    private enum Skip {
        PAST_LAST,
        NEXT,
        FIRST,
        LAST
    }

    private record Step(Check check, int min, int max, boolean greedy, boolean reluctant) {}

    private record Case(List<Step> steps, int withinMillis, Skip skip, int target) {
        static Case random(Random random) {
            List<Step> steps = new ArrayList<>();
            for (int step = 0, count = 2 + random.nextInt(3); step < count; step++) {
                boolean last = step == count - 1;
                int min = last ? 1 + random.nextInt(2) : random.nextInt(3);
                int max = new int[] {Math.max(min, 1), min + 2, Integer.MAX_VALUE}[random.nextInt(3)];
                int appetite = last ? 0 : random.nextInt(3);
                steps.add(new Step(CHECKS.get(random.nextInt(CHECKS.size())), min, max, appetite == 1, appetite == 2));
            }
            return new Case(
                    steps,
                    random.nextInt(4) == 0 ? NO_LIMIT : 2 + random.nextInt(16),
                    List.of(Skip.values()).get(random.nextInt(4)),
                    random.nextInt(steps.size()));
        }

        RowPattern pattern() {
            RowPattern pattern = RowPattern.begin("s0", steps.get(0).check.condition());
            for (int i = 0; i < steps.size(); i++) {
                Step step = steps.get(i);
                pattern = (i == 0 ? pattern : pattern.next("s" + i, step.check.condition())).times(step.min, step.max);
                pattern = step.greedy ? pattern.greedy() : step.reluctant ? pattern.reluctant() : pattern;
            }
            return (withinMillis == NO_LIMIT
                            ? pattern.withoutTimeLimit()
                            : pattern.within(Duration.ofMillis(withinMillis)))
                    .afterMatch(
                            switch (skip) {
                                case PAST_LAST -> AfterMatch.skipPastLastRow();
                                case NEXT -> AfterMatch.skipToNextRow();
                                case FIRST -> AfterMatch.skipToFirst("s" + target);
                                case LAST -> AfterMatch.skipToLast("s" + target);
                            })
                    .keeping(3)
                    .aggregate(SUM)
                    .aggregate(Aggregates.count().as("rows"), "s1")
                    .select(RESULT, (match, out) -> {
                        Row rows = match.aggregate("rows");
                        out.set(RESULT.text("key"), match.previous().get(Ticks.KEY));
                        out.set(
                                RESULT.text("match"),
                                List.of(
                                                match.first(0).time() / Ticks.MILLI,
                                                match.count(),
                                                match.count("s0"),
                                                rows.get(rows.schema().int64("rows")),
                                                match.aggregate("sum").get(TOTAL),
                                                match.first(2).get(Ticks.VALUE),
                                                match.previous(2).get(Ticks.VALUE),
                                                match.first("s1", 1).get(Ticks.VALUE),
                                                match.last("s1", 2).get(Ticks.VALUE))
                                        .toString());
                    });
        }

        /** The matches in one key's rows. */
        List<String> expected(List<Tick> rows) {
            List<String> matches = new ArrayList<>();
            for (int start = 0; start < rows.size(); ) {
                List<List<Taken>> found = new ArrayList<>();
                search(rows, start, 0, List.of(), found);
                int next = start + 1;
                if (!found.isEmpty()) {
                    List<Taken> match = Collections.min(found, Comparator.comparingInt(List::size));
                    matches.add(line(match));
                    List<Taken> named = of(match, target);
                    next = Math.max(
                            next,
                            switch (skip) {
                                case PAST_LAST -> start + match.size();
                                case NEXT -> next;
                                case FIRST ->
                                    named.isEmpty() ? next : named.get(0).index();
                                case LAST ->
                                    named.isEmpty()
                                            ? next
                                            : named.get(named.size() - 1).index();
                            });
                }
                start = next;
            }
            return matches;
        }

        /** Adds the matches that go on from a path, the preferred first. */
        private void search(List<Tick> rows, int start, int index, List<Taken> path, List<List<Taken>> found) {
            if (index == steps.size()) {
                found.add(path);
                return;
            }
            Step step = steps.get(index);
            int row = start + path.size();
            Taken next = row < rows.size() ? new Taken(row, rows.get(row), index) : null;
            boolean fits = next != null
                    && next.tick().millis() < rows.get(start).millis() + withinMillis
                    && step.check.model().test(next.value(), path);
            boolean takes = fits && of(path, index).size() < step.max;
            boolean leaves = of(path, index).size() >= step.min && !(fits && step.greedy);

            if (leaves && step.reluctant) {
                search(rows, start, index + 1, path, found);
            }
            if (takes) {
                search(
                        rows,
                        start,
                        index,
                        Stream.concat(path.stream(), Stream.of(next)).toList(),
                        found);
            }
            if (leaves && !step.reluctant) {
                search(rows, start, index + 1, path, found);
            }
        }
    }

    private static String line(List<Taken> match) {
        List<Taken> second = of(match, 1);
        return match.get(0).tick().key() + ","
                + List.of(
                        match.get(0).tick().millis(),
                        match.size(),
                        of(match, 0).size(),
                        second.size(),
                        sum(match),
                        valueAt(match, 2),
                        valueAt(match, match.size() - 3),
                        valueAt(second, 1),
                        valueAt(second, second.size() - 3));
    }

    private static List<Taken> of(List<Taken> path, int step) {
        return path.stream().filter(taken -> taken.step() == step).toList();
    }

    private static long valueAt(List<Taken> path, int index) {
        return index >= 0 && index < path.size() ? path.get(index).value() : 0;
    }

    private static long sum(List<Taken> path) {
        return path.stream().mapToLong(Taken::value).sum();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void matchesEqualThoseFoundByBacktrackingAndAreNeverLate(long seed) {
        Random random = new Random(seed * 7919);
        OrderedFeed feed = new OrderedFeed(random, 60);
        List<Case> cases = Stream.generate(() -> Case.random(random))
                .limit(PATTERNS_IN_A_JOB)
                .toList();
        Harness.Result result = feed.run(job -> {
            KeyedFlow keys = job.source("p", feed.boundMillis).keyBy("key");
            for (int i = 0; i < cases.size(); i++) {
                KeyedResults matches = keys.match(cases.get(i).pattern());
                job.collect("matches " + i, matches);
                if (i % 2 == 0) {
                    job.collect(
                            "late " + i,
                            matches.keyBy("key")
                                    .window(Windows.tumbling(Duration.ofNanos(1)))
                                    .aggregate(Aggregates.count())
                                    .late());
                }
            }
        });
        int matches = 0;
        for (int i = 0; i < cases.size(); i++) {
            for (String key : List.of("a", "b", "c")) {
                List<String> expected = cases.get(i)
                        .expected(feed.ordered.stream()
                                .filter(tick -> tick.key().equals(key))
                                .toList());
                assertThat(result.of("matches " + i).stream().filter(line -> line.startsWith(key)))
                        .as("%s", cases.get(i))
                        .isEqualTo(expected);
                matches += expected.size();
            }
            assertThat(result.of("late " + (i - i % 2))).isEmpty();
        }
        assertThat(matches).isGreaterThan(20);
    }
}
