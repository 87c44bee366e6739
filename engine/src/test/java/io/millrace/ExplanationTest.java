package io.millrace;

import static io.millrace.Aggregates.sum;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.millrace.Explanation.RunsOn;
import io.millrace.Explanation.State;
import io.millrace.Explanation.Step;
import io.millrace.row.Schema;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExplanationTest {
    private static final Schema TRADE =
            Schema.builder().timestamp("time").text("symbol", 8).int64("size").build();

    private final Pipeline pipeline = Pipeline.create();
    private final Source trades = pipeline.source("trades", TRADE, EventTime.of("time"));

    private Step step(String name) {
        return pipeline.explain().steps().stream()
                .filter(step -> step.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void theTextGivesEachStepWithItsKeyStateAndThread() {
        trades.keyBy("symbol")
                .named("bars")
                .window(Windows.tumbling(ofMinutes(1)))
                .aggregate(sum("size").as("volume"))
                .top(5, "volume")
                .to("trades", row -> {});

        assertThat(pipeline.explain().toString())
                .startsWith("source 'trades'\n")
                .contains("window 'bars'\n  does    tumbling windows of 1m, giving sum(size int64) as volume int64")
                .contains("""
                          from    source 'trades'
                          key     symbol
                          state   the aggregates of each key and open window, until the window closes
                          thread  the worker that owns the key
                        top 'bars-rank'
                        """)
                .endsWith("  from    top 'bars-rank'\n  state   none\n  thread  the collector\n");
        assertThat(pipeline.explain().describe(3))
                .startsWith("sink 'trades'\n")
                .endsWith("the collector\n")
                .hasLineCount(5);
    }

    @Test
    void aSecondKeyMovesTheWorkToTheCollector() {
        trades.filter(row -> true)
                .keyBy("symbol")
                .deduplicate(ofSeconds(1))
                .keyBy("size")
                .deduplicate(ofSeconds(1));

        assertThat(pipeline.explain().steps())
                .extracting(Step::kind, Step::inputs, Step::key, Step::runsOn)
                .containsExactly(
                        tuple("source", List.of(), List.of(), RunsOn.EVERY_WORKER),
                        tuple("filter", List.of(0), List.of(), RunsOn.EVERY_WORKER),
                        tuple("deduplicate", List.of(1), List.of("symbol"), RunsOn.KEY_OWNER),
                        tuple("deduplicate", List.of(2), List.of("size"), RunsOn.COLLECTOR));
    }

    @Test
    void aJoinTellsItsSidesAndWhetherItsStateIsEverFreed() {
        KeyedFlow quotes =
                pipeline.source("quotes", TRADE, EventTime.of("time")).keyBy("symbol");
        trades.keyBy("symbol").named("kept").join(quotes, Join.asOf());
        trades.keyBy("symbol").named("freed").join(quotes.ttl(Ttl.ofEventTime(ofMinutes(5))), Join.asOf());

        assertThat(step("kept").inputs()).containsExactly(0, 1);
        assertThat(step("kept").state().map(State::howLong)).contains("for as long as the job runs");
        assertThat(step("freed").state().map(State::howLong))
                .contains("until a key has had no write for 5m of event time");
    }

    @Test
    void anExplanationDoesNotFollowLaterChanges() {
        Explanation before = pipeline.explain();
        trades.to("out", row -> {});

        assertThat(before.steps()).hasSize(1).isUnmodifiable();
        assertThat(pipeline.explain().steps()).hasSize(2);
    }
}
