package io.millrace.internal.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GridTest {
    private static final long MINUTE = 60_000_000_000L;
    private static final long HOUR = 60 * MINUTE;
    private static final long DAY = 24 * HOUR;
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
    private static final ZoneId LORD_HOWE = ZoneId.of("Australia/Lord_Howe");
    private static final List<ZoneId> ZONES = Stream.of(
                    "Europe/Berlin",
                    "America/New_York",
                    "America/Sao_Paulo",
                    "Australia/Lord_Howe",
                    "Asia/Kathmandu",
                    "Pacific/Apia")
            .map(ZoneId::of)
            .toList();

    private final Random random = new Random(4);

    @Test
    void dayOfAClockChangeHas23Or25Hours() {
        Grid days = Grids.tumbling(DAY, 0, BERLIN);
        assertThat(window(days, "2025-03-30T01:30")).isEqualTo("2025-03-29T23:00 2025-03-30T22:00");
        assertThat(window(days, "2025-03-30T21:59")).isEqualTo("2025-03-29T23:00 2025-03-30T22:00");
        assertThat(window(days, "2025-03-30T22:00")).isEqualTo("2025-03-30T22:00 2025-03-31T22:00");
        assertThat(window(days, "2025-10-26T12:00")).isEqualTo("2025-10-25T22:00 2025-10-26T23:00");
    }

    @Test
    void repeatedHourGivesTwoWindows() {
        Grid hours = Grids.tumbling(HOUR, 0, BERLIN);
        assertThat(window(hours, "2025-10-26T00:30")).isEqualTo("2025-10-26T00:00 2025-10-26T01:00");
        assertThat(window(hours, "2025-10-26T01:30")).isEqualTo("2025-10-26T01:00 2025-10-26T02:00");
    }

    @Test
    void changeOfHalfAnHourCutsAnHourlyWindowShort() {
        Grid hours = Grids.tumbling(HOUR, 0, LORD_HOWE);
        assertThat(window(hours, "2025-10-04T15:29")).isEqualTo("2025-10-04T14:30 2025-10-04T15:30");
        assertThat(window(hours, "2025-10-04T15:30")).isEqualTo("2025-10-04T15:30 2025-10-04T16:00");
    }

    @Test
    void lostDayHasNoWindow() {
        Grid days = Grids.tumbling(DAY, 0, ZoneId.of("Pacific/Apia"));
        assertThat(window(days, "2011-12-30T09:59")).isEqualTo("2011-12-29T10:00 2011-12-30T10:00");
        assertThat(window(days, "2011-12-30T10:00")).isEqualTo("2011-12-30T10:00 2011-12-31T10:00");
    }

    @Test
    void boundsAboveAnHourAreTheWallClockTimesOfJavaTime() {
        for (ZoneId zone : ZONES) {
            for (long size : new long[] {2 * HOUR, 3 * HOUR, 8 * HOUR, DAY, 7 * DAY, 365 * DAY}) {
                for (long offset : offsets()) {
                    Grid grid = Grids.tumbling(size, offset, zone);
                    for (long change : changes(zone)) {
                        assertBounds(grid, wallClockBounds(size, offset, zone, change), change, zone);
                    }
                }
            }
        }
    }

    @Test
    void boundsUpToAnHourAreWhereTheLocalClockShowsThem() {
        for (ZoneId zone : ZONES) {
            for (long size : new long[] {15 * MINUTE, 20 * MINUTE, HOUR}) {
                for (long offset : offsets()) {
                    Grid grid = Grids.tumbling(size, offset, zone);
                    for (long change : changes(zone)) {
                        assertBounds(grid, trueLengthBounds(size, offset, zone, change), change, zone);
                    }
                }
            }
        }
    }

    @Test
    void windowsPartitionTimeInEveryZone() {
        for (String id : new TreeSet<>(ZoneId.getAvailableZoneIds())) {
            ZoneId zone = ZoneId.of(id);
            Grid grid = Grids.tumbling(new long[] {HOUR, 2 * HOUR, DAY}[random.nextInt(3)], random.nextLong(), zone);
            for (long change : changes(zone)) {
                long start = grid.start(change);
                long end = grid.end(change);
                assertThat(change).as(id).isBetween(start, end - 1);
                assertThat(new long[] {grid.start(end), grid.start(end - 1), grid.end(start), grid.end(start - 1)})
                        .as(id)
                        .containsExactly(end, start, end, start);
            }
        }
    }

    @Test
    void fixedOffsetTakesAnySizeAndNeverWraps() {
        for (int i = 0; i < 5_000; i++) {
            long size = Math.max(1, random.nextLong() >>> (1 + random.nextInt(63)));
            long offset = random.nextLong() >> random.nextInt(64);
            long time = new long[] {Long.MIN_VALUE, Long.MAX_VALUE - 1, random.nextLong()}[i % 3];
            BigInteger local = big(time).add(big(330 * MINUTE)).subtract(big(offset));
            BigInteger start = big(time).subtract(local.mod(big(size)));
            Grid grid = Grids.tumbling(size, offset, ZoneId.of("UTC+05:30"));
            assertThat(big(grid.start(time))).isEqualTo(start.max(big(Long.MIN_VALUE)));
            assertThat(big(grid.end(time))).isEqualTo(start.add(big(size)).min(big(Long.MAX_VALUE)));
        }
    }

    @Test
    void zonedBoundsStopAtTheEndsOfTime() {
        for (long size : new long[] {HOUR, DAY, 100_000 * DAY}) {
            Grid grid = Grids.tumbling(size, 0, BERLIN);
            assertThat(grid.start(Long.MIN_VALUE)).isEqualTo(Long.MIN_VALUE);
            assertThat(grid.end(Long.MIN_VALUE)).isBetween(Long.MIN_VALUE + 1, Long.MIN_VALUE + size);
            assertThat(grid.start(Long.MAX_VALUE - 1)).isBetween(Long.MAX_VALUE - size, Long.MAX_VALUE - 1);
            assertThat(grid.end(Long.MAX_VALUE - 1)).isEqualTo(Long.MAX_VALUE);
        }
    }

    @Test
    void sizeWithNoClearLocalMeaningIsRefused() {
        for (long size : new long[] {7 * MINUTE, 90 * MINUTE, 5 * HOUR, 36 * HOUR}) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Grids.tumbling(size, 0, BERLIN))
                    .withMessageContaining(Nanos.formatSpan(size) + " cannot align to the zone Europe/Berlin");
        }
    }

    @Test
    void slidingWindowsHaveOnePhaseOrAreRefused() {
        assertThat(Grids.slidingPhase(HOUR, 30 * MINUTE, 0, ZoneId.of("Asia/Kathmandu")))
                .isEqualTo(15 * MINUTE);
        assertThat(Grids.slidingPhase(HOUR, 10 * MINUTE, -MINUTE, BERLIN)).isEqualTo(9 * MINUTE);
        assertThat(Grids.slidingPhase(DAY, 7 * HOUR, 0, ZoneId.of("Etc/GMT-2"))).isEqualTo(5 * HOUR);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Grids.slidingPhase(2 * HOUR, MINUTE, 0, BERLIN))
                .withMessageContaining("both divide an hour");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Grids.slidingPhase(HOUR, 20 * MINUTE, 0, LORD_HOWE))
                .withMessageContaining("other than a multiple of the slide");
    }

    private void assertBounds(Grid grid, NavigableSet<Long> bounds, long change, ZoneId zone) {
        List<Long> times = new ArrayList<>(List.of(change - 1, change, change + random.nextLong(DAY)));
        for (long bound : bounds.subSet(change - 3 * HOUR, change + 3 * HOUR)) {
            times.addAll(List.of(bound - 1, bound));
        }
        for (long time : times) {
            assertThat(List.of(grid.start(time), grid.end(time)))
                    .as("%s at %d", zone, time)
                    .containsExactly(bounds.floor(time), bounds.higher(time));
        }
    }

    private static NavigableSet<Long> wallClockBounds(long size, long offset, ZoneId zone, long near) {
        NavigableSet<Long> bounds = new TreeSet<>();
        long middle = Math.floorDiv(near - offset, size);
        long reach = 3 + 3 * DAY / size;
        for (long n = middle - reach; n <= middle + reach; n++) {
            LocalDateTime local = LocalDateTime.of(1970, 1, 1, 0, 0).plusNanos(n * size + offset);
            bounds.add(Nanos.of(ZonedDateTime.ofLocal(local, zone, null).toInstant()));
        }
        return bounds;
    }

    private static NavigableSet<Long> trueLengthBounds(long size, long offset, ZoneId zone, long change) {
        NavigableSet<Long> bounds = new TreeSet<>();
        for (long ahead : new long[] {ahead(zone, change - 1), ahead(zone, change)}) {
            long first = Math.floorDiv(change - 5 * HOUR + ahead - offset, size) * size + offset - ahead;
            for (long time = first; time < change + DAY + 2 * HOUR; time += size) {
                if (ahead(zone, time) == ahead) {
                    bounds.add(time);
                }
            }
        }
        if ((ahead(zone, change) - ahead(zone, change - 1)) % size != 0) {
            bounds.add(change);
        }
        return bounds;
    }

    private long[] offsets() {
        return new long[] {0, 150 * MINUTE, -7 * HOUR, random.nextLong(-400 * DAY, 400 * DAY)};
    }

    /** Every unusual clock change of a zone, and some of those of an hour. */
    private List<Long> changes(ZoneId zone) {
        List<Long> changes = new ArrayList<>();
        ZoneOffsetTransition change = zone.getRules().nextTransition(Instant.parse("1800-01-01T00:00:00Z"));
        while (change != null && change.getDateTimeAfter().getYear() < 2060) {
            if (!change.getDuration().abs().equals(Duration.ofHours(1)) || random.nextInt(10) == 0) {
                changes.add(Nanos.of(change.getInstant()));
            }
            change = zone.getRules().nextTransition(change.getInstant());
        }
        return changes;
    }

    private static long ahead(ZoneId zone, long time) {
        return zone.getRules().getOffset(Instant.EPOCH.plusNanos(time)).getTotalSeconds() * 1_000_000_000L;
    }

    private static String window(Grid grid, String utc) {
        long time = Nanos.of(LocalDateTime.parse(utc).toInstant(ZoneOffset.UTC));
        return (Nanos.formatTime(grid.start(time)) + " " + Nanos.formatTime(grid.end(time))).replace(":00Z", "");
    }

    private static BigInteger big(long value) {
        return BigInteger.valueOf(value);
    }
}
