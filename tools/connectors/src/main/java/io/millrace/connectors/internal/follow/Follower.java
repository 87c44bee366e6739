package io.millrace.connectors.internal.follow;

import io.millrace.Engine;
import io.millrace.Lane;
import io.millrace.Metrics;
import io.millrace.RowWriter;
import io.millrace.Source;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.internal.copy.RowsBeyondRange;
import io.millrace.connectors.internal.pump.MultiLaneInput;
import io.millrace.connectors.internal.pump.PreparedInput;
import io.millrace.connectors.internal.pump.Turns;
import io.millrace.connectors.internal.stream.Waiting;
import io.millrace.connectors.internal.table.InputPosition;
import io.millrace.diagnostic.Setting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows the files of one source. What a file has when it is found goes to a bounded lane, and so may be in any order. What it gains later goes to a live one, through a {@link Tail}.
 * A lane of the follower's own has no rows. It keeps the source open, and carries on the watermark of the bounded lanes once they have ended.
 */
final class Follower implements MultiLaneInput.Feed, FileWatch.Listener {
    private static final String OWN_LANE = "followed";
    private static final long LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    /** It rests this many times as long as a look has taken, so that a large folder costs little. */
    private static final int REST_FACTOR = 20;

    private static final long LONGEST_REST_NANOS = TimeUnit.SECONDS.toNanos(2);
    /** A file whose last row is this close to the newest may be one of several that are written side by side. */
    private static final long CURRENT_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final Engine engine;
    private final Source source;
    private final FileOpener opener;
    private final List<FileWatch> watches;
    private final Lane own;
    private final RowWriter ownWriter;
    private final Set<String> lanes = new HashSet<>();
    private final Map<FileMark, Tail> tails = new HashMap<>();
    private final Map<FileMark, FoundFile> unread = new LinkedHashMap<>();
    private final Map<FileMark, FoundFile> grown = new LinkedHashMap<>();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private volatile boolean isEnding;
    private long greatestTime = Long.MIN_VALUE;
    private long lastReadNanos;

    Follower(Engine engine, Source source, FollowedFiles files, FileOpener opener) {
        this.engine = engine;
        this.source = source;
        this.opener = opener;
        List<String> earlier = engine.metrics().lanes().stream()
                .filter(lane -> lane.source().equals(source.name()))
                .map(Metrics.Lane::name)
                .toList();
        lanes.addAll(earlier);
        watches = files.watches(opener, earlier);
        own = engine.lane(source, OWN_LANE).label("the input " + files.name());
        ownWriter = own.writer();
    }

    @Override
    public void run(BooleanSupplier stopped, Waiting waiting) {
        try {
            own.whileBusy(() -> begin(waiting));
            read(stopped, waiting);
            while (true) {
                long began = System.nanoTime();
                look(waiting);
                if (unread.isEmpty() && grown.isEmpty()) {
                    runOnWhileIdle();
                    pause(
                            Math.max(
                                    LOOK_NANOS,
                                    Math.min(LONGEST_REST_NANOS, REST_FACTOR * (System.nanoTime() - began))),
                            waiting);
                } else {
                    read(stopped, waiting);
                    pause(LOOK_NANOS, waiting);
                }
            }
        } finally {
            isEnding = true;
            joinTails();
        }
    }

    private void begin(Waiting waiting) {
        own.reset();
        own.leaveOutAfter(Duration.ZERO);
        marks().filter(mark -> lanes.contains(mark.liveLane())).forEach(this::tailOf);
        marks().filter(this::isBatchRead).forEach(this::noteTimes);
        do {
            look(waiting);
        } while (isSettling());
        marks().filter(mark -> !isBatchRead(mark) && !unread.containsKey(mark))
                .findFirst()
                .ifPresent(mark -> {
                    throw new InputException(
                            "{} has gone, and the job had not read all of it. Put it back, or use another {}.",
                            mark.name(),
                            Setting.DIR);
                });
    }

    /** While a packed file settles, new files wait for it, since it may have the earlier rows. */
    private void look(Waiting waiting) {
        do {
            if (isSettling()) {
                pause(LOOK_NANOS, waiting);
            }
            watches.forEach(watch -> watch.look(this));
        } while (isSettling() && !unread.isEmpty());
    }

    private boolean isSettling() {
        return watches.stream().anyMatch(FileWatch::isSettling);
    }

    private Stream<FileMark> marks() {
        return watches.stream().flatMap(watch -> watch.known().stream());
    }

    private boolean isBatchRead(FileMark mark) {
        return lanes.contains(mark.batchLane()) && batchLane(mark).isEnded();
    }

    private Lane batchLane(FileMark mark) {
        return engine.boundedLane(source, mark.batchLane());
    }

    @Override
    public boolean isBeingRead(@Nullable Object key) {
        return tails.values().stream().anyMatch(tail -> tail.isReading(key));
    }

    @Override
    public boolean take(FoundFile file, long sizeBytes) {
        FileMark mark = file.mark();
        if (!isBatchRead(mark)) {
            unread.put(mark, file);
            return false;
        }
        if (sizeBytes == mark.sizeBytes() && file.isPacked() == mark.isPacked()) {
            return true;
        }
        Tail tail = tails.get(mark);
        return (tail == null || !tail.isRunning()) && grown.putIfAbsent(mark, file) == null;
    }

    /** Reads what has been found, while no row of it can become late. */
    private void read(BooleanSupplier stopped, Waiting waiting) {
        if (marks().count() > FollowedFiles.MAX_FILES) {
            throw new InputException(
                    "The job has followed {} files, which is all that a source can have. Go on with the newer files in another {}.",
                    FollowedFiles.MAX_FILES,
                    Setting.DIR);
        }
        List<FoundFile> batch = List.copyOf(unread.values());
        AtomicReference<@Nullable Turns> turns = new AtomicReference<>();
        List<PreparedInput> opened = new ArrayList<>();
        own.whileBusy(() -> {
            own.reset();
            long now = System.nanoTime();
            grown.values().forEach(file -> tailOf(file.mark()).start(file));
            while (!tails.values().stream().allMatch(tail -> tail.isUpToDate(now))) {
                pause(LOOK_NANOS / 10, waiting);
            }
            if (!batch.isEmpty()) {
                opened.addAll(opener.open(
                        batch.stream().map(file -> file.batch(opener)).toList()));
                turns.set(Turns.ofFiles(engine, source, opened));
            }
        });
        Optional.ofNullable(turns.get()).ifPresent(all -> readBatch(all, batch, opened, stopped, waiting));

        lastReadNanos = System.nanoTime();
        unread.clear();
        grown.clear();
        if (greatestTime > Long.MIN_VALUE) {
            ownWriter.advanceWatermark(watermarkAt(greatestTime));
        }
    }

    private void readBatch(
            Turns turns, List<FoundFile> batch, List<PreparedInput> opened, BooleanSupplier stopped, Waiting waiting) {
        batch.forEach(file -> lanes.add(file.mark().batchLane()));
        turns.take(stopped, () -> false, waiting);
        waiting.beforeWait(true);
        // Rows after the end of a range also show how far time has come.
        long[] times = IntStream.range(0, batch.size())
                .mapToLong(index -> Math.max(
                        greatestTimeOf(batch.get(index).mark()),
                        RowsBeyondRange.plausible(opened.get(index).copier().greatestOutside())))
                .toArray();
        greatestTime = LongStream.of(times).reduce(greatestTime, Math::max);
        for (int index = 0; index < times.length; index++) {
            FoundFile file = batch.get(index);
            long greatest = times[index];
            boolean isFresh = System.currentTimeMillis() - file.path().toFile().lastModified()
                    < TimeUnit.NANOSECONDS.toMillis(CURRENT_NANOS);
            if (!file.isPacked() && isFresh && greatest > Long.MIN_VALUE && greatest > greatestTime - CURRENT_NANOS) {
                Tail tail = tailOf(file.mark());
                tail.advanceWatermark(watermarkAt(greatest));
                tail.start(file);
            }
        }
    }

    /** The engine lets idle time run on from a live lane's rows. Where the newest row is of a batch, that is done here. */
    private void runOnWhileIdle() {
        Duration idle = source.idle().orElse(null);
        if (idle == null
                || greatestTime == Long.MIN_VALUE
                || tails.values().stream().anyMatch(tail -> tail.greatestTime() > greatestTime)) {
            return;
        }
        long now = System.nanoTime();
        long quietNanos = tails.values().stream()
                .mapToLong(tail -> now - tail.lastRowNanos())
                .reduce(now - lastReadNanos, Math::min);
        if (Duration.ofNanos(quietNanos).compareTo(idle) >= 0) {
            ownWriter.advanceWatermark(watermarkAt(greatestTime + quietNanos));
        }
    }

    private Tail tailOf(FileMark mark) {
        return tails.computeIfAbsent(
                mark,
                same -> new Tail(
                        source,
                        engine.lane(source, mark.liveLane()),
                        batchLane(mark),
                        opener,
                        () -> isEnding,
                        cause -> failure.compareAndSet(null, cause)));
    }

    private void noteTimes(FileMark mark) {
        greatestTime = Math.max(greatestTime, greatestTimeOf(mark));
    }

    private long greatestTimeOf(FileMark mark) {
        return RowsBeyondRange.plausible(batchLane(mark)
                .position()
                .map(stored -> InputPosition.read(stored).greatestTime)
                .orElse(Long.MIN_VALUE));
    }

    private long watermarkAt(long time) {
        long bound = RowsBeyondRange.boundNanos(source);
        return time - bound > time ? Long.MIN_VALUE : time - bound;
    }

    /** Waits, unless the run is stopped or has failed. */
    private void pause(long nanos, Waiting waiting) {
        for (long left = nanos; left > 0; left -= LOOK_NANOS) {
            Throwable cause = failure.get();
            if (cause instanceof RuntimeException exception) {
                throw exception;
            } else if (cause instanceof Error error) {
                throw error;
            }
            waiting.beforeWait(true);
            LockSupport.parkNanos(Math.min(left, LOOK_NANOS));
        }
    }

    private void joinTails() {
        try {
            for (Tail tail : tails.values()) {
                tail.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
