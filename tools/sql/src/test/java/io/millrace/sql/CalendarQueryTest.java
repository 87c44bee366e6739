package io.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.TradingCalendar;
import io.millrace.sql.query.QuerySettings;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Trading calendars, weeks, months, and windows that are closed on the right. */
class CalendarQueryTest {
    /** 1970-01-01 was a Thursday. The market has a lunch break, closes early on Friday, and is shut on Monday. */
    private static final TradingCalendar MARKET = TradingCalendar.in(ZoneOffset.UTC)
            .hours("09:30-12:00", "13:00-16:00")
            .special(LocalDate.parse("1970-01-02"), "09:30-11:00")
            .closed(LocalDate.parse("1970-01-05"));

    private static final String BOUNDS =
            "SELECT SUBSTRING(CAST(window_start AS VARCHAR) FROM 6 FOR 11), SUBSTRING(CAST(window_end AS VARCHAR) FROM 6 FOR 11), SUM(size)";
    private static final String BY_WINDOW = " GROUP BY window_start, window_end";

    private final Queries trades = Queries.over(
                    "trades",
                    Trades.SCHEMA,
                    "1970-01-01T09:00:00Z,A,10,1",
                    "1970-01-01T10:30:00Z,A,11,2",
                    "1970-01-01T11:45:00Z,A,12,4",
                    "1970-01-01T12:30:00Z,A,13,8",
                    "1970-01-02T10:45:00Z,A,14,16",
                    "1970-01-05T10:00:00Z,A,15,32",
                    "1970-01-06T09:30:00Z,A,16,64")
            .outOfOrder(Duration.ZERO);

    private static String tumble(String table, String time, String arguments) {
        return " FROM TABLE(TUMBLE(TABLE " + table + ", DESCRIPTOR(" + time + "), INTERVAL " + arguments + "))"
                + BY_WINDOW;
    }

    private static String tumble(String arguments) {
        return tumble("trades", "ts", arguments);
    }

    private Queries inMarket() {
        return trades.calendar(MARKET);
    }

    @Test
    void windowsStartAtEachOpenAndAreCutAtEachClose() {
        assertThat(inMarket().run(BOUNDS + tumble("'2' HOUR, FILL => TRUE")))
                .containsExactly(
                        "01-01 09:30,01-01 11:30,2",
                        "01-01 11:30,01-01 12:00,4",
                        "01-01 13:00,01-01 15:00,0",
                        "01-01 15:00,01-01 16:00,0",
                        "01-02 09:30,01-02 11:00,16",
                        "01-06 09:30,01-06 11:30,64");
    }

    @Test
    void aTradingDayHasOneBar() {
        String days = BOUNDS + " FROM TABLE(TRADING_DAY(TABLE trades, DESCRIPTOR(ts)))" + BY_WINDOW;
        assertThat(trades.refusal(days).problem()).contains("the setting calendar");
        assertThat(inMarket().run(days))
                .containsExactly(
                        "01-01 09:30,01-01 16:00,6", "01-02 09:30,01-02 11:00,16", "01-06 09:30,01-06 16:00,64");
    }

    @Test
    void countBarsKeepToTheHours() {
        assertThat(inMarket()
                        .run("SELECT SUM(size) FROM TABLE(COUNT_BARS(TABLE trades, DESCRIPTOR(ts), 2))" + BY_WINDOW))
                .containsExactly("6", "80");
    }

    @Test
    void weeksFromTheEpochAreSevenDays() {
        String hop =
                BOUNDS + " FROM TABLE(HOP(TABLE trades, DESCRIPTOR(ts), INTERVAL %s, INTERVAL '14' DAY))" + BY_WINDOW;
        trades.settings(QuerySettings.defaults().epochWeeks());
        assertThat(trades.run(BOUNDS + tumble("'1' WEEK"))).isEqualTo(trades.run(BOUNDS + tumble("'7' DAY")));
        assertThat(trades.run(hop.formatted("'1' WEEK"))).isEqualTo(trades.run(hop.formatted("'7' DAY")));
    }

    @Test
    void weeksStartOnMondayAndMonthsOnTheFirst() {
        assertThat(trades.run(BOUNDS + tumble("'1' WEEK")))
                .containsExactly("12-29 00:00,01-05 00:00,31", "01-05 00:00,01-12 00:00,96");
        assertThat(trades.run(BOUNDS + tumble("'1' WEEK, INTERVAL -'7' HOUR")))
                .containsExactly("12-28 17:00,01-04 17:00,31", "01-04 17:00,01-11 17:00,96");
        assertThat(trades.run(
                        BOUNDS + " FROM TABLE(HOP(TABLE trades, DESCRIPTOR(ts), INTERVAL '1' WEEK, INTERVAL '2' WEEK))"
                                + BY_WINDOW))
                .contains("12-29 00:00,01-12 00:00,127");
        assertThat(trades.run(BOUNDS + tumble("'1' QUARTER"))).containsExactly("01-01 00:00,04-01 00:00,127");
        assertThat(trades.zone(ZoneId.of("Pacific/Honolulu")).run(BOUNDS + tumble("'1' MONTH")))
                .containsExactly("12-01 00:00,01-01 00:00,1", "01-01 00:00,02-01 00:00,126");
        assertThat(trades.run(BOUNDS + tumble("'1' YEAR")))
                .containsExactly("01-01 00:00,01-01 00:00,1", "01-01 00:00,01-01 00:00,126");
    }

    @Test
    void aWindowClosedOnTheRightHasTheRowsAtItsEnd() {
        Queries ticks = Queries.over("trades", Trades.SCHEMA, "1,A,10,1", "60,A,11,2", "61,A,12,4", "120,A,13,8")
                .outOfOrder(Duration.ZERO)
                .named(
                        "bars",
                        "SELECT window_start, window_end, window_time, SUM(size) AS volume"
                                + tumble("'1' MINUTE, CLOSED => 'right'") + ", window_time");
        assertThat(ticks.run("SELECT * FROM bars")).containsExactly("0,60,60,3", "60,120,120,12");
        assertThat(ticks.run("SELECT ts, volume FROM trades JOIN bars ON ts > window_start AND ts <= window_end"))
                .containsExactlyInAnyOrder("1,3", "60,3", "61,12", "120,12");
        assertThat(ticks.run("SELECT ts, volume FROM trades ASOF JOIN bars MATCH_CONDITION ts >= window_end ON TRUE"))
                .containsExactly("60,3", "61,3", "120,12");
        assertThat(ticks.run("SELECT window_end, SUM(volume)"
                        + tumble("bars", "window_end", "'2' MINUTE, CLOSED => 'right'")))
                .containsExactly("120,15");
        assertThat(ticks.refusal("SELECT SUM(volume)" + tumble("bars", "window_start", "'2' MINUTE"))
                        .problem())
                .contains("event time");
        assertThat(ticks.run(
                        "SELECT window_end, SUM(size) FROM TABLE(HOP(TABLE trades, DESCRIPTOR(ts), INTERVAL '1' MINUTE, INTERVAL '2' MINUTE, CLOSED => 'right'))"
                                + BY_WINDOW))
                .containsExactly("60,3", "120,15", "180,12");
    }

    @Test
    void shortBarsAddUpToLongOnesByTheirStart() {
        inMarket().named("bars", "SELECT window_start, SUM(size) AS size" + tumble("'1' HOUR"));
        for (String size : List.of("'2' HOUR", "'1' WEEK", "'1' MONTH")) {
            assertThat(trades.run(BOUNDS + tumble("bars", "window_start", size)))
                    .isNotEmpty()
                    .isEqualTo(trades.run(BOUNDS + tumble(size)));
        }
        assertThat(trades.refusal(BOUNDS + tumble("bars", "window_start", "'90' MINUTE"))
                        .problem())
                .contains("window_time");
    }

    @Test
    void theStartOfAWindowThatMayBeCutOrdersRowsButMeasuresNoSpan() {
        inMarket().named("bars", "SELECT window_start, window_end, SUM(size) AS size" + tumble("'30' MINUTE"));
        assertThat(trades.run("SELECT SUM(size) OVER (ORDER BY window_start) FROM bars"))
                .containsExactly("2", "6", "22", "86");
        // Over files, the operators that hold every row take these.
        assertThat(trades.endless()
                        .refusal(
                                "SELECT SUM(size) OVER (ORDER BY window_start RANGE INTERVAL '1' HOUR PRECEDING) FROM bars")
                        .problem())
                .contains("ORDER BY window_end");
        assertThat(trades.refusal("SELECT ts FROM trades JOIN bars ON ts >= window_start AND ts < window_end")
                        .problem())
                .contains("keep every row");
    }

    @Test
    void notEveryQueryFollowsTheCalendar() {
        assertThat(trades.followsCalendar(BOUNDS + tumble("'1' HOUR"))).isFalse();
        assertThat(inMarket().followsCalendar(BOUNDS + tumble("'1' HOUR"))).isTrue();
        assertThat(trades.followsCalendar("SELECT * FROM trades")).isFalse();
        assertThat(trades.refusal(
                                "SELECT COUNT(*) FROM TABLE(HOP(TABLE trades, DESCRIPTOR(ts), INTERVAL '1' MINUTE, INTERVAL '2' MINUTE))"
                                        + BY_WINDOW)
                        .problem())
                .contains("calendar");
    }
}
