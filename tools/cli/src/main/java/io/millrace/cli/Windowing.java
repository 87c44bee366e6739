package io.millrace.cli;

import static java.util.Objects.requireNonNull;

import io.millrace.KeyedFlow;
import io.millrace.Window;
import io.millrace.WindowedFlow;
import io.millrace.Windows;
import io.millrace.connectors.ColumnSelection;
import io.millrace.connectors.input.Role;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a job groups each symbol's trades. */
sealed interface Windowing {
    /** The option that chooses this kind. */
    String option();

    /** Its options by name, spelled so that equal windows have equal settings. */
    Map<String, String> settings();

    /** Groups a flow of trades or of bars. Only windows of a fixed size heed the zone. */
    WindowedFlow apply(KeyedFlow trades, ZoneId zone, boolean ofBars);

    /** Whether a window that has closed can be written again. */
    boolean canTakeLateRows();

    /** Adds the columns that the windows themselves need. */
    default ColumnSelection completing(ColumnSelection selection) {
        return selection;
    }

    /** The windows of a job that has these settings among its own. */
    static Windowing of(Map<String, String> settings) {
        for (Measure measure : Measure.values()) {
            String threshold = settings.get(Threshold.optionOf(measure));
            if (threshold != null) {
                return new Threshold(measure, new BigDecimal(threshold));
            }
        }
        Duration gap = Durations.setting(settings, "--gap");
        if (gap != null) {
            return new Sessions(gap);
        }
        return new Fixed(
                requireNonNull(Durations.setting(settings, "--every"), "--every is missing"),
                Durations.setting(settings, "--slide"),
                new Durations.Signed().convert(settings.getOrDefault("--offset", "0s")),
                settings.containsKey("--fill"));
    }

    /** Windows of one size, which tumble unless they have a slide. */
    record Fixed(Duration every, @Nullable Duration slide, Duration offset, boolean fill) implements Windowing {
        @Override
        public String option() {
            return "--every";
        }

        @Override
        public Map<String, String> settings() {
            Map<String, String> settings = new LinkedHashMap<>();
            Durations.put(settings, option(), every);
            Durations.put(settings, "--slide", slide);
            Durations.put(settings, "--offset", offset.isZero() ? null : offset);
            if (fill) {
                settings.put("--fill", "on");
            }
            return settings;
        }

        @Override
        public WindowedFlow apply(KeyedFlow trades, ZoneId zone, boolean ofBars) {
            WindowedFlow windows = trades.window(window(zone));
            return fill ? windows.fill() : windows;
        }

        @Override
        public boolean canTakeLateRows() {
            return !fill;
        }

        /** @throws CommandException if the zone gives these windows no clear bounds */
        Window window(ZoneId zone) {
            Window window = (slide == null ? Windows.tumbling(every) : Windows.sliding(every, slide)).offset(offset);
            try {
                return window.zone(zone);
            } catch (IllegalArgumentException e) {
                String rule = slide == null
                        ? " has no clear bounds in --zone " + zone + ", whose offset has changed. Use an --every that"
                                + " divides an hour, divides a day in whole hours or is whole days"
                        : " with --slide " + Durations.spell(slide) + " has no clear bounds in --zone " + zone
                                + ", whose offset has changed. Both must divide an hour, and the zone's offsets since"
                                + " 1990 must differ by whole slides";
                throw CommandException.usage("--every " + Durations.spell(every) + rule
                        + "; or give a fixed offset, as in --zone " + standardOffset(zone) + ".");
            }
        }

        private static String standardOffset(ZoneId zone) {
            return Zones.spell(zone.getRules().getStandardOffset(Instant.now()));
        }
    }

    /** Bursts of trades, each ended by a silence. */
    record Sessions(Duration gap) implements Windowing {
        @Override
        public String option() {
            return "--gap";
        }

        @Override
        public Map<String, String> settings() {
            return Map.of(option(), Durations.spell(gap));
        }

        @Override
        public WindowedFlow apply(KeyedFlow trades, ZoneId zone, boolean ofBars) {
            return trades.window(Windows.session(gap));
        }

        @Override
        public boolean canTakeLateRows() {
            return true;
        }
    }

    /** Windows that close with the trade that brings a measure to an amount. */
    record Threshold(Measure measure, BigDecimal amount) implements Windowing {
        static String optionOf(Measure measure) {
            return "--every-" + measure.column();
        }

        @Override
        public String option() {
            return optionOf(measure);
        }

        @Override
        public Map<String, String> settings() {
            return Map.of(option(), amount.stripTrailingZeros().toPlainString());
        }

        @Override
        public WindowedFlow apply(KeyedFlow trades, ZoneId zone, boolean ofBars) {
            return trades.window(
                    switch (measure) {
                        case TRADES ->
                            ofBars ? Windows.volume("trades", amount) : Windows.count(amount.longValueExact());
                        case VOLUME -> Windows.volume("size", amount);
                        case TURNOVER -> Windows.turnover(ofBars ? "vwap" : "price", "size", amount);
                    });
        }

        @Override
        public boolean canTakeLateRows() {
            return false;
        }

        @Override
        public ColumnSelection completing(ColumnSelection selection) {
            ColumnSelection trades = switch (measure) {
                case TRADES -> selection;
                case VOLUME -> selection.required(Role.SIZE);
                case TURNOVER -> selection.required(Role.PRICE, Role.SIZE);
            };
            return trades.orBars(measure.ofBars());
        }
    }
}
