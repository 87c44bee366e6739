package io.millrace.benchmarks.latency;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The table of one rate, and its ratios. */
final class Report {
    private static final List<Double> PERCENTILES = List.of(50.0, 90.0, 99.0, 99.9, 100.0);
    private static final double NANOS_PER_MICRO = 1e3;

    private Report() {}

    static String of(Readings readings) {
        StringBuilder text = new StringBuilder("\n");
        String title = String.format(Locale.ROOT, "%,d rows a second, microseconds", readings.rate());
        text.append(line(title, 11, Stream.of("p50", "p90", "p99", "p99.9", "max")));
        for (Contender contender : readings.contenders()) {
            text.append(line(
                    contender.title(),
                    11,
                    PERCENTILES.stream().map(each -> figure(readings.nanos(contender, each) / NANOS_PER_MICRO))));
        }
        return text + ratios(readings) + wakeUpRatio(readings);
    }

    private static String wakeUpRatio(Readings readings) {
        double ratio = readings.nanos(Contender.MILLRACE_DEFAULT, 50) / readings.nanos(Contender.BLOCKING_QUEUE, 50);
        if (Double.isNaN(ratio)) {
            return "";
        }
        return "\n"
                + line("Ratio", 19, Stream.of("p50 / queue"))
                + line(Contender.MILLRACE_DEFAULT.title(), 19, Stream.of(figure(ratio)))
                + line("target (goal) at 500 rows a second", 19, Stream.of("<= 1.5 (0.5)"));
    }

    private static String ratios(Readings readings) {
        String lines = readings.contenders().stream()
                .filter(contender -> contender.family() == Contender.Family.MILLRACE)
                .map(millrace -> ratios(readings, millrace))
                .collect(Collectors.joining());
        if (lines.isEmpty()) {
            return "";
        }
        return "\n"
                + line("Ratios", 19, Stream.of("p50 / floor", "p90 / floor", "Flink p50 / p50", "chained p50 / p50"))
                + lines
                + line("target (goal)", 19, Stream.of("<= 2 (1)"));
    }

    private static String ratios(Readings readings, Contender millrace) {
        Contender flink = millrace.checkpoints() ? Contender.FLINK_CHECKPOINTS : Contender.FLINK;
        double median = readings.nanos(millrace, 50);
        return line(
                millrace.title(),
                19,
                Stream.of(
                                median / readings.nanos(Contender.FLOOR, 50),
                                readings.nanos(millrace, 90) / readings.nanos(Contender.FLOOR, 90),
                                readings.nanos(flink, 50) / median,
                                readings.nanos(Contender.FLINK_CHAINED, 50) / median)
                        .map(Report::figure));
    }

    private static String figure(double value) {
        return Double.isNaN(value) ? "-" : String.format(Locale.ROOT, value < 100 ? "%.2f" : "%,.0f", value);
    }

    private static String line(String title, int width, Stream<String> cells) {
        return String.format("%-38s", title)
                + cells.map(cell -> " ".repeat(Math.max(1, width - cell.length())) + cell)
                        .collect(Collectors.joining())
                + "\n";
    }
}
