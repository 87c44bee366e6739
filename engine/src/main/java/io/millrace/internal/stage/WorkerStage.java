package io.millrace.internal.stage;

import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.entry.Entry;
import io.millrace.internal.entry.EntryType;
import io.millrace.internal.entry.JournalCatalog;
import io.millrace.internal.entry.SourceRecord;
import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.operator.source.SourceOperator;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.plan.Plan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One worker's operators: the sources, every step before the first key, and this worker's share of the keyed steps. */
public final class WorkerStage {
    /** By the journal's numbering; null where the job does not read a source. */
    private final @Nullable SourceOperator[] sources;

    /** The same without the nulls. */
    private final List<SourceOperator> sourcesRead;

    private final List<SourceOperator> onIngestTime = new ArrayList<>();
    private final TextDictionary dictionary = new TextDictionary();
    private final Stage stage;
    private boolean begun;

    /** {@code peerValues} is null if there is no other worker. */
    public WorkerStage(
            Plan plan,
            JournalCatalog catalog,
            Stage stage,
            @Nullable PeerValues peerValues,
            Map<Plan.Edge, OperatorInput> crossings) {
        this.stage = stage;
        StageBuilder builder = new StageBuilder(plan, stage, peerValues, crossings);
        sources = new SourceOperator[catalog.sources().size()];
        for (Node node : plan.nodes()) {
            if (node.operation() instanceof Operation.Read read) {
                SourceRecord stored = catalog.source(node.name());
                SourceOperator source = builder.source(node, read, dictionary);
                stored.lanes().forEach(lane -> source.lanes().add(lane.isBounded(), lane.isEnded(), lane.isLeftOut()));
                sources[stored.index()] = source;
                if (read.time().isIngest()) {
                    onIngestTime.add(source);
                }
            }
        }
        sourcesRead = Arrays.stream(sources).filter(Objects::nonNull).toList();
    }

    /** The source of this number in the journal, if the job reads it. */
    public @Nullable SourceOperator source(int index) {
        return sources[index];
    }

    /** Records the text ids that an entry defines, without processing the entry. */
    public void defineIds(Entry entry) {
        entry.defineIn(dictionary);
    }

    public void run(RingEvent event) {
        if (event.signal() == Signal.ENTRY) {
            defineIds(event.entry());
            stage.advanceClock(event.clockNanos());
            run(event.entry(), event.timeOrder());
        } else if (event.signal() == Signal.BEFORE_BARRIER) {
            event.barrier().prepare(stage);
        } else if (event.signal() == Signal.BARRIER) {
            event.barrier().save(stage);
        } else if (event.signal() == Signal.QUERY) {
            event.query().putTo(stage);
            stage.settle();
        }
    }

    private void run(Entry entry, char @Nullable [] timeOrder) {
        if (!begun) {
            begun = true;
            sourcesRead.forEach(SourceOperator::begin);
        }
        for (int i = 0; i < onIngestTime.size(); i++) {
            onIngestTime.get(i).followClock();
        }
        EntryType type = entry.type();
        if (type == EntryType.FINISH) {
            sourcesRead.forEach(SourceOperator::finish);
            return;
        }
        SourceOperator source = type.hasLane() ? sources[entry.source()] : null;
        if (source != null) {
            source.take(entry, timeOrder);
        }
    }
}
