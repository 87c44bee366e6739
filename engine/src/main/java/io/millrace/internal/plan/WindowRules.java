package io.millrace.internal.plan;

import io.millrace.internal.time.Grid;
import io.millrace.internal.time.Nanos;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All that decides which windows an operator has, and when it gives their results.
 *
 * @param onProcessingTime whether rows and watermarks take their time from the journal clock
 * @param fill whether a key's empty windows have results too
 */
public record WindowRules(WindowSpec spec, boolean onProcessingTime, UpdateRules updates, boolean fill) {
    /** Refuses what has no meaning together. */
    public WindowRules {
        boolean byTime = !(spec instanceof WindowSpec.Threshold || spec instanceof WindowSpec.Global);
        boolean lateness = updates.latenessNanos() > 0;
        if (onProcessingTime && !byTime) {
            throw refusal(spec, "processing time: only windows of a length of time do");
        }
        if (lateness && !byTime) {
            throw refusal(
                    spec, "allowed lateness: the watermark does not close them. Raise the out-of-order bound instead");
        }
        if (lateness && onProcessingTime) {
            throw refusal(spec, "allowed lateness: on processing time no row is late");
        }
        if (updates.early() != null && !spec.isShared()) {
            throw refusal(
                    spec,
                    "early results: their bounds change with each row, so a later result could not replace an early one");
        }
        if (fill && !(spec instanceof WindowSpec.Tumbling || spec instanceof WindowSpec.Global)) {
            throw refusal(spec, "fill: only tumbling windows do");
        }
        if (updates.any() && spec instanceof WindowSpec.Cumulative) {
            throw refusal(
                    spec,
                    "allowed lateness or early results: a late row counts from the next step on, and a shorter step gives results sooner");
        }
        if (fill && lateness) {
            throw refusal(spec, "both fill and allowed lateness: a late row would change every filled window after it");
        }
    }

    private static IllegalArgumentException refusal(WindowSpec spec, String what) {
        return new IllegalArgumentException(
                "An operator with " + spec.identity().describe() + " cannot have " + what + ".");
    }

    public WindowRules with(UpdateRules other) {
        return new WindowRules(spec, onProcessingTime, other, fill);
    }

    /** Only a global window takes a time to live, since every other frees itself. */
    public WindowRules expiring(@Nullable Expiry ttl) {
        return spec instanceof WindowSpec.Global
                ? new WindowRules(new WindowSpec.Global(ttl), onProcessingTime, updates, fill)
                : this;
    }

    /**
     * The rules for rows that can themselves update. A window is kept for as long as its rows can change.
     *
     * @throws IllegalArgumentException if such windows cannot be revised
     */
    public WindowRules over(UpdateRules input) {
        String remedy =
                ". Feed it rows that are final, such as settled corrections or windows without lateness or early results";
        if (spec instanceof WindowSpec.Threshold || (fill && spec instanceof WindowSpec.Tumbling)) {
            throw refusal(
                    spec,
                    (fill ? "both fill and " : "") + "rows that update: one change would alter every window after it"
                            + remedy);
        } else if (spec instanceof WindowSpec.Cumulative) {
            throw refusal(spec, "rows that update" + remedy);
        } else if (onProcessingTime
                || (spec instanceof WindowSpec.Global global
                        && global.ttl() != null
                        && global.ttl().onProcessingTime())) {
            throw refusal(
                    spec,
                    "both processing time and rows that update: a row's versions would be in different windows"
                            + remedy);
        }
        return spec instanceof WindowSpec.Global
                ? this
                : with(new UpdateRules(Math.max(updates.latenessNanos(), input.latenessNanos()), updates.early()));
    }

    public boolean needsClock() {
        return onProcessingTime
                || updates.earlyByClock()
                || (spec instanceof WindowSpec.Global global
                        && global.ttl() != null
                        && global.ttl().onProcessingTime());
    }

    /** Whether the operator on each worker must be shown every key's rows, and not only those that it owns. */
    public boolean seesAllKeys() {
        return fill || spec instanceof WindowSpec.Threshold;
    }

    public Identity identity() {
        UpdateRules.Early early = Objects.requireNonNullElse(updates.early(), new UpdateRules.Early(0, 0));
        return Identity.of("windows")
                .with("shape", spec.identity())
                .with("processing_time", onProcessingTime)
                .withSpan("lateness", updates.latenessNanos(), 0)
                .withSpan("early_interval", early.intervalNanos(), 0)
                .with("early_rows", early.rows() == 0 ? null : early.rows())
                .with("fill", fill);
    }

    /** As {@link Operation.Keyed#remembersUntil}. A result's time is its window's last instant. */
    public long remembersUntil(long inputTime) {
        if (onProcessingTime || fill) {
            return Nanos.END;
        } else if (spec instanceof WindowSpec.Sliding sliding) {
            return Nanos.plus(inputTime, sliding.sizeNanos() - 1);
        }
        WindowSpec whole = spec instanceof WindowSpec.Cumulative cumulative ? cumulative.periods() : spec;
        if (whole instanceof WindowSpec.Tumbling tumbling) {
            Grid grid = tumbling.grid();
            return grid.start(inputTime) > inputTime ? inputTime : grid.end(inputTime) - 1;
        }
        return Nanos.END;
    }

    /** How long a window's state lasts, in words. */
    public String life() {
        return spec instanceof WindowSpec.Global global ? Expiry.life(global.ttl()) : updates.life();
    }
}
