package io.millrace.internal.clock;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.HealthCheck;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.internal.entry.LaneRecord;
import io.millrace.internal.entry.SourceRecord;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.TimeRules;
import io.millrace.internal.sequencer.LaneIdleTracker;
import io.millrace.internal.sequencer.Sequencer;
import io.millrace.internal.time.Nanos;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the quiet lanes that stall the watermark of a source which windows wait for. It warns of each lane once, in a tick, under the sequencer's
 * lock. Any thread may {@link #check} without the lock, and then reads quiet times that may be a moment old.
 */
final class StallDetector implements HealthCheck {
    private static final long SECOND_NANOS = 1_000_000_000;
    private static final String STALLED = "so its watermark has stalled and no window that waits for it can close";

    private final SourceRecord source;
    private final boolean hasIdle;
    private final Sequencer sequencer;
    private final long stallNanos;
    /** Counts the time for which the source has had no lane. */
    private final LaneIdleTracker withoutLane;

    private boolean warnedOfAll;

    StallDetector(SourceRecord source, TimeRules rules, Sequencer sequencer, long stallNanos, long nowNanos) {
        this.source = source;
        this.hasIdle = rules.hasIdle();
        this.sequencer = sequencer;
        this.stallNanos = stallNanos;
        this.withoutLane = new LaneIdleTracker(nowNanos);
    }

    /** Whether any operator after a node waits for that node's watermark. */
    static boolean holdsWindowsBack(Plan plan, Node node) {
        return plan.edgesFrom(node, Plan.Output.ROWS).stream()
                .map(Plan.Edge::to)
                .anyMatch(next -> next.operation() instanceof Operation.Keyed keyed
                        ? keyed.waitsForWatermark() || (keyed.handsOnStalls() && holdsWindowsBack(plan, next))
                        : holdsWindowsBack(plan, next));
    }

    /** Comes after the {@link SourceIdleMonitor} has added to the lanes' quiet times. */
    void tick(long nowNanos, long mostNanos, Consumer<Diagnostic> warnings) {
        if (source.lanes().isEmpty()
                && withoutLane.gather(nowNanos, mostNanos)
                && isOverdue(withoutLane)
                && withoutLane.takeWarning()) {
            warnings.accept(noLane(stallNanos));
        }
        LaneRecord leastQuiet = sequencer.idleTrackers().leastQuiet(source);
        for (int i = 0; i < source.lanes().size(); i++) {
            LaneRecord lane = source.lanes().get(i);
            LaneIdleTracker tracker = trackerOf(lane);
            if (stalls(lane, leastQuiet) && !(warnedOfAll && tracker.mayBeLeftOut()) && tracker.takeWarning()) {
                warnedOfAll |= tracker.mayBeLeftOut();
                warnings.accept(quietLane(lane, stallNanos));
            }
        }
    }

    /** Of several lanes that stall the source, it names the one that has been quiet for longest. */
    @Override
    public Optional<Diagnostic> check() {
        if (source.lanes().isEmpty()) {
            return isOverdue(withoutLane) ? Optional.of(noLane(withoutLane.quietNanos())) : Optional.empty();
        }
        LaneRecord leastQuiet = sequencer.idleTrackers().leastQuiet(source);
        return source.lanes().stream()
                .filter(lane -> stalls(lane, leastQuiet))
                .max(Comparator.comparingLong(lane -> trackerOf(lane).quietNanos()))
                .map(lane ->
                        quietLane(lane, Math.max(stallNanos, trackerOf(lane).quietNanos())))
                .or(this::unreadableLane);
    }

    /** A lane that keeps sending unreadable input is not quiet, but its time stands still all the same. */
    private Optional<Diagnostic> unreadableLane() {
        Message advice = Message.text("Mend the input, or the options that it is read with.");
        return source.lanes().stream()
                .filter(lane -> !lane.isEnded()
                        && trackerOf(lane).unreadableNanos() >= stallNanos
                        && !isOverdue(trackerOf(lane)))
                .findFirst()
                .map(lane -> stall(
                        subjectOf(lane) + " has sent only unreadable rows",
                        trackerOf(lane).unreadableNanos(),
                        advice));
    }

    private String subjectOf(LaneRecord lane) {
        String label = sequencer.labelOf(source, lane);
        return Character.toUpperCase(label.charAt(0)) + label.substring(1);
    }

    /** Lanes that may be left out stall nothing until all are quiet, and then the least quiet stands for them all. */
    private boolean stalls(LaneRecord lane, @Nullable LaneRecord leastQuiet) {
        return !hasIdle
                && !lane.isEnded()
                && isOverdue(trackerOf(lane))
                && (!trackerOf(lane).mayBeLeftOut() || lane.equals(leastQuiet));
    }

    private boolean isOverdue(LaneIdleTracker tracker) {
        return tracker.quietNanos() >= stallNanos && !tracker.isWaiting();
    }

    private LaneIdleTracker trackerOf(LaneRecord lane) {
        return sequencer.idleTrackers().of(source, lane);
    }

    private Diagnostic noLane(long quietNanos) {
        Message ending = hasIdle ? Message.text(".") : Message.of(" or let it be quiet with {}.", Setting.IDLE);
        Message advice = Message.of("Open a lane, and end it if it will have no rows{}", ending);
        return stall("The source '" + source.name() + "' has had no lane", quietNanos, advice);
    }

    private Diagnostic quietLane(LaneRecord lane, long quietNanos) {
        Message advice = Message.of("To close windows while it is quiet, give {} or the like.", Setting.IDLE.to("5s"));
        return stall(subjectOf(lane) + " has been quiet", quietNanos, advice);
    }

    private Diagnostic stall(String what, long quietNanos, Message advice) {
        String span = Nanos.formatSpan(quietNanos < SECOND_NANOS ? quietNanos : quietNanos - quietNanos % SECOND_NANOS);
        Message message = Message.of("{} for {}, {}. {}", what, span, STALLED, advice);
        return new Diagnostic(Diagnostic.Kind.INPUT_STALLED, source.name(), Map.of("quietNanos", quietNanos), message);
    }
}
