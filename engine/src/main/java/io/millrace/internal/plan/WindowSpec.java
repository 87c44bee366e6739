package io.millrace.internal.plan;

import io.millrace.internal.time.Grid;
import io.millrace.internal.time.Grids;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Decimal;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How rows are grouped in time. An impossible one cannot be made. */
public sealed interface WindowSpec {
    /** The name of the column of results that holds a window's start. */
    String START = "window_start";

    /** The name of the column of results that holds a window's end. */
    String END = "window_end";

    Identity identity();

    /** Whether all keys have the same windows, so that their results can be ranked. */
    default boolean isShared() {
        return !(this instanceof Session || this instanceof Threshold);
    }

    /** Where windows of a fixed size lie: at this offset from the epoch, in this zone's local time. */
    record Alignment(long offsetNanos, ZoneId zone) {
        public static final Alignment EPOCH = new Alignment(0, ZoneOffset.UTC);

        Identity addTo(Identity windows) {
            return windows.withSpan("offset", offsetNanos, 0)
                    .with("zone", zone.equals(ZoneOffset.UTC) ? null : zone.getId());
        }
    }

    record Tumbling(long sizeNanos, Alignment alignment) implements WindowSpec {
        public Tumbling {
            Grids.tumbling(sizeNanos, alignment.offsetNanos(), alignment.zone());
        }

        public Grid grid() {
            return Grids.tumbling(sizeNanos, alignment.offsetNanos(), alignment.zone());
        }

        @Override
        public Identity identity() {
            return alignment.addTo(Identity.of("tumbling").withSpan("size", sizeNanos));
        }
    }

    record Sliding(long sizeNanos, long slideNanos, Alignment alignment) implements WindowSpec {
        private static final long MAX_SLIDES = 100_000;

        public Sliding {
            String what =
                    "Windows of " + Nanos.formatSpan(sizeNanos) + " cannot slide by " + Nanos.formatSpan(slideNanos);
            if (slideNanos > sizeNanos) {
                throw new IllegalArgumentException(
                        what + ", since rows between them would be in none. Use a slide of at most the size.");
            }
            if (sizeNanos / slideNanos > MAX_SLIDES) {
                throw new IllegalArgumentException(what + ": each row would be in " + sizeNanos / slideNanos
                        + " windows, and the limit is " + MAX_SLIDES + ". Use a longer slide.");
            }
            Grids.slidingPhase(sizeNanos, slideNanos, alignment.offsetNanos(), alignment.zone());
        }

        /** Where windows start, modulo the slide. */
        public long phaseNanos() {
            return Grids.slidingPhase(sizeNanos, slideNanos, alignment.offsetNanos(), alignment.zone());
        }

        @Override
        public Identity identity() {
            return alignment.addTo(
                    Identity.of("sliding").withSpan("size", sizeNanos).withSpan("slide", slideNanos));
        }
    }

    record Session(long gapNanos) implements WindowSpec {
        @Override
        public Identity identity() {
            return Identity.of("session").withSpan("gap", gapNanos);
        }
    }

    /** Windows that close once the sum of the product of some columns reaches a threshold. With none, rows are counted. */
    record Threshold(List<String> factors, BigDecimal threshold) implements WindowSpec {
        public Threshold {
            if (threshold.signum() <= 0) {
                throw new IllegalArgumentException("A window's threshold must be above 0, and is " + threshold + ".");
            }
            try {
                threshold = new Decimal().set(threshold.stripTrailingZeros()).toBigDecimal();
            } catch (ArithmeticException e) {
                throw new IllegalArgumentException(
                        "A window's threshold can have 38 digits, and is " + threshold + ".", e);
            }
        }

        @Override
        public Identity identity() {
            return Identity.of("threshold")
                    .with("threshold", threshold.toPlainString())
                    .with("factors", factors);
        }
    }

    /** One window for all time. With a time to live, a key's closes once the key has had no row for that long. */
    record Global(@Nullable Expiry ttl) implements WindowSpec {
        @Override
        public Identity identity() {
            return Identity.of("global").with("ttl", Expiry.identity(ttl));
        }
    }
}
