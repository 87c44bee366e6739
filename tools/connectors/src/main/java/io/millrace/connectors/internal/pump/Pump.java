package io.millrace.connectors.internal.pump;

import io.millrace.Checkpoint;
import io.millrace.Engine;
import io.millrace.Lane;
import io.millrace.Source;
import io.millrace.connectors.input.ByteSource;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.internal.copy.RowCopier;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.table.InputPosition;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.diagnostic.Setting;
import io.millrace.extension.Reject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the inputs of some sources to their ends: all bounded ones in a fixed order on one thread, and each live one on a
 * thread of its own. The caller's thread is one of these. The first failure stops them all.
 */
public final class Pump {
    /** A lane that was stopped in its turn ends it. Then comes the one furthest behind, and of equals the first. */
    private static final Comparator<LaneFeed> NEXT_TURN =
            Comparator.comparing((LaneFeed feed) -> !feed.isInTurn()).thenComparingLong(LaneFeed::greatestTime);

    /** More than a pipe's reader and the kernel hold between them. */
    private static final long READ_AHEAD_BYTES = 2 << 20;

    private final Engine engine;

    private final BooleanSupplier stopped;

    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    public Pump(Engine engine, BooleanSupplier stopRequested) {
        this.engine = engine;

        stopped = () -> stopRequested.getAsBoolean() || failure.get() != null;
    }

    /** An input, ready to be read. */
    public record Prepared(InputTable table, RowCopier copier, int layoutChecksum, PipeStart start) {
        public Prepared(InputTable table, RowCopier copier, int layoutChecksum) {
            this(table, copier, layoutChecksum, new PipeStart(table, copier::passesOver));
        }
    }

    /** The inputs of one source. */
    public record Supply(Source source, List<Prepared> inputs, boolean strict, LongConsumer readBytes) {}

    /** Returns whether every input has ended. In an engine with a directory, that end is provisional if any is a pipe. */
    public boolean run(List<Supply> supplies) {
        List<Strand> strands = new ArrayList<>();
        List<MultiLaneInput.Feed> multiLane = new ArrayList<>();
        AtomicInteger multiLaneEnded = new AtomicInteger();
        for (Supply supply : supplies) {
            int place = 0;
            for (Prepared input : supply.inputs()) {
                place++;
                if (input.table() instanceof MultiLaneInput own) {
                    multiLane.add(own.openLanes(engine, supply, input, laneName(place)));
                } else {
                    strands.add(new Strand(
                            input, lane(supply.source(), input.table().input(), place), supply));
                }
            }
        }
        List<Runnable> tasks = new ArrayList<>();
        List<Strand> bounded =
                strands.stream().filter(strand -> !strand.isLive()).toList();
        if (!bounded.isEmpty()) {
            tasks.add(() -> feed(bounded));
        }
        strands.stream().filter(Strand::isLive).forEach(strand -> tasks.add(() -> feed(List.of(strand))));
        multiLane.forEach(feed -> tasks.add(() ->
                attempt(() -> multiLaneEnded.addAndGet(feed.run(stopped, this::checkBeforeWait) ? 1 : 0))));

        List<Thread> threads = new ArrayList<>();
        for (Runnable task : tasks.subList(1, tasks.size())) {
            Thread thread = new Thread(task, "millrace-pump-" + (threads.size() + 1));
            thread.start();
            threads.add(thread);
        }
        tasks.get(0).run();
        threads.forEach(this::join);

        Throwable cause = failure.get();
        if (cause instanceof Error error) {
            throw error;
        }
        if (cause instanceof RuntimeException exception) {
            throw exception;
        }
        boolean ended =
                multiLaneEnded.get() == multiLane.size() && strands.stream().allMatch(Strand::isEnded);
        if (ended) {
            PipeEnd.endAll(
                    engine,
                    strands.stream()
                            .flatMap(strand -> Stream.ofNullable(strand.pipeEnd))
                            .toList());
        }
        return ended;
    }

    /**
     * Waits until a pipe brings a record that a checkpoint's run had not read, and says whether one has. A pump goes on from that record.
     */
    public static boolean bringsNewRecord(
            Prepared input, Path runDirectory, Checkpoint.LaneState lane, LongConsumer readBytes) {
        String name = input.table().input().name();
        InputPosition journaled = lane.position().map(InputPosition::read).orElseGet(() -> new InputPosition(0, 0));
        try {
            Records records = input.start().open(readBytes, silent -> {});
            return input.start().seek(journaled, () -> false, Runnable::run)
                    && !(records.isCutShort()
                            && new CutLineFile(runDirectory, lane.source(), lane.name(), name)
                                    .after(journaled)
                                    .map(Reject::text)
                                    .equals(Optional.of(records.text())));
        } catch (IOException e) {
            throw InputException.reading(name, e);
        }
    }

    /** A lane is named by its place and not its path, so that a moved file is still checked against the journal. */
    public static String laneName(int place) {
        return "input-" + place;
    }

    private Lane lane(Source source, InputSource input, int place) {
        String name = laneName(place);
        try {
            Lane lane = input.isLive() ? engine.lane(source, name) : engine.boundedLane(source, name);
            return lane.label("the input " + (input.name().equals("stdin") ? "on stdin" : input.name()));
        } catch (IllegalArgumentException e) {
            throw new InputException(
                    "{} cannot go on from the journal. {} Resume a file with a file and a pipe with a pipe, or use another {}.",
                    input.name(),
                    e.getMessage(),
                    Setting.DIR);
        }
    }

    private void join(Thread thread) {
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
                failure.compareAndSet(null, new InputException("Reading was interrupted."));
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void checkBeforeWait(boolean silent) {
        if (stopped.getAsBoolean()) {
            throw new StoppedWhileWaiting();
        }
        if (silent) {
            // With no row to write, only this would tell of a failed engine.
            engine.failure().ifPresent(cause -> {
                throw cause;
            });
        }
    }

    private void attempt(Runnable feeding) {
        try {
            feeding.run();
        } catch (StoppedWhileWaiting e) {
            // All that had been read was journaled before the wait.
        } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
        }
    }

    private void feed(List<Strand> strands) {
        attempt(() -> takeTurns(strands));
        strands.forEach(Strand::close);
    }

    private void takeTurns(List<Strand> strands) {
        List<LaneFeed> feeds = new ArrayList<>();
        for (Strand strand : strands) {
            feeds.add(strand.open());
        }
        for (LaneFeed next; !stopped.getAsBoolean() && (next = next(feeds)) != null; ) {
            next.takeTurn(stopped);
        }
        if (strands.get(0).isLive()) {
            takeReadAhead(feeds.get(0));
        }
    }

    /** What has been read from a pipe will not come again, so a stop journals it. The first wait for more ends this. */
    private void takeReadAhead(LaneFeed pipe) {
        long limit = pipe.readBytes() + READ_AHEAD_BYTES;
        for (long before = -1;
                failure.get() == null && pipe.hasMore() && pipe.readBytes() > before && pipe.readBytes() < limit; ) {
            before = pipe.readBytes();
            pipe.takeTurn(stopped);
        }
    }

    private static @Nullable LaneFeed next(List<LaneFeed> feeds) {
        LaneFeed next = null;
        for (int i = 0; i < feeds.size(); i++) {
            LaneFeed feed = feeds.get(i);
            if (!feed.isEnded() && (next == null || NEXT_TURN.compare(feed, next) < 0)) {
                next = feed;
            }
        }
        return next;
    }

    /** An input and its lane. Once made, it is used by the one thread that feeds it. */
    private final class Strand {
        final Lane lane;
        final @Nullable PipeEnd pipeEnd;
        private final Prepared input;
        private final Supply supply;
        private final InputPosition position;
        private final InputPosition journaled;
        private @Nullable Records records;
        private @Nullable LaneFeed feed;

        Strand(Prepared input, Lane lane, Supply supply) {
            int inputs = supply.inputs().size();
            this.supply = supply;
            this.input = input;
            this.lane = lane;
            pipeEnd = engine.directory()
                    .filter(directory -> isPipe() && !lane.isEnded())
                    .map(directory -> new PipeEnd(
                            lane,
                            new CutLineFile(
                                    directory,
                                    supply.source().name(),
                                    lane.name(),
                                    input.table().input().name())))
                    .orElse(null);
            position = new InputPosition(inputs, input.layoutChecksum());
            Optional<InputPosition> stored = lane.position().map(InputPosition::read);
            journaled = stored.orElseGet(() -> new InputPosition(inputs, input.layoutChecksum()));
            if (journaled.inputs != inputs) {
                throw new InputException(
                        "The journal was written from {} inputs, not {}. Resume with the same inputs in the same order, or use another {}.",
                        journaled.inputs,
                        inputs,
                        Setting.DIR);
            }
        }

        boolean isLive() {
            return input.table().input().isLive();
        }

        boolean isPipe() {
            return isLive() && input.table().input() instanceof ByteSource;
        }

        boolean isEnded() {
            return feed == null ? lane.isEnded() : feed.isEnded();
        }

        LaneFeed open() {
            InputSource from = input.table().input();
            try {
                records = isPipe()
                        ? input.start().open(supply.readBytes(), this::beforeWait)
                        : ResumeCheck.open(
                                input.table(), position, journaled, supply.readBytes(), this::beforeWait, stopped);
                LaneFeed opened = new LaneFeed(
                        from,
                        records,
                        input.copier(),
                        lane,
                        position,
                        supply.strict(),
                        UnsortedHistoryCheck.of(engine, supply.source(), from),
                        pipeEnd);
                feed = opened;
                if (isPipe()) {
                    opened.resumePipe(input.start(), journaled, stopped);
                } else {
                    opened.resumeFile(journaled, stopped);
                }
                return opened;
            } catch (IOException e) {
                throw InputException.reading(from.name(), e);
            }
        }

        private void beforeWait(boolean silent) {
            if (feed != null) {
                feed.flush();
            }
            checkBeforeWait(silent);
        }

        void close() {
            try {
                if (records != null) {
                    records.close();
                }
            } catch (IOException e) {
                failure.compareAndSet(
                        null, InputException.reading(input.table().input().name(), e));
            }
        }
    }

    /** Unwinds a read from a silent pipe. */
    private static final class StoppedWhileWaiting extends RuntimeException {
        private static final long serialVersionUID = 1;
    }
}
