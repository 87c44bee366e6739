package io.millrace.internal.stage;

import static java.util.Objects.requireNonNull;

import io.millrace.extension.Reject;
import io.millrace.extension.Sink;
import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.checkpoint.JobIdentity;
import io.millrace.internal.entry.Entry;
import io.millrace.internal.entry.EntryType;
import io.millrace.internal.entry.JournalCatalog;
import io.millrace.internal.operator.Counter;
import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.SetAsideLog;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.operator.sink.SinkInput;
import io.millrace.internal.operator.sink.SinkOperator;
import io.millrace.internal.operator.sink.WithholdingInput;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.time.Nanos;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The collector's operators: those that need the rows of all keys in one order, and the sinks. */
public final class CollectorStage {
    private final Stage stage;
    private final StageBuilder builder;
    private final LatencyLog latency;
    private final boolean beganFinished;
    private final List<SinkOperator<?>> sinks = new ArrayList<>();
    private final Map<Integer, RejectRoute> rejectsBySource = new HashMap<>();

    /** Null where it shares a worker's thread, and so that worker's dictionary. */
    private @Nullable TextDictionary dictionary;

    private long mutedBeforeNanos = Long.MIN_VALUE;

    private record RejectRoute(int rowBytes, Counter rejected, SetAsideLog log, List<SinkOperator<Reject>> sinks) {}

    public CollectorStage(Plan plan, JobIdentity stored, JournalCatalog catalog, Stage stage, LatencyLog latency) {
        this.latency = latency;
        beganFinished = catalog.isFinished();
        this.stage = stage;
        builder = new StageBuilder(plan, stage, /* peerValues= */ null, Map.of());
        for (Node node : plan.nodes()) {
            if (node.operation() instanceof Operation.Read) {
                Counter rejected = stage.counter(node, Counter.Measure.REJECTED);
                SetAsideLog log = stage.setAsideLog(node, node, "rejects", SetAsideLog.UNREADABLE);
                int source = catalog.source(node.name()).index();
                rejectsBySource.put(
                        source, new RejectRoute(node.layout().rowBytes(), rejected, log, new ArrayList<>()));
            } else if (node.operation() instanceof Operation.Write.Rows write) {
                putSink(node, stored, new SinkInput(node.layout(), addSink(node, write.sink())));
            } else if (node.operation() instanceof Operation.Write.Batches write) {
                putSink(node, stored, SinkInput.ofBatches(node.layout(), addSink(node, write.sink())));
            } else if (node.operation() instanceof Operation.WriteRejects write) {
                SinkOperator<Reject> sink = addSink(node, write.sink());
                for (Node input : node.inputs()) {
                    int source = catalog.source(input.name()).index();
                    requireNonNull(rejectsBySource.get(source)).sinks().add(sink);
                }
            }
        }
    }

    private void putSink(Node node, JobIdentity stored, OperatorInput input) {
        long lastWithheld = stored.withheldUntil(node);
        builder.put(
                node,
                lastWithheld == Nanos.BEGINNING
                        ? input
                        : new WithholdingInput(stage, node.schema(), lastWithheld, input));
    }

    private <T> SinkOperator<T> addSink(Node node, Sink<T> sink) {
        SinkOperator<T> operator = new SinkOperator<>(stage, node, sink);
        sinks.add(operator);
        return operator;
    }

    /** The input at the end of an edge from the workers. */
    public OperatorInput input(Plan.Edge edge) {
        return builder.input(edge);
    }

    /** Gives the collector a text dictionary of its own from now on, and returns it. */
    public TextDictionary ownDictionary() {
        dictionary = Objects.requireNonNullElseGet(dictionary, TextDictionary::new);
        return dictionary;
    }

    /** Records the text ids that an entry defines, without processing the entry. */
    public void defineIds(Entry entry) {
        if (dictionary != null) {
            entry.defineIn(dictionary);
        }
    }

    /** Drops all results, and leaves the sinks unopened and uncalled. Call it before the launch. */
    public void leaveOutSinks() {
        sinks.forEach(sink -> sink.mute(true));
        sinks.clear();
    }

    /** Keeps from the sinks the results of entries before a time of the journal clock. */
    public void muteBefore(long clockNanos) {
        mutedBeforeNanos = clockNanos;
        sinks.forEach(sink -> sink.mute(clockNanos != Long.MIN_VALUE));
    }

    /** Called before any of the workers' results of an event. */
    public void begin(RingEvent event) {
        if (mutedBeforeNanos != Long.MIN_VALUE && event.clockNanos() >= mutedBeforeNanos) {
            muteBefore(Long.MIN_VALUE);
        }
        if (event.signal() == Signal.ENTRY) {
            defineIds(event.entry());
            stage.advanceClock(event.clockNanos());
            if (event.entry().hasRejects()) {
                deliverRejects(event.entry());
            }
        }
    }

    /** Called after all of the workers' results of an event. */
    public void end(RingEvent event) {
        if (event.signal() == Signal.ENTRY) {
            latency.record(event.startNanos());
            if (event.entry().type() == EntryType.FINISH) {
                flush();
                sinks.forEach(SinkOperator::endOfResults);
            }
            return;
        }
        flush();
        if (event.signal() == Signal.RECOVERED) {
            if (beganFinished) {
                sinks.forEach(SinkOperator::endOfResults);
            }
            sinks.forEach(SinkOperator::recovered);
        } else if (event.signal() == Signal.PROVISIONAL) {
            sinks.forEach(SinkOperator::beginProvisional);
        } else if (event.signal() == Signal.BEFORE_BARRIER) {
            event.barrier().prepare(stage);
        } else if (event.signal() == Signal.BARRIER) {
            sinks.forEach(event.barrier()::save);
            event.barrier().save(stage);
        } else if (event.signal() == Signal.QUERY) {
            event.query().putTo(stage);
            stage.settle();
        }
    }

    private void deliverRejects(Entry entry) {
        RejectRoute route = rejectsBySource.get(entry.source());
        if (route != null) {
            for (Reject reject : entry.rejects(route.rowBytes())) {
                route.rejected().add(1);
                if (route.log().count()) {
                    route.log().keep(describe(reject));
                }
                route.sinks().forEach(sink -> sink.accept(reject));
            }
        }
    }

    private static String describe(Reject reject) {
        return reject.input() + (reject.line() == 0 ? "" : ", line " + reject.line())
                + (reject.column().isEmpty() ? "" : ", column " + reject.column()) + ": " + reject.cause() + ": "
                + reject.text();
    }

    public void flush() {
        for (int i = 0; i < sinks.size(); i++) {
            sinks.get(i).flush();
        }
    }

    public List<SinkOperator<?>> sinks() {
        return sinks;
    }
}
