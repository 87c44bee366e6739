package io.millrace;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** Settings that cannot work are refused as the pipeline is built, and their nearest neighbours are not. */
class WindowRefusalTest {
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
    private static final Duration SECOND = ofSeconds(1);
    private static final Window TUMBLING = Windows.tumbling(SECOND);
    private static final Window SLIDING = Windows.sliding(ofSeconds(2), SECOND);
    private static final Window SESSION = Windows.session(SECOND);
    private static final List<Window> THRESHOLDS = List.of(
            Windows.count(5),
            Windows.volume("value", BigDecimal.TEN),
            Windows.turnover("value", "value", BigDecimal.TEN));

    private final Source source = Ticks.source(Pipeline.create(), "p", 0);

    private WindowedFlow in(Window window) {
        return source.keyBy("key").window(window);
    }

    private static WindowResults sum(WindowedFlow flow) {
        return flow.aggregate(Aggregates.sum("value").as("value"));
    }

    private static void refused(String naming, ThrowingCallable building) {
        assertThatIllegalArgumentException().isThrownBy(building).withMessageMatching("(?is).*(" + naming + ").*");
    }

    private static void accepted(WindowedFlow flow) {
        assertThat(sum(flow).schema().has("value")).isTrue();
    }

    @Test
    void sizesAndThresholdsMustBePositive() {
        for (long n : new long[] {0, -1}) {
            refused("size", () -> sum(in(Windows.tumbling(ofSeconds(n)))));
            refused("size", () -> sum(in(Windows.sliding(ofSeconds(n), SECOND))));
            refused("slide", () -> sum(in(Windows.sliding(SECOND, ofSeconds(n)))));
            refused("gap", () -> sum(in(Windows.session(ofSeconds(n)))));
            refused("row|threshold", () -> sum(in(Windows.count(n))));
            refused("threshold", () -> sum(in(Windows.volume("value", BigDecimal.valueOf(n)))));
            refused("threshold", () -> sum(in(Windows.turnover("value", "value", BigDecimal.valueOf(n)))));
            refused("row", () -> sum(in(TUMBLING).early(Trigger.everyRows(n))));
            refused("early", () -> sum(in(TUMBLING).early(Trigger.every(ofSeconds(n)))));
        }
        refused("lateness", () -> sum(in(TUMBLING).allowedLateness(ofSeconds(-1))));
        accepted(in(TUMBLING).allowedLateness(ZERO));
    }

    @Test
    void aVolumeNeedsAColumnOfNumbers() {
        refused("key", () -> sum(in(Windows.volume("key", BigDecimal.TEN))));
        refused("absent", () -> sum(in(Windows.turnover("value", "absent", BigDecimal.TEN))));
    }

    @Test
    void aSlideIsAtMostTheSizeAndAtLeastAHundredThousandthOfIt() {
        refused("slide", () -> sum(in(Windows.sliding(SECOND, SECOND.plusNanos(1)))));
        refused("slide", () -> sum(in(Windows.sliding(ofSeconds(100_001), SECOND))));
        accepted(in(Windows.sliding(SECOND, SECOND)));
        accepted(in(Windows.sliding(ofSeconds(100_000), SECOND)));
    }

    @Test
    void aZoneNeedsWindowsThatFitLocalTime() {
        for (Window window : List.of(
                Windows.tumbling(ofMinutes(7)),
                Windows.tumbling(ofMinutes(90)),
                Windows.tumbling(ofHours(5)),
                Windows.tumbling(ofHours(36)),
                Windows.sliding(ofHours(1), ofMinutes(7)),
                Windows.sliding(ofHours(24), ofHours(2)))) {
            refused("zone|Berlin", () -> sum(in(window.zone(BERLIN))));
            accepted(in(window.zone(ZoneOffset.ofHours(2))));
        }
        accepted(in(Windows.tumbling(ofHours(8)).zone(BERLIN)));
        accepted(in(Windows.tumbling(Duration.ofDays(7)).zone(BERLIN)));
        accepted(in(Windows.sliding(ofHours(1), ofMinutes(5)).zone(BERLIN)));
    }

    @Test
    void onlyWindowsOnAGridHaveAnOffsetOrAZone() {
        for (Window window : List.of(SESSION, THRESHOLDS.get(0), Windows.global())) {
            refused("offset", () -> sum(in(window.offset(SECOND))));
            refused("zone", () -> sum(in(window.zone(BERLIN))));
        }
    }

    @Test
    void sessionsHaveNoEarlyResults() {
        refused("early", () -> sum(in(SESSION).early(Trigger.everyRow())));
    }

    @Test
    void thresholdWindowsHaveNoEarlyResultsLatenessOrProcessingTime() {
        for (Window window : THRESHOLDS) {
            refused("early", () -> sum(in(window).early(Trigger.everyRow())));
            refused("late", () -> sum(in(window).allowedLateness(SECOND)));
            refused("processing", () -> sum(in(window.onProcessingTime())));
        }
    }

    @Test
    void globalWindowsHaveNoLateness() {
        refused("late", () -> sum(in(Windows.global()).allowedLateness(SECOND)));
    }

    @Test
    void topNeedsWindowsThatKeysShare() {
        refused("top", () -> sum(in(SESSION)).top(1, "value"));
        refused("top", () -> sum(in(SESSION)).filter(row -> true).top(1, "value"));
        THRESHOLDS.forEach(window -> refused("top", () -> sum(in(window)).top(1, "value")));
    }

    @Test
    void fillNeedsTumblingWindowsWithoutLateness() {
        refused("fill", () -> sum(in(TUMBLING).fill().allowedLateness(SECOND)));
        refused("fill", () -> sum(in(TUMBLING).allowedLateness(SECOND).fill()));
        for (Window window : List.of(SLIDING, SESSION, THRESHOLDS.get(0), Windows.global())) {
            refused("fill", () -> sum(in(window).fill()));
        }
    }

    private List<Flow> updating() {
        return List.of(
                sum(in(TUMBLING).allowedLateness(SECOND)),
                sum(in(SLIDING).early(Trigger.everyRow())),
                sum(in(TUMBLING).early(Trigger.every(SECOND))));
    }

    @Test
    void noCountWindowFollowsAFlowThatCanUpdateHoweverFarBack() {
        Flow settled = sum(in(TUMBLING));
        assertThat(settled.canUpdate()).isFalse();
        for (Flow results : updating()) {
            for (Flow flow : List.of(
                    results,
                    results.filter(row -> true),
                    results.map(Ticks.SCHEMA, (in, out) -> {}),
                    results.top(1, "value"),
                    settled.union(results))) {
                assertThat(flow.canUpdate()).isTrue();
                refused("update", () -> sum(flow.keyBy("key").window(Windows.count(2))));
                refused("update", () -> sum(flow.window(TUMBLING).fill()));
            }
        }
    }

    @Test
    void lateRowsNeverUpdateSoAWindowMayFollowThem() {
        Flow late = sum(in(TUMBLING).allowedLateness(SECOND)).late();
        assertThat(late.canUpdate()).isFalse();
        accepted(late.window(Windows.global()));
    }

    @Test
    void topCannotTellVersionsApartAfterAMapOrAUnion() {
        for (Flow flow : updating()) {
            refused("top", () -> flow.map(Ticks.SCHEMA, (in, out) -> {}).top(1, "value"));
            refused("top", () -> flow.union(flow).top(1, "value"));
        }
    }
}
