package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.error.MillraceException;
import io.millrace.row.Row;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sinks get what they would if rows came one at a time, in the same order, up to a failure too. */
@ExtendWith(NoLeaks.class)
class BatchOrderTest {
    private static final int BAD_ROW = 700;

    private final Pipeline pipeline = Pipeline.create();
    private final Source source = WideTick.source(pipeline, "p", 20);
    private final List<String> transcript = new ArrayList<>();
    private final RuntimeException boom = new RuntimeException("boom");

    private void note(String sink, Flow flow) {
        flow.to(sink, row -> transcript.add(sink + " " + Ticks.format(row)));
    }

    private static List<WideTick> rows(int count, int keys) {
        Random random = new Random(3);
        return IntStream.range(0, count)
                .mapToObj(i -> new WideTick(i / 5 - random.nextInt(25), "k" + random.nextInt(keys), (long) i))
                .toList();
    }

    private List<String> run(int workers, int batchRows, List<WideTick> rows) {
        transcript.clear();
        try (Engine engine =
                Engines.plain(pipeline, workers).batchRows(batchRows).start()) {
            WideTick.send(engine.writer(source), rows);
            engine.finish();
        }
        return List.copyOf(transcript);
    }

    @Test
    void nestedBranchesWithManyMoreResultsThanRowsKeepTheOrderBetweenSinks() {
        Flow even = source.filter(row -> row.get(WideTick.VALUE) % 2 == 0);
        Flow doubled = even.union(source, source);
        WindowResults slid = Ticks.sums(doubled, Windows.sliding(Duration.ofMillis(200), Duration.ofMillis(50)));
        note("slid", slid);
        note("top", slid.top(3, "value"));
        note("some", slid.filter(row -> row.get(row.schema().text("key")).endsWith("7")));
        for (int i = 0; i < 5; i++) {
            note("copy" + i, even);
        }
        note("doubled", doubled);
        note("rolled", LargeStateModelTest.rollingSums(even, 2, 10));
        WindowResults tumbled = Ticks.sums(source, Ticks.tumbling(500));
        note("tumbled", tumbled);
        note("again", tumbled);
        note("all", source);

        List<WideTick> rows = rows(3500, 2500);
        List<String> oneByOne = run(0, 1, rows);
        assertThat(oneByOne.size()).isGreaterThan(10 * rows.size());
        for (int workers : new int[] {0, 1, 3}) {
            Lines.assertSame(run(workers, 1024, rows), oneByOne);
        }
        Lines.assertSame(run(0, 5000, rows), oneByOne);
    }

    private boolean passes(Row row) {
        return passes(row.get(WideTick.VALUE));
    }

    private boolean passes(long value) {
        if (value == BAD_ROW) {
            throw boom;
        }
        return true;
    }

    private Flow failing(String operator) {
        return operator.equals("filter")
                ? source.filter(this::passes)
                : source.map(WideTick.SCHEMA, (row, out) -> {
                    WideTick.SCHEMA.columns().forEach(column -> out.copy(column, row, column));
                    passes(row);
                });
    }

    private List<String> runToFailure(int workers, int batchRows, String operator) {
        assertThatThrownBy(() -> run(workers, batchRows, rows(1000, 10)))
                .isInstanceOf(MillraceException.class)
                .hasMessageContainingAll("operator '" + operator, "value=" + BAD_ROW)
                .cause()
                .isSameAs(boom);
        return List.copyOf(transcript);
    }

    @ParameterizedTest
    @CsvSource({"0, filter", "1, filter", "3, filter", "0, map", "1, map", "3, map"})
    void aFunctionThatThrowsInMidBatchIsNamedWithItsRowAfterEarlierRowsAreDelivered(int workers, String operator) {
        failing(operator).to("out", row -> transcript.add(Ticks.format(row)));
        assertDelivered(workers, runToFailure(workers, 1024, operator), WideTick.lines(rows(BAD_ROW, 10)));
    }

    @ParameterizedTest
    @CsvSource({"0, filter, true", "0, map, false", "1, filter, false", "3, map, true"})
    void aFunctionThatThrowsInOneBranchLeavesAllSinksWhatCameBeforeIt(int workers, String operator, boolean first) {
        Flow failing = first ? failing(operator) : null;
        note("all", source.filter(row -> true));
        note("checked", first ? failing : failing(operator));
        note("sums", Ticks.sums(source, Ticks.tumbling(10)));
        List<String> oneByOne = runToFailure(0, 1, operator);
        assertDelivered(workers, runToFailure(workers, 1024, operator), oneByOne);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void theEarliestOfTwoFailuresInNestedBranchesEndsTheResults(int workers) {
        Flow inner = source.filter(row -> true);
        note("later", inner.filter(row -> 1 / (BAD_ROW + 50 - row.get(WideTick.VALUE)) >= 0));
        for (int i = 0; i < 8; i++) {
            note("copy" + i, inner.filter(row -> true));
        }
        note("checked", inner.filter(this::passes));
        note("sums", Ticks.sums(inner, Ticks.tumbling(10)));
        note("outer", source);
        List<String> oneByOne = runToFailure(0, 1, "filter");
        assertDelivered(workers, runToFailure(workers, 1024, "filter"), oneByOne);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3})
    void aFunctionThatThrowsOnAWindowsResultLeavesAllSinksWhatCameBeforeIt(int workers) {
        Flow highest = source.keyBy("key")
                .window(Ticks.tumbling(1))
                .allowedLateness(Duration.ofMillis(50))
                .aggregate(Aggregates.count(), Aggregates.max("value").as("value"));
        note("first", source);
        note("highest", highest);
        note("checked", highest.filter(row -> passes(row.get(row.schema().int64("value")))));
        note("last", source);
        List<String> oneByOne = runToFailure(0, 1, "filter");
        assertDelivered(workers, runToFailure(workers, 1024, "filter"), oneByOne);
    }

    @Test
    void aSinkThatThrowsWhileAFullLogIsDeliveredIsGivenNothingMore() {
        Flow inner = source.filter(row -> true);
        for (int i = 0; i < 8; i++) {
            note("copy" + i, inner);
        }
        inner.to("failing", row -> passes(row.get(WideTick.VALUE) + 600));
        note("outer", source);
        List<List<String>> transcripts = new ArrayList<>();
        for (int batchRows : new int[] {1, 1024}) {
            assertThatThrownBy(() -> run(0, batchRows, rows(1000, 10))).hasMessageContaining("sink 'failing'");
            transcripts.add(List.copyOf(transcript));
        }
        Lines.assertSame(transcripts.get(1), transcripts.get(0));
    }

    /** A failure stops the collector of several workers wherever it is. */
    private static void assertDelivered(int workers, List<String> actual, List<String> expected) {
        if (workers > 1) {
            assertThat(actual).isEqualTo(expected.subList(0, actual.size()));
        } else {
            Lines.assertSame(actual, expected);
        }
    }
}
