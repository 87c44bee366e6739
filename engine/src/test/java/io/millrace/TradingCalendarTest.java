package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.millrace.internal.plan.WindowSpec;
import io.millrace.row.Schema;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(NoLeaks.class)
class TradingCalendarTest {
    private static final ZoneId NEW_YORK = ZoneId.of("America/New_York");
    private static final TradingCalendar STOCKS = TradingCalendar.in(NEW_YORK)
            .hours("09:30-16:00")
            .closed(LocalDate.of(2024, 11, 28))
            .special(LocalDate.of(2024, 11, 29), "09:30-13:00");

    @Test
    void theClosingPrintCountsOnlyIfWindowsAreClosedOnTheRight() {
        Window hours = Windows.tumbling(Duration.ofHours(1)).calendar(STOCKS);
        String[] prints = {
            "2024-11-27T09:29", "2024-11-27T09:30", "2024-11-27T10:30", "2024-11-27T16:00", "2024-11-28T10:00"
        };
        assertThat(counts(flow -> flow.window(hours), prints))
                .containsExactly("2024-11-27T09:30 2024-11-27T10:30 1", "2024-11-27T10:30 2024-11-27T11:30 1");
        assertThat(counts(flow -> flow.window(hours.closedRight()), prints))
                .containsExactly("2024-11-27T09:30 2024-11-27T10:30 2", "2024-11-27T15:30 2024-11-27T16:00 1");
    }

    @Test
    void fillSkipsAHolidayAndAWeekend() {
        assertThat(counts(
                        flow -> flow.window(
                                        Windows.tumbling(Duration.ofHours(2)).calendar(STOCKS))
                                .fill(),
                        "2024-11-27T15:00",
                        "2024-12-02T12:00"))
                .containsExactly(
                        "2024-11-27T13:30 2024-11-27T15:30 1",
                        "2024-11-27T15:30 2024-11-27T16:00 0",
                        "2024-11-29T09:30 2024-11-29T11:30 0",
                        "2024-11-29T11:30 2024-11-29T13:00 0",
                        "2024-12-02T09:30 2024-12-02T11:30 0",
                        "2024-12-02T11:30 2024-12-02T13:30 1");
    }

    @Test
    void mondaysOvernightSessionOpensOnSunday() {
        Window days = Windows.tradingDays(TradingCalendar.in(NEW_YORK).hours("18:00-17:00"));
        assertThat(counts(flow -> flow.window(days), "2024-11-22T19:00", "2024-11-24T19:00", "2024-11-25T17:30"))
                .containsExactly("2024-11-24T18:00 2024-11-25T17:00 1");
    }

    @Test
    void weeksAndMonthsFollowTheWallClock() {
        assertThat(counts(flow -> flow.window(Windows.weeks(1).zone(NEW_YORK)), "2024-11-03T23:59", "2024-11-04T00:00"))
                .containsExactly("2024-10-28T00:00 2024-11-04T00:00 1", "2024-11-04T00:00 2024-11-11T00:00 1");
        assertThat(counts(
                        flow -> flow.window(Windows.months(3).zone(NEW_YORK).offset(Duration.ofHours(-7))),
                        "2024-03-31T17:00"))
                .containsExactly("2024-03-31T17:00 2024-06-30T17:00 1");
    }

    @Test
    void everyMonthOfFiveCenturiesHasItsBounds() {
        io.millrace.internal.time.Grid grid =
                ((WindowSpec.Tumbling) Windows.months(1).rules().spec()).grid();
        for (LocalDate first = LocalDate.of(1678, 1, 1); first.getYear() < 2262; first = first.plusMonths(1)) {
            long start = TimeUnit.DAYS.toNanos(first.toEpochDay());
            assertThat(grid.end(start - 1)).isEqualTo(start);
            assertThat(grid.start(start)).isEqualTo(start);
        }
    }

    @Test
    void windowsStopAtTheEndsOfTime() {
        TradingCalendar always = TradingCalendar.in(NEW_YORK).days(DayOfWeek.values());
        for (Window window : List.of(
                Windows.months(1000),
                Windows.weeks(1).zone(ZoneId.of("Asia/Tokyo")),
                Windows.tradingDays(STOCKS),
                Ticks.tumbling(7).calendar(always))) {
            for (Window closed : List.of(window, window.closedRight())) {
                io.millrace.internal.time.Grid grid =
                        ((WindowSpec.Tumbling) closed.rules().spec()).grid();
                for (long time : new long[] {Long.MIN_VALUE, Long.MIN_VALUE + 1, Long.MAX_VALUE - 1}) {
                    assertThat(grid.end(time)).isGreaterThan(time);
                    assertThat(grid.start(time) <= time || !grid.isOpen(time)).isTrue();
                }
            }
        }
    }

    @Test
    void windowsClosedOnTheRightWaitForTheWatermarkToPassTheirEnd() {
        Harness.Result result = Harness.of(job -> {
                    Source source = job.source("p", 0);
                    WindowResults tens = Ticks.sums(source, Ticks.tumbling(10).closedRight());
                    job.collect("top", tens.top(1, "value"));
                    job.collect("twenties", Ticks.sums(tens, Ticks.tumbling(20).closedRight()));
                    job.collect(
                            "sliding",
                            Ticks.sums(
                                    source,
                                    Windows.sliding(Duration.ofMillis(15), Duration.ofMillis(10))
                                            .closedRight()));
                })
                .rows("p", "10,a,1 10,a,2 15,a,4 20,a,8 21,a,16")
                .run();
        assertThat(result.timed("top")).containsExactly("3: 0,10,1,a,3", "5: 10,20,1,a,12", "end: 20,30,1,a,16");
        assertThat(result.timed("twenties")).containsExactly("5: 0,20,a,15", "end: 20,40,a,16");
        assertThat(result.timed("sliding")).containsExactly("4: 0,15,a,7", "end: 10,25,a,28", "end: 20,35,a,16");
    }

    @Test
    void otherStepsCanFilterByTheHours() {
        assertThat(counts(
                        flow -> flow.filter(STOCKS.duringHours()).window(Windows.session(Duration.ofHours(1))),
                        "2024-11-29T12:30",
                        "2024-11-29T13:00"))
                .containsExactly("2024-11-29T12:30 2024-11-29T13:30 1");
    }

    @Test
    void aCalendarIsAValueAndPartOfItsWindowsIdentity() {
        TradingCalendar same = TradingCalendar.in(STOCKS.zone())
                .special(LocalDate.of(2024, 11, 29), "9:30:00 - 13:00")
                .closed(STOCKS.closedDates().toArray(LocalDate[]::new))
                .days(STOCKS.openDays().toArray(DayOfWeek[]::new))
                .hours(STOCKS.usualHours().toArray(String[]::new));
        assertThat(same).isEqualTo(STOCKS).hasSameHashCodeAs(STOCKS);
        assertThat(same.specialHours()).isEqualTo(Map.of(LocalDate.of(2024, 11, 29), List.of("09:30-13:00")));
        assertThat(Windows.tradingDays(same).closedRight().rules().identity().describe())
                .isEqualTo(
                        "windows of 1 trading day(s), in America/New_York, open 09:30-16:00 on [mon, tue, wed, thu, fri] but closed on [2024-11-28]"
                                + " with special hours [2024-11-29 09:30-13:00], closed on the right");
    }

    @Test
    void contradictionsAreRefused() {
        LocalDate holiday = LocalDate.of(2024, 11, 28);
        refuses("at least one day", () -> STOCKS.days());
        refuses("needs hours", () -> STOCKS.special(holiday.minusDays(1)));
        refuses("Cannot read the hours '9.30-4pm'", () -> STOCKS.hours("9.30-4pm"));
        refuses("Cannot read", () -> STOCKS.hours("09:30-24:01"));
        refuses("write 00:00-24:00", () -> STOCKS.hours("00:00-00:00"));
        refuses("overlap or are out of order", () -> STOCKS.hours("09:00-12:00", "11:00-15:00"));
        refuses("more than 24 hours", () -> STOCKS.hours("17:00-08:00", "09:00-17:30"));
        refuses("both as closed and with special hours", () -> STOCKS.special(holiday, "09:30-10:00"));
        refuses("twice", () -> STOCKS.special(holiday.plusDays(1), "09:30-10:00"));
        refuses(
                "would open before that of 2024-11-25",
                () -> Windows.tradingDays(STOCKS.special(holiday.minusDays(2), "15:00-10:00")));
        refuses("take no offset", () -> Ticks.tumbling(5).calendar(STOCKS).offset(Duration.ofMillis(1)));
        refuses(
                "Leave out the windows' zone",
                () -> Windows.weeks(1).zone(ZoneId.of("Asia/Tokyo")).calendar(STOCKS));
        refuses(
                "Use trading days, weeks or months",
                () -> Windows.tumbling(Duration.ofDays(7)).calendar(STOCKS));
        refuses(
                "Sliding windows cannot",
                () -> Windows.sliding(Duration.ofHours(1), Duration.ofMinutes(1))
                        .calendar(STOCKS));
        refuses("Filter the rows by its hours", () -> Windows.count(5).calendar(STOCKS));
        refuses("closed on the right", () -> Windows.global().closedRight());
        refuses("1 to 1000", () -> Windows.months(0));
    }

    private static void refuses(String words, Runnable mistake) {
        assertThatIllegalArgumentException().isThrownBy(mistake::run).withMessageContaining(words);
    }

    /** Each window's bounds and count, for rows at times in New York. */
    private static List<String> counts(Function<Flow, WindowedFlow> windows, String... times) {
        Pipeline pipeline = Pipeline.create();
        Source source = Ticks.source(pipeline, "p", 0);
        Flow counts = windows.apply(source).aggregate(Aggregates.count());
        Schema schema = counts.schema();
        List<String> lines = new ArrayList<>();
        counts.to(
                "out",
                row -> lines.add(local(row.get(schema.timestamp("window_start"))) + " "
                        + local(row.get(schema.timestamp("window_end"))) + " " + row.get(schema.int64("count"))));
        try (Engine engine = Engine.builder(pipeline).workers(0).start()) {
            RowWriter writer = engine.writer(source);
            for (String time : times) {
                Ticks.fill(
                                writer,
                                LocalDateTime.parse(time)
                                        .atZone(NEW_YORK)
                                        .toInstant()
                                        .toEpochMilli(),
                                "a",
                                1)
                        .append();
            }
            engine.finish();
        }
        return lines;
    }

    private static LocalDateTime local(long nanos) {
        return LocalDateTime.ofInstant(Instant.EPOCH.plusNanos(nanos), NEW_YORK);
    }
}
