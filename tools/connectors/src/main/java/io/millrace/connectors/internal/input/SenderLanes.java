package io.millrace.connectors.internal.input;

import io.millrace.Engine;
import io.millrace.Lane;
import io.millrace.Metrics;
import io.millrace.RowWriter;
import io.millrace.Source;
import io.millrace.connectors.internal.tcp.Peer;
import io.millrace.connectors.internal.tcp.PeerListener;
import io.millrace.connectors.internal.tcp.Port;
import io.millrace.extension.LanePosition;
import java.time.Duration;
import java.time.Instant;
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
    /** For so long a sender that is quiet, or gone, still holds the others back. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /** Beyond this, a new sender takes the lane of the one that has been gone longest, however short a time that is. */
    private static final int MOST_LANES = 2 * Port.MAX_SENDERS;

    private static final String LATER_LANE = "-sender-";

    private final Engine engine;
    private final Source source;
    private final String firstName;
    private final LanePosition position;
    private final List<Lane> lanes = new ArrayList<>();
    private final Map<Peer, Seat> byPeer = new HashMap<>();

    /** Those that the next senders may take at once. */
    private final Deque<Seat> free = new ArrayDeque<>();

    /** Those whose senders have sent rows and gone, in the order of their going. */
    private final Deque<Seat> vacated = new ArrayDeque<>();

    /** A lane, and the last sender that had it. */
    final class Seat {
        private final Lane lane;
        private @Nullable RowWriter writer;
        private @Nullable Peer peer;
        private boolean hasRows;
        private long vacatedAtNanos;

        private Seat(String name) {
            lane = engine.lane(source, name);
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
        void noteRow() {
            if (!hasRows) {
                hasRows = true;
                // The first lines of a run are published after they were read, when their sender may have gone.
                if (free.remove(this)) {
                    lane.leaveOutAfter(PATIENCE);
                    vacate(this);
                }
            }
        }
    }

    /**
     * Opens the first lane, and finds those of earlier runs. Senders that come back take the latter, beginning with the furthest in time,
     * so those that are left still hold the watermark for the slower ones.
     */
    SenderLanes(Engine engine, Source source, String firstName, LanePosition position) {
        this.engine = engine;
        this.source = source;
        this.firstName = firstName;
        this.position = position;
        engine.metrics().lanes().stream()
                .filter(lane -> lane.source().equals(source.name()))
                .filter(lane -> lane.name().equals(firstName) || lane.name().startsWith(firstName + LATER_LANE))
                .sorted(Comparator.comparing(Metrics.Lane::idle)
                        .thenComparing(lane -> lane.watermark().orElse(Instant.MIN), Comparator.reverseOrder()))
                .forEach(lane -> free.add(new Seat(lane.name())));
        if (lanes.isEmpty()) {
            free.add(new Seat(firstName));
        }
    }

    List<Lane> lanes() {
        return lanes;
    }

    Seat seatOf(Peer peer) {
        Seat seat = byPeer.get(peer);
        if (seat == null) {
            seat = take(peer);
            if (!peer.isConnected()) {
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
        Seat seat = free.isEmpty() && isOldestVacatedDue() ? vacated.poll() : free.poll();
        if (seat == null) {
            seat = new Seat(firstName + LATER_LANE + (lanes.size() + 1));
        } else {
            byPeer.remove(seat.peer);
            seat.lane.reset();
            seat.lane.leaveOutAfter(PATIENCE);
        }
        seat.peer = peer;
        seat.hasRows = false;
        byPeer.put(peer, seat);
        return seat;
    }

    private boolean isOldestVacatedDue() {
        Seat oldest = vacated.peek();
        return oldest != null
                && (lanes.size() >= MOST_LANES || System.nanoTime() - oldest.vacatedAtNanos >= PATIENCE.toNanos());
    }

    @Override
    public void disconnected(Peer peer) {
        Seat seat = byPeer.get(peer);
        if (seat == null) {
            return;
        }
        if (seat.hasRows) {
            vacate(seat);
        } else {
            // A probe of the port, say, which is to delay no result.
            seat.lane.leaveOutAfter(Duration.ZERO);
            free.addFirst(seat);
        }
    }

    private void vacate(Seat seat) {
        seat.vacatedAtNanos = System.nanoTime();
        vacated.add(seat);
    }
}
