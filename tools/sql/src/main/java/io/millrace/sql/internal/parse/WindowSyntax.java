package io.millrace.sql.internal.parse;

import io.millrace.sql.internal.parse.WindowCall.Bounds;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/** The window functions, and the reading of their arguments. Those that Flink has take them in its order and by its names. */
enum WindowSyntax {
    TUMBLE(
            "DATA TIMECOL SIZE OFFSET",
            "CLOSED FILL",
            "TUMBLE(TABLE t, DESCRIPTOR(ts), size [, offset] [, CLOSED => 'right'] [, FILL => TRUE]), with spans such as INTERVAL '1' MINUTE"),
    HOP(
            "DATA TIMECOL SLIDE SIZE OFFSET",
            "CLOSED",
            "HOP(TABLE t, DESCRIPTOR(ts), slide, size [, offset] [, CLOSED => 'right']), with spans such as INTERVAL '1' MINUTE"),
    CUMULATE(
            "DATA TIMECOL STEP SIZE OFFSET",
            "CLOSED",
            "CUMULATE(TABLE t, DESCRIPTOR(ts), step, size [, offset] [, CLOSED => 'right']), with spans such as INTERVAL '1' MINUTE"),
    TRADING_DAY(
            "DATA TIMECOL",
            "CLOSED FILL",
            "TRADING_DAY(TABLE t, DESCRIPTOR(ts) [, CLOSED => 'right'] [, FILL => TRUE])"),
    SESSION(
            "DATA TIMECOL GAP",
            "",
            "SESSION(TABLE t [PARTITION BY key], DESCRIPTOR(ts), gap), with a gap such as INTERVAL '1' MINUTE"),
    COUNT_BARS("DATA TIMECOL THRESHOLD", "", "COUNT_BARS(TABLE t [PARTITION BY key], DESCRIPTOR(ts), 100)"),
    VOLUME_BARS(
            "DATA TIMECOL AMOUNT THRESHOLD",
            "",
            "VOLUME_BARS(TABLE t [PARTITION BY key], DESCRIPTOR(ts), DESCRIPTOR(size), 1000)"),
    TURNOVER_BARS(
            "DATA TIMECOL AMOUNT THRESHOLD",
            "",
            "TURNOVER_BARS(TABLE t [PARTITION BY key], DESCRIPTOR(ts), DESCRIPTOR(price, size), 1000000)");

    private static final Duration EPOCH_TO_MONDAY = Duration.ofDays(4);

    @SuppressWarnings("ImmutableEnumChecker") // It is a record of texts.
    private final TableSignature signature;

    WindowSyntax(String positional, String namedOnly, String usage) {
        signature = new TableSignature(positional, namedOnly, usage);
    }

    static Optional<WindowSyntax> named(String name) {
        return Stream.of(values())
                .filter(each -> each.name().equalsIgnoreCase(name))
                .findFirst();
    }

    /** The same call as one of a {@link WindowFunction}. */
    SqlCall bind(SqlCall call) {
        TableArguments arguments = new TableArguments(call, signature);
        SqlNode table = arguments.table();
        Bounds bounds = bounds(arguments);
        WindowCall window = new WindowCall(
                name(),
                arguments.column("TIMECOL"),
                arguments.partition(),
                weeksFromMonday(bounds, arguments),
                bounds,
                arguments.choice("CLOSED", "left", "right").equals("right"),
                arguments.flag("FILL"),
                call.getParserPosition());
        if (window.bounds().areShared() && !window.partition().isEmpty()) {
            throw signature.misused(arguments.get("DATA"));
        }
        return new WindowFunction(window).createCall(call.getParserPosition(), table);
    }

    /** The windows of Flink's older form, which goes in GROUP BY and takes a time and the spans. */
    WindowCall inGroupBy(SqlCall call) {
        String spans = this == HOP ? "SLIDE SIZE" : this == SESSION ? "GAP" : "SIZE";
        String usage = name() + "(ts, " + spans.toLowerCase(Locale.ROOT).replace(" ", ", ")
                + "), with spans such as INTERVAL '1' MINUTE";
        TableArguments arguments = new TableArguments(call, new TableSignature("TIMECOL " + spans, "", usage));
        SqlNode time = arguments.get("TIMECOL");
        return WindowCall.of(
                name(),
                new SqlIdentifier(time.toString(), time.getParserPosition()),
                weeksFromMonday(bounds(arguments), arguments),
                call.getParserPosition());
    }

    private static Bounds cumulative(TableArguments arguments) {
        Duration step = arguments.interval("STEP").span();
        ConstantInterval size = arguments.interval("SIZE");
        if (step.compareTo(size.span()) > 0) {
            throw SqlText.refuse(
                    arguments.get("STEP"),
                    "The step is longer than the size. CUMULATE takes the step first, and then the size.");
        }
        return new WindowCall.Cumulative(
                size.span(), step, offset(arguments).plus(size.isWeeks() ? EPOCH_TO_MONDAY : Duration.ZERO));
    }

    private Bounds bounds(TableArguments arguments) {
        return switch (this) {
            case TUMBLE -> tumbling(arguments);
            case HOP -> fixed(arguments, "SLIDE");
            case CUMULATE -> cumulative(arguments);
            case TRADING_DAY -> new WindowCall.TradingDay();
            case SESSION -> new WindowCall.Gap(arguments.interval("GAP").span());
            case COUNT_BARS -> new WindowCall.Threshold(List.of(), BigDecimal.valueOf(arguments.count("THRESHOLD")));
            case VOLUME_BARS -> new WindowCall.Threshold(arguments.columns("AMOUNT", 1), arguments.number("THRESHOLD"));
            case TURNOVER_BARS ->
                new WindowCall.Threshold(arguments.columns("AMOUNT", 2), arguments.number("THRESHOLD"));
        };
    }

    private static Bounds tumbling(TableArguments arguments) {
        ConstantInterval size = arguments.interval("SIZE");
        return size.isMonths() ? new WindowCall.Months(size.count(), offset(arguments)) : fixed(arguments, "SIZE");
    }

    private Bounds weeksFromMonday(Bounds bounds, TableArguments arguments) {
        if (this == TUMBLE && arguments.interval("SIZE").isWeeks()) {
            return new WindowCall.Weeks(arguments.interval("SIZE").count(), bounds.offset());
        }
        return this == HOP && arguments.interval("SLIDE").isWeeks() && bounds instanceof WindowCall.Fixed fixed
                ? new WindowCall.Fixed(
                        fixed.size(), fixed.slide(), fixed.offset().plus(EPOCH_TO_MONDAY))
                : bounds;
    }

    private static Bounds fixed(TableArguments arguments, String slideName) {
        Duration size = arguments.interval("SIZE").span();
        Duration slide = arguments.interval(slideName).span();
        if (slide.compareTo(size) > 0) {
            throw SqlText.refuse(
                    arguments.get(slideName),
                    "The slide is longer than the size. HOP takes the slide first, and then the size.");
        }

        return new WindowCall.Fixed(size, slide, offset(arguments));
    }

    private static Duration offset(TableArguments arguments) {
        return arguments.has("OFFSET") ? arguments.interval("OFFSET").span() : Duration.ZERO;
    }
}
