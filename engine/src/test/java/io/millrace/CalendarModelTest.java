package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.WindowModel.Span;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDate;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.ExtendWith;

/** Holds windows in a calendar's hours to a {@link MarketModel}, around clock changes, holidays and short days. */
@ExtendWith(NoLeaks.class)
class CalendarModelTest {
    private static final long MINUTE = 60_000;
    private static final Set<DayOfWeek> ALL_WEEK = EnumSet.allOf(DayOfWeek.class);
    private static final Set<DayOfWeek> WEEKDAYS = EnumSet.range(DayOfWeek.MONDAY, DayOfWeek.FRIDAY);
    private static final LocalDate SPRING = LocalDate.of(2024, 3, 10);
    private static final LocalDate AUTUMN = LocalDate.of(2024, 11, 3);

    private record Market(LocalDate around, MarketModel model) {
        Market(String zone, LocalDate around, Set<DayOfWeek> days, int... minutes) {
            this(around, new MarketModel(zone, around, days, minutes));
        }
    }

    private static final List<Market> MARKETS = List.of(
            new Market("America/New_York", SPRING, WEEKDAYS, 570, 960),
            new Market("Asia/Tokyo", LocalDate.of(1969, 12, 28), WEEKDAYS, 540, 690, 750, 930),
            new Market("America/Chicago", AUTUMN, ALL_WEEK, -420, 90, 510, 960),
            // Each close is the next open, at a time that the clocks skip.
            new Market("America/New_York", SPRING, ALL_WEEK, -1290, 150),
            new Market("Pacific/Kiritimati", LocalDate.of(2024, 2, 25), WEEKDAYS, 0, 1440));

    @TestFactory
    Stream<DynamicTest> windowsFollowTheHours() {
        return Trial.seeds(12, trial -> {
            Market market = MARKETS.get(trial.seed % MARKETS.size());
            MarketModel model = market.model();
            int shape = trial.seed % 6;
            long minutes = shape < 3 ? 50 + 70L * shape : 1440;
            Window window = switch (shape) {
                case 3 -> Windows.tradingDays(model.calendar);
                case 4 -> Windows.weeks(1).calendar(model.calendar);
                case 5 -> Windows.months(1).calendar(model.calendar);
                default -> Windows.tumbling(Duration.ofMinutes(minutes)).calendar(model.calendar);
            };
            List<Span> spans = switch (shape) {
                case 3 -> model.by(date -> date);
                case 4 -> model.by(date -> date.with(DayOfWeek.MONDAY));
                case 5 -> model.by(date -> date.withDayOfMonth(1));
                default -> model.every(minutes);
            };
            boolean closedRight = trial.random.nextBoolean();
            boolean fills = trial.seed / 6 % 2 == 1;
            long stride = (shape < 4 ? 400 : 3000) * MINUTE;
            long lateness = fills ? 0 : trial.zeroOrUpTo(stride);
            MarketModel.Follower follower = model
            .new Follower(
                    spans,
                    closedRight,
                    grid -> fills
                            ? new FillModel(grid, Duration.ofMinutes(minutes), true)
                            : new GridModel(grid, false, lateness * Ticks.MILLI));
            trial.of(closedRight ? window.closedRight() : window, follower)
                    .with(flow -> fills ? flow.fill() : flow)
                    .lateness(lateness)
                    .bound(trial.zeroOrUpTo(stride));
            long from = market.around().toEpochDay() * 1440 * MINUTE - 8 * stride;
            List<Long> times = trial.times(36, from, stride, stride / 2).stream()
                    .map(time -> nearABound(time, spans, trial.random))
                    .toList();
            Harness.Result result =
                    trial.feed(times).checkUpToOrderWithin(pane -> fills ? Trial.closingTogether(pane) : pane);
            assertThat(result.stats().filtered()).isEqualTo(follower.filtered);
        });
    }

    /** Moves half of all times to the next start or end of a window, or a millisecond beside it, unless that is hours away. */
    private static long nearABound(long millis, List<Span> spans, Random random) {
        long bound = spans.stream()
                .flatMapToLong(span -> LongStream.of(span.start(), span.end()))
                .map(nanos -> nanos / Ticks.MILLI)
                .filter(each -> each >= millis)
                .findFirst()
                .orElseThrow();
        return random.nextBoolean() && bound - millis < 900 * MINUTE ? bound + random.nextInt(-2, 3) / 2 : millis;
    }
}
