package io.millrace;

import io.millrace.internal.recovery.Replay;
import io.millrace.internal.time.Nanos;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * Says which part of a journal {@link EngineBuilder#replay} runs, and how fast. Its times are those at which entries were journaled, except in {@link #rows}. It is immutable: each setting returns a changed copy.
 */
public final class ReplayRange {
    private final Replay.Range range;

    private ReplayRange(Replay.Range range) {
        if (range.fromNanos() > range.toNanos()) {
            throw new IllegalArgumentException("A replay cannot end, at " + Nanos.formatTime(range.toNanos())
                    + ", before it begins, at " + Nanos.formatTime(range.fromNanos()) + ".");
        }
        this.range = range;
    }

    /** The whole journal, as fast as it can be run. */
    public static ReplayRange all() {
        return new ReplayRange(Replay.Range.ALL);
    }

    /**
     * Gives only the results of entries from this time on. The replay seeks to the newest checkpoint before it; where
     * there is none of this job, it runs the journal from its beginning. If that is pruned or damaged, it starts empty and warns that
     * the first windows are partial.
     *
     * @throws IllegalArgumentException if the time is after the range's end
     */
    public ReplayRange from(Instant time) {
        return new ReplayRange(new Replay.Range(
                Nanos.of(time), range.toNanos(), range.speed(), range.end(), range.rows(), range.followsUntil()));
    }

    /**
     * Stops before the first entry at or after this time, and leaves windows open.
     *
     * @throws IllegalArgumentException if the time is before the range's start
     */
    public ReplayRange to(Instant time) {
        return new ReplayRange(new Replay.Range(
                range.fromNanos(), Nanos.of(time), range.speed(), range.end(), range.rows(), range.followsUntil()));
    }

    /**
     * Paces the entries at so many times the speed at which they were journaled.
     *
     * @param factor finite and above 0: 1 is the original pace, and 10 is ten times as fast
     */
    public ReplayRange speed(double factor) {
        if (!(factor > 0) || Double.isInfinite(factor)) {
            throw new IllegalArgumentException("A replay's speed must be above 0, and is " + factor + ".");
        }
        return new ReplayRange(new Replay.Range(
                range.fromNanos(), range.toNanos(), factor, range.end(), range.rows(), range.followsUntil()));
    }

    /**
     * Chooses whether the last windows are closed, whatever the journaled run did. With {@link InputEnd#ENDED} the input ends where the
     * replay does. With {@link InputEnd#OPEN} the replay stops before a provisional end, or else before the ends that follow the last rows.
     */
    public ReplayRange input(InputEnd end) {
        return new ReplayRange(new Replay.Range(
                range.fromNanos(),
                range.toNanos(),
                range.speed(),
                end == InputEnd.ENDED ? Replay.End.ADDED : Replay.End.LEFT_OUT,
                range.rows(),
                range.followsUntil()));
    }

    /**
     * Runs only those rows of a source whose event time is in a range, as if the others had never come. Most other entries are not
     * read. The state begins empty, so give the other side of a join a range that reaches as far as the join needs, or none.
     *
     * @param source the name of a source of the pipeline that goes by event time
     * @param since the first time that counts, or {@link Instant#MIN}
     * @param until the first time that no longer counts, or {@link Instant#MAX}
     */
    public ReplayRange rows(String source, Instant since, Instant until) {
        Map<String, Replay.EventTimes> rows = new HashMap<>(range.rows());
        rows.put(source, new Replay.EventTimes(Nanos.of(since), Nanos.minus(Nanos.of(until), 1)));
        return new ReplayRange(new Replay.Range(
                range.fromNanos(),
                range.toNanos(),
                range.speed(),
                range.end(),
                Map.copyOf(rows),
                range.followsUntil()));
    }

    /**
     * Goes on from the journal's history into the present, while another engine writes it, in any process. The replay takes no lock and writes
     * nothing there, and waits while that engine is down. It ends when the journaled run finishes, and the sinks have then had what a later
     * replay gives. Of several journals, the last is followed.
     *
     * <p>A {@linkplain Engine#beginProvisionalEnd provisional end} is a finish too. With {@link InputEnd#OPEN}, the replay waits before it for
     * the run's next start, and takes only an end that is for good.
     *
     * <p>It fails if the run prunes entries that it has yet to read, or restarts with wider columns than the pipeline has.
     */
    public ReplayRange follow() {
        return followUntil(() -> false);
    }

    /**
     * Like {@link #follow}, but the replay also returns once it is told to, with its windows left open.
     *
     * @param stopped is asked on the replay's thread before each entry, and every few milliseconds while there is none
     */
    public ReplayRange followUntil(BooleanSupplier stopped) {
        return new ReplayRange(new Replay.Range(
                range.fromNanos(), range.toNanos(), range.speed(), range.end(), range.rows(), stopped));
    }

    Replay.Range range() {
        return range;
    }
}
