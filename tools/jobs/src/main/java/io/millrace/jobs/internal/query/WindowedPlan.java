package io.millrace.jobs.internal.query;

import static io.millrace.jobs.internal.setting.JobSettings.EVERY;
import static io.millrace.jobs.internal.setting.JobSettings.SLIDE;
import static io.millrace.jobs.internal.setting.JobSettings.ZONE;
import static java.util.Objects.requireNonNull;

import io.millrace.Aggregate;
import io.millrace.Aggregates;
import io.millrace.Flow;
import io.millrace.KeyedFlow;
import io.millrace.TradingCalendar;
import io.millrace.Trigger;
import io.millrace.Window;
import io.millrace.WindowResults;
import io.millrace.WindowedFlow;
import io.millrace.Windows;
import io.millrace.connectors.ColumnSelection;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.output.RecordKey;
import io.millrace.diagnostic.Message;
import io.millrace.jobs.internal.setting.Durations;
import io.millrace.jobs.internal.setting.Values;
import io.millrace.jobs.spec.Measure;
import io.millrace.jobs.spec.Query;
import io.millrace.jobs.spec.Revisions;
import io.millrace.jobs.spec.SettingException;
import io.millrace.jobs.spec.Windowing;
import io.millrace.monitoring.JobMonitor;
import io.millrace.testkit.Result;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** {@code bars} and {@code top}. */
record WindowedPlan(Query.Windowed query, ZoneId zone) implements QueryPlan {
    WindowedPlan {
        if (query.windows() instanceof Windowing.Aligned aligned) {
            window(aligned, zone);
        }
    }

    /** Columns that it does not need are read where they exist, for late rows and for later jobs. */
    @Override
    public ColumnSelection columnsOf(String source, boolean keepsAll) {
        ColumnSelection columns = ColumnSelection.of(Role.SYMBOL).optional(Role.PRICE, Role.SIZE);
        columns = query instanceof Query.Top top
                ? needing(top.by(), columns)
                : columns.required(Role.PRICE).orBars();
        return (query.windows() instanceof Windowing.Threshold threshold
                        ? needing(threshold.measure(), columns)
                        : columns)
                .checked();
    }

    private static ColumnSelection needing(Measure measure, ColumnSelection columns) {
        return switch (measure) {
            case VOLUME -> columns.required(Role.SIZE).orBars();
            case TURNOVER -> columns.required(Role.PRICE, Role.SIZE).orBars(Role.VWAP);
            case TRADES -> columns.orBars(Role.TRADES);
        };
    }

    @Override
    public Flows apply(Map<String, Feed> sources) {
        Feed trades = requireNonNull(sources.get(Query.TRADES));
        // Each row is then a bar, whose close is its price, and not a trade.
        boolean ofBars = Stream.of("open", "high", "low").allMatch(trades.rows().schema()::has);
        TradingCalendar calendar = query.calendar();
        // Aligned windows follow the calendar themselves.
        Flow rows = calendar == null || query.windows() instanceof Windowing.Aligned
                ? trades.rows()
                : trades.rows().filter(calendar.duringHours());
        WindowedFlow windows = revised(windowed(rows.keyBy("symbol"), ofBars));
        boolean showsKind =
                !query.revisions().equals(Revisions.NONE) || trades.rows().canUpdate();
        if (query instanceof Query.Top top) {
            WindowResults measured = windows.named("top").aggregate(aggregate(top.by(), ofBars));
            RecordKey key = new RecordKey(List.of("window_start", "rank"), List.of(), true);
            return Flows.of(
                    new Result(
                            measured.top(top.count(), Values.spell(top.by())), showsKind, key, JobMonitor.View.RANKING),
                    LateTable.withReason(trades.late().union(measured.late())));
        }
        boolean fills = query.windows() instanceof Windowing.Aligned aligned && aligned.fill();
        WindowResults bars = windows.named("bars")
                .aggregate(Stream.concat(bar(ofBars), fills ? FilledBars.aggregates(ofBars).stream() : Stream.empty())
                        .toArray(Aggregate[]::new));
        // Windows that close on a count or an amount can begin at the same time.
        RecordKey key = new RecordKey(
                List.of("symbol"), List.of("window_start"), !(query.windows() instanceof Windowing.Threshold));
        Flow sorted = bars.sortedByKey();
        return Flows.of(
                new Result(fills ? FilledBars.of(sorted) : sorted, showsKind, key, JobMonitor.View.CANDLES),
                LateTable.withReason(trades.late().union(bars.late())));
    }

    private static Stream<Aggregate> bar(boolean ofBars) {
        return Stream.of(
                Aggregates.first(ofBars ? "open" : "price").as("open"),
                Aggregates.max(ofBars ? "high" : "price").as("high"),
                Aggregates.min(ofBars ? "low" : "price").as("low"),
                Aggregates.last("price").as("close"),
                aggregate(Measure.VOLUME, ofBars),
                Aggregates.vwap(ofBars ? "vwap" : "price", "size").as("vwap"),
                aggregate(Measure.TRADES, ofBars));
    }

    private static Aggregate aggregate(Measure measure, boolean ofBars) {
        Aggregate aggregate = switch (measure) {
            case VOLUME -> Aggregates.sum("size");
            case TURNOVER ->
                Aggregates.sumProduct(ofBars ? "vwap" : "price", "size").floating();
            case TRADES -> ofBars ? Aggregates.sum("trades") : Aggregates.count();
        };
        return aggregate.as(Values.spell(measure));
    }

    private WindowedFlow windowed(KeyedFlow trades, boolean ofBars) {
        if (query.windows() instanceof Windowing.Aligned aligned) {
            WindowedFlow windows = trades.window(window(aligned, zone));
            return aligned.fill() ? windows.fill() : windows;
        } else if (query.windows() instanceof Windowing.Sessions sessions) {
            return trades.window(Windows.session(sessions.gap()));
        }
        Windowing.Threshold threshold = (Windowing.Threshold) query.windows();
        BigDecimal amount = threshold.amount();
        return trades.window(
                switch (threshold.measure()) {
                    case TRADES -> ofBars ? Windows.volume("trades", amount) : Windows.count(amount.longValueExact());
                    case VOLUME -> Windows.volume("size", amount);
                    case TURNOVER -> Windows.turnover(ofBars ? "vwap" : "price", "size", amount);
                });
    }

    private WindowedFlow revised(WindowedFlow windows) {
        Duration lateness = query.revisions().allowedLateness();
        Duration early = query.revisions().early();
        WindowedFlow lenient = lateness == null ? windows : windows.allowedLateness(lateness);
        return early == null ? lenient : lenient.early(Trigger.every(early));
    }

    private static Window window(Windowing.Aligned windows, ZoneId zone) {
        try {
            Window window = windows instanceof Windowing.Periodic periodic
                    ? periodic(periodic, zone)
                    : fixed((Windowing.Fixed) windows, zone);
            return windows.closedRight() ? window.closedRight() : window;
        } catch (IllegalArgumentException e) {
            throw new SettingException("{}", e);
        }
    }

    private static Window periodic(Windowing.Periodic windows, ZoneId zone) {
        TradingCalendar calendar = windows.calendar();
        if (windows.period() == Windowing.Period.SESSION) {
            return Windows.tradingDays(requireNonNull(calendar));
        }
        Window window = windows.period() == Windowing.Period.WEEK
                ? Windows.weeks(windows.count())
                : Windows.months(windows.count());
        return calendar == null ? window.zone(zone) : window.calendar(calendar);
    }

    private static Window fixed(Windowing.Fixed fixed, ZoneId zone) {
        if (fixed.calendar() != null) {
            return Windows.tumbling(fixed.every()).calendar(fixed.calendar());
        }
        Duration slide = fixed.slide();
        Window window = (slide == null ? Windows.tumbling(fixed.every()) : Windows.sliding(fixed.every(), slide))
                .offset(fixed.offset());
        try {
            return window.zone(zone);
        } catch (IllegalArgumentException e) {
            throw new SettingException(
                    "{}{} has no clear bounds in {}, whose offset has changed. {}; or give a fixed offset, as in {}.",
                    EVERY.to(Durations.spell(fixed.every())),
                    slide == null ? "" : Message.of(" with {}", SLIDE.to(Durations.spell(slide))),
                    ZONE.to(zone),
                    slide == null
                            ? Message.of(
                                    "Use an {} that divides an hour, divides a day in whole hours or is whole days",
                                    EVERY)
                            : "Both must divide an hour, and the zone's offsets since 1990 must differ by whole slides",
                    ZONE.to(Values.spell(zone.getRules().getStandardOffset(Instant.now()))));
        }
    }

    @Override
    public boolean canTakeLateRows() {
        return query.windows().canTakeLateRows();
    }

    @Override
    public Pending pending() {
        return new Pending(
                "windows still open",
                "windows that are still open",
                "every window until its input ends; if the input is",
                "each window as it closes");
    }
}
