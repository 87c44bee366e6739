package io.millrace.internal.operator.process;

import io.millrace.extension.KeyContext;
import io.millrace.extension.ListState;
import io.millrace.extension.MapState;
import io.millrace.extension.SortedMapState;
import io.millrace.extension.TimerClock;
import io.millrace.extension.ValueState;
import io.millrace.internal.operator.OperatorOutput;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.row.RowView;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Kind;
import io.millrace.row.Row;
import io.millrace.row.RowBuilder;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;

/** The {@link KeyContext} that the user's function is given during a call. */
final class CallContext implements KeyContext {
    final FunctionTimers eventTimers;
    final FunctionTimers processingTimers;

    /** The watermark that the function sees, which the runner sets. */
    long watermark = Nanos.BEGINNING;

    private final Stage stage;
    private final FunctionCall call;

    private final Map<String, NativeState> states = new LinkedHashMap<>();
    private final Destination results;

    private final Map<String, Destination> sides = new HashMap<>();

    private final long keyRow;
    private final RowView keyView;
    private final boolean mayUpdate;

    private record Destination(RowImporter importer, OperatorOutput out) {}

    CallContext(OperatorContext context, ProcessOperation operation, FunctionCall call) {
        this.stage = context.stage();
        this.call = call;
        mayUpdate = operation.updates().any();

        eventTimers = new FunctionTimers(call, TimerClock.EVENT);
        processingTimers = new FunctionTimers(call, TimerClock.PROCESSING);
        operation.states().forEach(spec -> states.put(spec.name(), NativeState.of(call, spec)));
        results = new Destination(
                new RowImporter(call, context.node().layout(), "the results", "newResult()"), context.out());
        operation.sides().forEach((name, schema) -> {
            RowImporter importer =
                    new RowImporter(call, new RowLayout(schema), "the side output '" + name + "'", "newResult(side)");
            sides.put(name, new Destination(importer, context.side(name)));
        });
        RowLayout input = context.node().input().layout();

        keyRow = call.context.scratch(input.paddedBytes());
        keyView = call.view(input);
    }

    /** The function's states, in the order of their names. */
    NativeState[] states() {
        return states.values().toArray(NativeState[]::new);
    }

    /** Text for a message, such as " for symbol=TCS". */
    String describeKey() {
        return call.extractor.format().describe(call.key());
    }

    @Override
    public Row key() {
        call.check();
        call.extractor.format().write(call.key(), keyRow);
        return keyView.wrap(keyRow, call.time(), Kind.RESULT);
    }

    @Override
    public long time() {
        call.check();
        return call.time();
    }

    @Override
    public long watermark() {
        call.check();
        return watermark;
    }

    @Override
    public long processingTime() {
        call.check();
        return stage.clockNanos();
    }

    @Override
    public ValueState value(String name) {
        return (ValueState) state(StateSpec.Form.VALUE, name);
    }

    @Override
    public ListState list(String name) {
        return (ListState) state(StateSpec.Form.LIST, name);
    }

    @Override
    public MapState map(String name) {
        return (MapState) state(StateSpec.Form.MAP, name);
    }

    @Override
    public SortedMapState sortedMap(String name) {
        return (SortedMapState) state(StateSpec.Form.SORTED_MAP, name);
    }

    private NativeState state(StateSpec.Form form, String name) {
        call.check();
        NativeState state = states.get(name);
        if (state == null || state.spec.form() != form) {
            throw new IllegalArgumentException("The function has no " + form.quote(name)
                    + ". Declare it on the Processor, which has "
                    + states.values().stream().map(each -> each.spec.title()).toList() + ".");
        }
        return state;
    }

    @Override
    public void setTimer(TimerClock clock, long epochNanos) {
        FunctionTimers timers = timers(clock);
        if (call.maySetTimers()) {
            timers.set(epochNanos);
        }
    }

    @Override
    public void cancelTimer(TimerClock clock, long epochNanos) {
        timers(clock).cancel(epochNanos);
    }

    private FunctionTimers timers(TimerClock clock) {
        call.check();
        return switch (clock) {
            case EVENT -> eventTimers;
            case PROCESSING -> processingTimers;
        };
    }

    @Override
    public RowBuilder newResult() {
        return results.importer().start();
    }

    @Override
    public RowBuilder newResult(String side) {
        return side(side).importer().start();
    }

    @Override
    public void emit(RowBuilder result) {
        send(results, results.importer().take(result));
    }

    @Override
    public void emit(Row result) {
        send(results, results.importer().take(result));
    }

    @Override
    public void emit(Kind kind, RowBuilder result) {
        emit(kind, result, call.time());
    }

    @Override
    public void emit(Kind kind, Row result) {
        emit(kind, result, call.time());
    }

    @Override
    public void emit(Kind kind, RowBuilder result, long epochNanos) {
        sendChange(results.importer().take(result), epochNanos, kind);
    }

    @Override
    public void emit(Kind kind, Row result, long epochNanos) {
        sendChange(results.importer().take(result), epochNanos, kind);
    }

    private void sendChange(long row, long time, Kind kind) {
        if (!mayUpdate) {
            throw new IllegalArgumentException(
                    "The function gives a result with a kind, and the steps after it expect none to change. Declare updates(within, id) on the Processor.");
        }
        if (time <= Nanos.IDLE || time == Nanos.END) {
            throw new IllegalArgumentException("A result cannot have the time " + time
                    + ", which stands for an end of time. Give the time of a row.");
        }
        send(results, row, time, Objects.requireNonNull(kind));
    }

    @Override
    public void emit(String side, RowBuilder row) {
        Destination destination = side(side);
        send(destination, destination.importer().take(row));
    }

    @Override
    public void emit(String side, Row row) {
        Destination destination = side(side);
        send(destination, destination.importer().take(row));
    }

    private Destination side(String name) {
        Destination destination = sides.get(name);
        if (destination == null) {
            throw new IllegalArgumentException("The function has no side output '" + name
                    + "'. Declare it on the Processor, which has " + new TreeSet<>(sides.keySet()) + ".");
        }
        return destination;
    }

    private void send(Destination destination, long row) {
        send(destination, row, call.time(), Kind.RESULT);
    }

    private void send(Destination destination, long row, long time, Kind kind) {
        try {
            destination.out().emit(row, time, kind);
        } catch (RuntimeException e) {
            throw call.fail(e);
        }
    }
}
