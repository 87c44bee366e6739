package io.millrace.internal.operator.rolling;

import io.millrace.internal.aggregate.AggregateSet;
import io.millrace.internal.aggregate.AggregateSpec;
import io.millrace.internal.aggregate.fold.RowOrder;
import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.RowOperation;
import io.millrace.internal.plan.Expiry;
import io.millrace.internal.plan.Identity;
import io.millrace.internal.plan.KeyedInput;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Outline;
import io.millrace.internal.plan.WatermarkEffect;
import io.millrace.internal.time.Nanos;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Rolling columns, bound to their input. The aggregates of one frame share one {@link RollingState}. */
public final class RollingOperation implements RowOperation {
    private final KeyedInput input;
    private final @Nullable Expiry ttl;
    private final List<Part> parts = new ArrayList<>();
    private final boolean allFreeThemselves;
    /** The longest frame of time. */
    private final long spanNanos;

    /** The rolling columns alone. */
    final Schema added;

    private final Schema schema;

    /** One state: its identity, and how a worker makes it. */
    private record Part(Identity identity, Function<RollingState.Setup, RollingState> maker) {}

    /** {@code columns} has the rolling columns by name and in order. No name may be one of the input's. */
    public RollingOperation(KeyedInput input, Map<String, RollingColumn> columns) {
        this.input = input;
        Map<String, ColumnType> types = new HashMap<>();
        Map<RollingFrame, List<AggregateSpec>> frames = new LinkedHashMap<>();
        columns.forEach((name, column) -> {
            if (column instanceof RollingColumn.Framed framed) {
                frames.computeIfAbsent(framed.frame(), frame -> new ArrayList<>())
                        .add(framed.aggregate().withName(name));
            } else if (column instanceof RollingColumn.Lag lag) {
                types.put(name, addLag(lag, name));
            } else if (column instanceof RollingColumn.Rank rank) {
                parts.add(new Part(
                        Identity.of("time_rank").with("dense", rank.isDense()).with("name", name),
                        setup -> new TimeRank(setup, rank, name)));
                types.put(name, ColumnType.INT64);
            } else {
                types.put(name, addEma((RollingColumn.Ema) column, name));
            }
        });
        allFreeThemselves = parts.isEmpty() && frames.keySet().stream().allMatch(RollingFrame.Time.class::isInstance);
        spanNanos = frames.keySet().stream()
                .mapToLong(frame -> frame instanceof RollingFrame.Time time ? time.spanNanos() : 0)
                .max()
                .orElse(0);
        ttl = allFreeThemselves ? null : input.ttl();
        frames.forEach((frame, specs) -> addFrame(frame, specs).forEachResult(types::put));

        Schema.Builder own = Schema.builder();
        columns.keySet().forEach(name -> own.column(name, Objects.requireNonNull(types.get(name))));
        added = own.build();
        schema = Schema.builder().keepAll(input.schema()).keepAll(added).build();
    }

    private ColumnType addLag(RollingColumn.Lag lag, String name) {
        LaggedValues.checkFits(lag, input.node().layout());
        Identity identity = Identity.of("lag").with("column", lag.column()).with("rows", lag.rows());
        parts.add(new Part(identity.with("name", name), setup -> new LaggedValues(setup, lag, name)));
        return input.schema().column(lag.column()).type();
    }

    private ColumnType addEma(RollingColumn.Ema ema, String name) {
        MovingAverage.checkIsNumber(input.schema().column(ema.column()));

        Identity identity = Identity.of("ema").with("column", ema.column()).with("alpha", ema.alpha());
        parts.add(new Part(identity.with("name", name), setup -> new MovingAverage(setup, ema, name)));
        return ColumnType.FLOAT64;
    }

    private AggregateSet addFrame(RollingFrame frame, List<AggregateSpec> specs) {
        AggregateSet set = AggregateSet.of(input.node().layout(), specs).given(RowOrder.ORDERED);
        Identity identity =
                Identity.of("framed").with("aggregates", set.identity()).with("frame", frame.identity());
        parts.add(new Part(identity, setup -> RollingState.of(setup, frame, set)));
        return set;
    }

    @Override
    public List<OperatorInput> create(OperatorContext context) {
        return List.of(new RollingOperator(context, this));
    }

    RollingState[] states(OperatorContext context, KeyExtractor extractor) {
        RollingState[] states = new RollingState[parts.size()];
        for (int i = 0; i < states.length; i++) {
            states[i] = parts.get(i).maker.apply(new RollingState.Setup(context, extractor, "history " + (i + 1), ttl));
        }
        return states;
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public KeyedInput input() {
        return input;
    }

    @Override
    public boolean gainsFromPresorting() {
        return true;
    }

    @Override
    public boolean needsClock() {
        return ttl != null && ttl.onProcessingTime();
    }

    @Override
    public Identity identity() {
        return Identity.of("rolling")
                .with("key", key())
                .with("histories", parts.stream().map(Part::identity).toList())
                .with("ttl", Expiry.identity(ttl));
    }

    @Override
    public Outline outline(Node node) {
        return new Outline(
                "rolling",
                parts.stream().map(part -> part.identity().describe()).collect(Collectors.joining("; ", "adds ", "")),
                "the history of each key" + Outline.AND_WAITING_ROWS,
                allFreeThemselves ? "until it leaves its frame" : Expiry.life(ttl));
    }

    @Override
    public WatermarkEffect watermarkEffect(Node node) {
        return WatermarkEffect.TIMING;
    }

    @Override
    public long remembersUntil(long inputTime) {
        return allFreeThemselves ? Nanos.plus(inputTime, spanNanos) : Nanos.END;
    }
}
