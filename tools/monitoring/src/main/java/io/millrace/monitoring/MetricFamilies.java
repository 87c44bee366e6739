package io.millrace.monitoring;

import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** Adds metrics, in the Prometheus client's model, that have a series for each of some subjects, such as the steps. */
record MetricFamilies<T>(List<MetricSnapshot> into, List<T> subjects, Function<T, Labels> labels) {
    static final String PREFIX = "millrace_";

    /** For a subject that a job has one of, or none. */
    static <T> MetricFamilies<T> unlabelled(List<MetricSnapshot> into, Optional<T> subject) {
        return new MetricFamilies<>(into, subject.stream().toList(), only -> Labels.EMPTY);
    }

    /** The text format adds {@code _total} to the name. */
    void counter(String name, String help, ToDoubleFunction<T> value) {
        CounterSnapshot.Builder family =
                CounterSnapshot.builder().name(PREFIX + name).help(help);
        for (T subject : subjects) {
            family.dataPoint(CounterDataPointSnapshot.builder()
                    .labels(labels.apply(subject))
                    .value(value.applyAsDouble(subject))
                    .build());
        }
        into.add(family.build());
    }

    void gauge(String name, String help, ToDoubleFunction<T> value) {
        gaugeIfAny(name, help, subject -> Optional.of(value.applyAsDouble(subject)));
    }

    /** A subject with no value has no series. */
    void gaugeIfAny(String name, String help, Function<T, Optional<Double>> value) {
        GaugeSnapshot.Builder family =
                GaugeSnapshot.builder().name(PREFIX + name).help(help);
        for (T subject : subjects) {
            value.apply(subject)
                    .ifPresent(known -> family.dataPoint(GaugeDataPointSnapshot.builder()
                            .labels(labels.apply(subject))
                            .value(known)
                            .build()));
        }
        into.add(family.build());
    }
}
