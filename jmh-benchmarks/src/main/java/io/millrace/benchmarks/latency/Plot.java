package io.millrace.benchmarks.latency;

import io.millrace.benchmarks.rig.Svg;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Draws latency by percentile, with both axes logarithmic. */
final class Plot {
    private static final int WIDTH = 900;
    private static final int HEIGHT = 440;
    private static final double LEFT = 70;
    private static final double RIGHT = 630;
    private static final double TOP = 45;
    private static final double BOTTOM = 390;
    private static final List<String> TICKS = List.of("0%", "90%", "99%", "99.9%", "99.99%", "99.999%");
    private static final int NINES = TICKS.size() - 1;
    private static final int POINTS_PER_NINE = 40;
    private static final List<String> UNITS = List.of("ns", "µs", "ms", "s");

    private final Svg svg = new Svg(WIDTH, HEIGHT);
    private final Readings readings;
    private final int lowestPower;
    private final int highestPower;

    private Plot(Readings readings) {
        this.readings = readings;
        lowestPower = (int) Math.floor(powers(0).min().orElseThrow());
        highestPower = (int) Math.floor(powers(NINES).max().orElseThrow()) + 1;
    }

    static String of(Readings readings) {
        return new Plot(readings).draw();
    }

    private String draw() {
        svg.text(LEFT, 24, "start", String.format(Locale.ROOT, "Latency at %,d rows a second", readings.rate()));
        svg.text((LEFT + RIGHT) / 2, BOTTOM + 42, "middle", "Percentile");
        for (int nines = 0; nines <= NINES; nines++) {
            svg.gridLine(x(nines), TOP, x(nines), BOTTOM);
            svg.text(x(nines), BOTTOM + 20, "middle", TICKS.get(nines));
        }
        for (int power = lowestPower; power <= highestPower; power++) {
            svg.gridLine(LEFT, y(power), RIGHT, y(power));
            int unit = Math.min(power / 3, UNITS.size() - 1);
            svg.text(LEFT - 8, y(power) + 5, "end", "1" + "0".repeat(power - 3 * unit) + " " + UNITS.get(unit));
        }
        double legendY = TOP + 10;
        for (Contender contender : readings.contenders()) {
            curve(contender, legendY);
            legendY += 24;
        }
        return svg.document();
    }

    private void curve(Contender contender, double legendY) {
        String stroke = "fill='none' stroke-width='2' stroke='" + colour(contender) + "'"
                + (contender.checkpoints() ? " stroke-dasharray='6 4'" : "");
        String points = IntStream.rangeClosed(0, NINES * POINTS_PER_NINE)
                .mapToDouble(point -> (double) point / POINTS_PER_NINE)
                .mapToObj(nines -> String.format(Locale.ROOT, "%.1f,%.1f", x(nines), y(power(contender, nines))))
                .collect(Collectors.joining(" "));
        svg.add("<polyline %s points='%s'/>", stroke, points);
        svg.add("<path %s d='M%.1f %.1fh26'/>", stroke, RIGHT + 12, legendY);
        svg.text(RIGHT + 44, legendY + 5, "start", contender.title());
    }

    private static String colour(Contender contender) {
        return switch (contender) {
            case FLOOR, BLOCKING_QUEUE -> Svg.INK;
            case MILLRACE_0, MILLRACE_0_CHECKPOINTS -> Svg.GREEN;
            case MILLRACE_1, MILLRACE_1_CHECKPOINTS, MILLRACE_DEFAULT -> Svg.BLUE;
            case FLINK, FLINK_CHECKPOINTS -> Svg.ORANGE;
            case FLINK_CHAINED -> Svg.PURPLE;
        };
    }

    private DoubleStream powers(double nines) {
        return readings.contenders().stream().mapToDouble(contender -> power(contender, nines));
    }

    /** The power of ten of the nanoseconds at the percentile with so many nines. */
    private double power(Contender contender, double nines) {
        return Math.log10(Math.max(1, readings.nanos(contender, 100 * (1 - Math.pow(10, -nines)))));
    }

    private static double x(double nines) {
        return LEFT + (RIGHT - LEFT) * nines / NINES;
    }

    private double y(double power) {
        return BOTTOM - (BOTTOM - TOP) * (power - lowestPower) / (highestPower - lowestPower);
    }
}
