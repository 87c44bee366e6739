package io.millrace.internal.operator;

import io.millrace.internal.time.Nanos;
import java.util.Arrays;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Combines the watermarks of several <em>channels</em>, which are a source's lanes or a union's inputs, and passes on the least. Two
 * kinds of channel do not hold the others back:
 *
 * <ul>
 *   <li>An <em>idle</em> one has no time to go by, until it is next raised. While all that have not ended are idle, the whole is idle, and
 *       has not ended.
 *   <li>One that is <em>left out</em> keeps its watermark. While no other counts, the whole has the greatest of those.
 * </ul>
 */
public final class WatermarkCoalescer {
    private final LongConsumer out;
    private Channel[] channels = new Channel[0];
    private long watermark = Nanos.BEGINNING;
    private boolean idle;

    public static final class Channel {
        public long watermark;
        public boolean leftOut;
        private boolean idle;

        private Channel(long watermark) {
            this.watermark = watermark;
        }

        public boolean isIdle() {
            return idle;
        }
    }

    public WatermarkCoalescer(LongConsumer out) {
        this.out = out;
    }

    /** Adds a channel, and passes on nothing until {@link #update}. */
    public Channel add(long channelWatermark) {
        Channel channel = new Channel(channelWatermark);
        channels = Arrays.copyOf(channels, channels.length + 1);
        channels[channels.length - 1] = channel;
        return channel;
    }

    public long watermark() {
        return watermark;
    }

    /** Raises a channel's watermark if this is higher, and in any case ends its idleness. */
    public void raise(Channel channel, long channelWatermark) {
        if (channel.idle) {
            channel.idle = false;
            channel.watermark = Math.max(channel.watermark, channelWatermark);
            update();
        } else if (channelWatermark > channel.watermark) {
            boolean mayMoveWhole = channel.watermark <= watermark || channel.leftOut;
            channel.watermark = channelWatermark;
            if (mayMoveWhole) {
                update();
            }
        }
    }

    /** Takes note that a channel, which is not idle, has risen, and that the caller has passed on what the whole rose to. */
    public void raisedQuietly(Channel channel, long channelWatermark, long whole) {
        channel.watermark = Math.max(channel.watermark, channelWatermark);
        watermark = whole;
    }

    public void leaveOut(Channel channel) {
        channel.leftOut = true;
        update();
    }

    public void markIdle(Channel channel) {
        if (!channel.idle && channel.watermark != Nanos.END) {
            channel.idle = true;
            update();
        }
    }

    public void endAll() {
        for (Channel channel : channels) {
            channel.watermark = Nanos.END;
            channel.idle = false;
        }
        advance(Nanos.END);
    }

    /** Passes on whatever follows from the channels as they are. */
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
        } else if (channels.length > 0) {
            advance(least);
        }
    }

    /** Raises the whole, whatever its channels say. */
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
        for (Channel channel : channels) {
            if (channel.leftOut && !channel.idle && channel.watermark != Nanos.END) {
                greatest = greatest == Nanos.END ? channel.watermark : Math.max(greatest, channel.watermark);
            }
        }
        return greatest;
    }

    /** The least watermark of the other channels that are neither idle nor left out. */
    public long leastBesides(@Nullable Channel except) {
        long least = Nanos.END;
        for (Channel channel : channels) {
            if (!channel.idle && !channel.leftOut && !channel.equals(except)) {
                least = Math.min(least, channel.watermark);
            }
        }
        return least;
    }

    private boolean anyIdle() {
        for (Channel channel : channels) {
            if (channel.idle) {
                return true;
            }
        }
        return false;
    }

    /** Lists the combined watermark, then the numbers that the owner keeps for the channels, then the indexes of the idle channels. */
    public LongStream.Builder save(LongStream ofChannels) {
        LongStream.Builder saved = LongStream.builder().add(watermark);
        ofChannels.forEachOrdered(saved);
        IntStream.range(0, channels.length).filter(i -> channels[i].idle).forEach(saved::add);
        return saved;
    }

    /** Called after the owner has put back the channels' watermarks, from its {@code ownerCount} numbers. */
    public void restore(long[] saved, int ownerCount) {
        watermark = saved[0];
        Arrays.stream(saved).skip(1L + ownerCount).forEach(i -> channels[(int) i].idle = true);
        idle = least() == Nanos.END && anyIdle();
    }
}
