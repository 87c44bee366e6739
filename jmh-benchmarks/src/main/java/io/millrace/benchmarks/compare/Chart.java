package io.millrace.benchmarks.compare;

import io.millrace.benchmarks.rig.Svg;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Draws a group of bars for each workload: each contender's best median, with a whisker from its least to its most. */
final class Chart {
    private static final int WIDTH = 900;
    private static final int HEIGHT = 440;
    private static final double LEFT = 50;
    private static final double RIGHT = 890;
    private static final double TOP = 85;
    private static final double BOTTOM = 405;
    private static final double BAR_PITCH = 31;
    private static final double BAR_WIDTH = 27;
    private static final double LEGEND_PITCH = 110;
    private static final int MAX_STEPS = 6;
    private static final double MILLION = 1e6;

    private final Svg svg = new Svg(WIDTH, HEIGHT);
    private final List<Standings> all;
    private final double stepRate;
    private final int steps;

    private Chart(List<Standings> all) {
        this.all = all;
        double most = all.stream()
                .flatMap(standings -> bests(standings).stream())
                .mapToDouble(Score::mostRowsPerSecond)
                .max()
                .orElseThrow();
        stepRate = roundAbove(most / MAX_STEPS);
        steps = (int) Math.ceil(most / stepRate);
    }

    static String of(List<Standings> all) {
        return new Chart(all).draw();
    }

    private String draw() {
        svg.text(LEFT, 22, "start", "Millions of rows a second: the median, with whiskers from the least to the most");
        legend();
        for (int step = 0; step <= steps; step++) {
            double rate = step * stepRate;
            svg.gridLine(LEFT, y(rate), RIGHT, y(rate));
            svg.text(
                    LEFT - 8,
                    y(rate) + 5,
                    "end",
                    millions(rate).stripTrailingZeros().toPlainString());
        }
        for (int i = 0; i < all.size(); i++) {
            group(all.get(i), LEFT + (RIGHT - LEFT) * (i + 0.5) / all.size());
        }
        return svg.document();
    }

    private void legend() {
        double x = LEFT;
        for (Contender contender : Contender.values()) {
            if (all.stream().anyMatch(standings -> standings.best(contender).isPresent())) {
                svg.add("<rect x='%.1f' y='36' width='14' height='14' fill='%s'/>", x, colour(contender));
                svg.text(x + 20, 48, "start", contender.title());
                x += LEGEND_PITCH;
            }
        }
    }

    private void group(Standings standings, double middleX) {
        List<Score> scores = bests(standings);
        for (int i = 0; i < scores.size(); i++) {
            bar(scores.get(i), middleX + BAR_PITCH * (i - (scores.size() - 1) / 2.0));
        }
        svg.text(middleX, BOTTOM + 22, "middle", standings.workload());
    }

    private void bar(Score score, double middleX) {
        double medianY = y(score.medianRowsPerSecond());
        double mostY = y(score.mostRowsPerSecond());
        svg.add(
                "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='%s' fill-opacity='0.7'/>",
                middleX - BAR_WIDTH / 2,
                medianY,
                BAR_WIDTH,
                BOTTOM - medianY,
                colour(score.entrant().contender()));
        svg.add(
                "<path fill='none' stroke='%s' stroke-width='2' d='M%.1f %.1fh10m-5 0V%.1fm-5 0h10'/>",
                colour(score.entrant().contender()), middleX - 5, mostY, y(score.leastRowsPerSecond()));
        svg.add(
                "<text x='%.1f' y='%.1f' text-anchor='middle' font-size='12'>%s</text>",
                middleX, mostY - 6, millions(score.medianRowsPerSecond()).toPlainString());
    }

    private static List<Score> bests(Standings standings) {
        return Stream.of(Contender.values())
                .flatMap(contender -> standings.best(contender).stream())
                .toList();
    }

    private static String colour(Contender contender) {
        return switch (contender) {
            case MILLRACE -> Svg.BLUE;
            case FLINK -> Svg.ORANGE;
            case JET -> Svg.PURPLE;
        };
    }

    /** The least of 1, 2 and 5 times a power of ten that is no smaller. */
    private static double roundAbove(double value) {
        double power = Math.pow(10, Math.floor(Math.log10(value)));
        return DoubleStream.of(1, 2, 5)
                .map(factor -> factor * power)
                .filter(round -> round >= value)
                .findFirst()
                .orElse(10 * power);
    }

    /** With as many digits as fit above a bar. */
    private static BigDecimal millions(double rate) {
        return BigDecimal.valueOf(rate / MILLION).round(new MathContext(rate < 10 * MILLION ? 2 : 3));
    }

    private double y(double rate) {
        return BOTTOM - (BOTTOM - TOP) * rate / (steps * stepRate);
    }
}
