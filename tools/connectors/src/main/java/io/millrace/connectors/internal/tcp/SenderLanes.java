package io.millrace.connectors.internal.tcp;

import io.millrace.Engine;
import io.millrace.Lane;
import io.millrace.Metrics;
import io.millrace.RowWriter;
import io.millrace.Source;
import io.millrace.extension.LanePosition;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives each sender to a port a lane, and so a watermark of its own. A journal keeps every lane for good, so the lane of a sender that
 * has long been gone is reset and given to the next. One thread uses it.
 */
final class SenderLanes implements PeerListener {
    /** How long a quiet or disconnected sender still holds back the watermark. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /** Beyond this, a new sender takes the lane of the one that has been gone longest, however short a time that is. */
    private static final int MOST_LANES = 2 * LinePort.MAX_SENDERS;

    private static final long NO_ROWS = Long.MIN_VALUE;
    private static final String LATER_LANE = "-sender-";

    private final Engine engine;
    private final Source source;
    private final String firstName;
    private final String label;
    private final LanePosition position;
    final List<Lane> lanes = new ArrayList<>();
    private final Map<Peer, Seat> byPeer = new HashMap<>();

    /** Lanes with no sender and no rows, which the next senders take. */
    private final Deque<Seat> blank = new ArrayDeque<>();

    /** Lanes whose senders have sent rows and disconnected, oldest first. */
    private final Deque<Seat> vacated = new ArrayDeque<>();

    /**
     * Lanes of the previous run that may still hold back the watermark, the furthest in time first. They are also in {@link
     * #vacated}.
     */
    private final Deque<Seat> awaited = new ArrayDeque<>();

    /** A lane, and the last sender that had it. */
    final class Seat {
        private final Lane lane;
        private @Nullable RowWriter writer;
        private @Nullable Peer peer;
        private long greatestTime = NO_ROWS;
        private long vacatedAtNanos;

        private Seat(String name) {
            lane = engine.lane(source, name).label(label);
            lane.leaveOutAfter(PATIENCE);
            lanes.add(lane);
        }

        /** It is made for the first line, since many a connection sends none. */
        RowWriter writer() {
            if (writer == null) {
                writer = lane.writer(position);
            }
            return writer;
        }

        /** Comes before each readable row. */
        void noteRow(long time) {
            if (greatestTime == NO_ROWS) {
                noteFirstRow();
            }
            greatestTime = Math.max(greatestTime, Math.max(time, NO_ROWS + 1));
        }

        private void noteFirstRow() {
            // The first lines of a run are published after they were read, when their sender may have gone.
            if (blank.remove(this)) {
                lane.leaveOutAfter(PATIENCE);
                vacate(this);
            }
            // This may be a sender that has come back. The lanes that are left still hold the watermark for the slower
            // ones.
            Seat replaced = awaited.poll();
            if (replaced != null) {
                replaced.lane.leaveOutAfter(Duration.ZERO);
            }
        }
    }

    /** Opens the first lane, or finds those of earlier runs. */
    SenderLanes(Engine engine, Source source, String firstName, String input, LanePosition position) {
        label = "the input " + input;
        this.engine = engine;
        this.source = source;
        this.firstName = firstName;
        this.position = position;
        engine.metrics().lanes().stream()
                .filter(lane -> lane.source().equals(source.name()))
                .filter(lane -> lane.name().equals(firstName) || lane.name().startsWith(firstName + LATER_LANE))
                .sorted(Comparator.comparing(lane -> lane.watermark().orElse(Instant.MIN), Comparator.reverseOrder()))
                .forEach(this::inherit);
        if (lanes.isEmpty()) {
            blank.add(new Seat(firstName));
        }
    }

    private void inherit(Metrics.Lane earlier) {
        Seat seat = new Seat(earlier.name());
        seat.greatestTime = earlier.watermark()
                .map(time -> Instant.EPOCH.until(time, ChronoUnit.NANOS))
                .orElse(NO_ROWS);
        vacate(seat);
        if (!earlier.idle()) {
            awaited.add(seat);
        }
    }

    Seat seatOf(Peer peer) {
        Seat seat = byPeer.get(peer);
        if (seat == null) {
            seat = take(peer);
            if (!peer.connected) {
                disconnected(peer);
            }
        }
        return seat;
    }

    @Override
    public void connected(Peer peer) {
        take(peer);
    }

    private Seat take(Peer peer) {
        Seat seat = blank.isEmpty() ? takeVacated() : blank.poll();
        if (seat == null) {
            seat = new Seat(firstName + LATER_LANE + (lanes.size() + 1));
        } else {
            byPeer.remove(seat.peer);
            seat.lane.reset();
            seat.lane.leaveOutAfter(PATIENCE);
        }
        seat.peer = peer;
        seat.greatestTime = NO_ROWS;
        byPeer.put(peer, seat);
        return seat;
    }

    /**
     * The lane that has been vacant longest, if that is long enough. The one furthest in time is kept, since idle time runs on
     * from it.
     */
    private @Nullable Seat takeVacated() {
        Seat furthest = vacated.stream()
                .max(Comparator.comparingLong(seat -> seat.greatestTime))
                .orElse(null);
        Seat oldest = vacated.stream()
                .filter(seat -> !seat.equals(furthest))
                .findFirst()
                .orElse(null);
        if (oldest == null
                || (lanes.size() < MOST_LANES && System.nanoTime() - oldest.vacatedAtNanos < PATIENCE.toNanos())) {
            return null;
        }
        vacated.remove(oldest);
        awaited.remove(oldest);
        return oldest;
    }

    @Override
    public void disconnected(Peer peer) {
        Seat seat = byPeer.get(peer);
        if (seat == null) {
            return;
        }
        if (seat.greatestTime != NO_ROWS) {
            vacate(seat);
        } else {
            // A probe of the port, say, which is to delay no result.
            seat.lane.leaveOutAfter(Duration.ZERO);
            blank.addFirst(seat);
        }
    }

    private void vacate(Seat seat) {
        seat.vacatedAtNanos = System.nanoTime();
        vacated.add(seat);
    }
}
