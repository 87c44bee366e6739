package io.millrace.internal.operator;

import io.millrace.internal.time.Nanos;
import java.util.Arrays;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Hands on the least watermark of several strands, which are a source's lanes or a union's inputs. Two kinds of strand hold no other back:
 *
 * <ul>
 *   <li>An <em>idle</em> one has no time to go by, until it is next raised. While all that have not ended are idle, the whole is idle, and
 *       has not ended.
 *   <li>One that is <em>left out</em> keeps its watermark. While no other counts, the whole has the greatest of those.
 * </ul>
 */
public final class WatermarkCoalescer {
    private final LongConsumer out;
    private Strand[] strands = new Strand[0];
    private long watermark = Nanos.BEGINNING;
    private boolean idle;

    public static final class Strand {
        public long watermark;
        public boolean leftOut;
        private boolean idle;

        private Strand(long watermark) {
            this.watermark = watermark;
        }

        public boolean isIdle() {
            return idle;
        }
    }

    public WatermarkCoalescer(LongConsumer out) {
        this.out = out;
    }

    /** Adds a strand, and hands on nothing until {@link #update}. */
    public Strand add(long strandWatermark) {
        Strand strand = new Strand(strandWatermark);
        strands = Arrays.copyOf(strands, strands.length + 1);
        strands[strands.length - 1] = strand;
        return strand;
    }

    public long watermark() {
        return watermark;
    }

    /** Raises a strand's watermark if this is higher, and in any case ends its idleness. */
    public void raise(Strand strand, long strandWatermark) {
        if (strand.idle) {
            strand.idle = false;
            strand.watermark = Math.max(strand.watermark, strandWatermark);
            update();
        } else if (strandWatermark > strand.watermark) {
            boolean mayMoveWhole = strand.watermark <= watermark || strand.leftOut;
            strand.watermark = strandWatermark;
            if (mayMoveWhole) {
                update();
            }
        }
    }

    /** Takes note that a strand, which is not idle, has risen, and that the caller has handed on what the whole rose to. */
    public void raisedQuietly(Strand strand, long strandWatermark, long whole) {
        strand.watermark = Math.max(strand.watermark, strandWatermark);
        watermark = whole;
    }

    public void leaveOut(Strand strand) {
        strand.leftOut = true;
        update();
    }

    /** Undoes {@link #leaveOut}. One more strand to wait for cannot raise the whole, so nothing is handed on. */
    public void takeBack(Strand strand) {
        strand.leftOut = false;
    }

    public void markIdle(Strand strand) {
        if (!strand.idle && strand.watermark != Nanos.END) {
            strand.idle = true;
            update();
        }
    }

    public void endAll() {
        for (Strand strand : strands) {
            strand.watermark = Nanos.END;
            strand.idle = false;
        }
        advance(Nanos.END);
    }

    /** Hands on whatever follows from the strands as they are. */
    public void update() {
        long least = least();
        if (least == Nanos.END && anyIdle()) {
            if (!idle) {
                idle = true;
                out.accept(Nanos.IDLE);
            }
        } else if (idle) {
            // Only a watermark ends idleness, and the lowest of all would be read as idleness again.
            idle = false;
            watermark = Math.max(Math.max(watermark, least), Nanos.IDLE + 1);
            out.accept(watermark);
        } else if (strands.length > 0) {
            advance(least);
        }
    }

    /** Raises the whole, whatever its strands say. */
    public void advance(long to) {
        if (to > watermark) {
            watermark = to;
            idle = false;
            out.accept(to);
        }
    }

    private long least() {
        long least = leastBesides(null);
        return least == Nanos.END ? greatestLeftOut() : least;
    }

    /** {@link Nanos#END} if none is left out, other than those that are idle or have ended. */
    private long greatestLeftOut() {
        long greatest = Nanos.END;
        for (Strand strand : strands) {
            if (strand.leftOut && !strand.idle && strand.watermark != Nanos.END) {
                greatest = greatest == Nanos.END ? strand.watermark : Math.max(greatest, strand.watermark);
            }
        }
        return greatest;
    }

    /** The least watermark of the other strands that are neither idle nor left out. */
    public long leastBesides(@Nullable Strand except) {
        long least = Nanos.END;
        for (Strand strand : strands) {
            if (!strand.idle && !strand.leftOut && !strand.equals(except)) {
                least = Math.min(least, strand.watermark);
            }
        }
        return least;
    }

    private boolean anyIdle() {
        for (Strand strand : strands) {
            if (strand.idle) {
                return true;
            }
        }
        return false;
    }

    /** The whole's watermark, then what the owner keeps of the strands, then the numbers of those that are idle. */
    public long[] save(LongStream ofStrands) {
        LongStream idleStrands =
                IntStream.range(0, strands.length).filter(i -> strands[i].idle).asLongStream();
        return LongStream.concat(LongStream.concat(LongStream.of(watermark), ofStrands), idleStrands)
                .toArray();
    }

    /** Comes after the owner has put back the strands' watermarks, from its {@code ownerCount} numbers. */
    public void restore(long[] saved, int ownerCount) {
        watermark = saved[0];
        Arrays.stream(saved).skip(1L + ownerCount).forEach(i -> strands[(int) i].idle = true);
        idle = least() == Nanos.END && anyIdle();
    }
}
