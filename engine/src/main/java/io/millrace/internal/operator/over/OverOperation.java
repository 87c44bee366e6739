package io.millrace.internal.operator.over;

import io.millrace.internal.aggregate.AggregateSet;
import io.millrace.internal.aggregate.AggregateSpec;
import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.RowOperation;
import io.millrace.internal.operator.rank.Numbering;
import io.millrace.internal.operator.rank.Ordering;
import io.millrace.internal.operator.rank.TopOperation;
import io.millrace.internal.operator.rank.TopRule;
import io.millrace.internal.plan.Identity;
import io.millrace.internal.plan.KeyedInput;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Outline;
import io.millrace.internal.plan.Traits;
import io.millrace.internal.plan.UpdateRules;
import io.millrace.internal.plan.WatermarkEffect;
import io.millrace.internal.row.RowField;
import io.millrace.internal.state.memory.Blobs;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The operation that sorts each partition, and adds columns that are computed from all its rows. With no columns it is a plain sort. */
public final class OverOperation implements RowOperation {
    private final KeyedInput input;
    final Ordering ordering;
    /** Whether a partition is a key's rows of one event time, and not those of the whole input. */
    final boolean byTime;

    private final Map<String, OverColumn> columns;
    private final Map<OverFrame, AggregateSet> frames = new LinkedHashMap<>();
    private final Schema schema;

    /** {@code columns} has the columns by name and in order. */
    public OverOperation(KeyedInput input, Ordering ordering, boolean byTime, Map<String, OverColumn> columns) {
        this.input = input;
        this.ordering = ordering;
        this.byTime = byTime;
        this.columns = columns;
        ordering.measures().forEach(measure -> input.schema().column(measure.column()));
        Map<OverFrame, List<AggregateSpec>> specs = new LinkedHashMap<>();
        Map<String, ColumnType> types = new HashMap<>();
        columns.forEach((name, column) -> {
            if (column instanceof OverColumn.Framed framed) {
                specs.computeIfAbsent(framed.frame(), frame -> new ArrayList<>())
                        .add(framed.aggregate().withName(name));
            } else {
                types.put(name, typeOf(column));
            }
        });
        specs.forEach((frame, each) -> bind(frame, each).forEachResult(types::put));
        Schema.Builder all = Schema.builder().keepAll(input.schema());
        columns.keySet().forEach(name -> all.column(name, Objects.requireNonNull(types.get(name))));
        schema = all.build();
    }

    private ColumnType typeOf(OverColumn column) {
        if (column instanceof OverColumn.Shifted shifted) {
            return input.schema().column(shifted.column()).type();
        } else if (column instanceof OverColumn.Nth nth) {
            measuredBy(nth.frame());
            return input.schema().column(nth.column()).type();
        }
        return column instanceof OverColumn.Numbered || column instanceof OverColumn.Tile
                ? ColumnType.INT64
                : ColumnType.FLOAT64;
    }

    private AggregateSet bind(OverFrame frame, List<AggregateSpec> specs) {
        measuredBy(frame);
        AggregateSet set = AggregateSet.of(input.node().layout(), specs);
        if (set.reliesOnOrder()) {
            throw new IllegalArgumentException(
                    "A time-weighted average needs rows in the order of event time, and a frame that ends at the current row.");
        }
        frames.put(frame, set);
        return set;
    }

    /** The type of the column whose values a frame measures, if it does. */
    private @Nullable ColumnType measuredBy(OverFrame frame) {
        if (!frame.measuresValues()) {
            return null;
        }
        String column =
                ordering.measures().size() == 1 ? ordering.measures().get(0).column() : null;
        ColumnType type =
                column == null ? ColumnType.BOOL : input.schema().column(column).type();
        if (column == null
                || type.equals(ColumnType.BOOL)
                || type.family() == ColumnType.Family.TEXT
                || input.node().layout().field(column).bytes() > Long.BYTES) {
            throw new IllegalArgumentException(
                    "A frame with a range of values needs an order by one column: a time, an integer, a double or a decimal of up to 18 digits. Cast it to one of these.");
        }
        return type;
    }

    ColumnWriter[] writers(OperatorContext context, SortedPartition rows, Blobs blobs) {
        List<ColumnWriter> writers = new ArrayList<>();
        frames.forEach((frame, set) -> writers.add(
                new FrameAggregates(context, rows, new FrameBounds(rows, frame, measuredBy(frame)), set, blobs)));
        columns.forEach((name, column) -> {
            int index = schema.column(name).index();
            if (column instanceof OverColumn.Shifted shifted) {
                writers.add(
                        picking(rows, shifted.column(), index, () -> FrameBounds.plus(rows.index(), shifted.rows())));
            } else if (column instanceof OverColumn.Nth nth) {
                FrameBounds bounds = new FrameBounds(rows, nth.frame(), measuredBy(nth.frame()));
                writers.add(picking(rows, nth.column(), index, () -> {
                    bounds.advance();
                    return nth.n() <= bounds.to() - bounds.from() ? bounds.from() + nth.n() - 1 : -1;
                }));
            } else if (!(column instanceof OverColumn.Framed)) {
                LongSupplier word = wordOf(column, rows);
                writers.add((results, position) -> results.column(index).set(position, word.getAsLong()));
            }
        });
        return writers.toArray(ColumnWriter[]::new);
    }

    /** Copies a column of the row at an index, or writes null if the partition has no such row. */
    private ColumnWriter picking(SortedPartition rows, String column, int result, LongSupplier picked) {
        RowField field = input.node().layout().field(column);
        return (results, position) -> {
            long index = picked.getAsLong();
            if (index >= 0 && index < rows.size()) {
                RowCodec.load(rows.format.row(rows.entry(index)), field, results.column(result), position);
            } else {
                results.column(result).setNull(position);
            }
        };
    }

    private static LongSupplier wordOf(OverColumn column, SortedPartition rows) {
        if (column instanceof OverColumn.Numbered numbered) {
            return () -> rows.number(numbered.numbering());
        } else if (column instanceof OverColumn.Tile tile) {
            return () -> tileOf(rows.index(), rows.size(), tile.tiles());
        } else if (column instanceof OverColumn.PercentRank) {
            return () -> Double.doubleToLongBits((double) rows.peersFrom() / Math.max(1, rows.size() - 1));
        }
        return () -> Double.doubleToLongBits((double) rows.peersTo() / rows.size());
    }

    /** Where the rows do not divide evenly, the first tiles have one more each. */
    private static long tileOf(long index, long size, long tiles) {
        long rows = size / tiles;
        long larger = size % tiles;
        return 1 + (index < larger * (rows + 1) ? index / (rows + 1) : (index - larger) / rows);
    }

    @Override
    public List<OperatorInput> create(OperatorContext context) {
        if (context.stage().tier() != null && columns.isEmpty() && !byTime) {
            // A tree is slower to fill, but need not fit in memory.
            TopRule all = new TopRule(ordering, Numbering.ROW_NUMBER, Long.MAX_VALUE, 0, null, TopRule.Emission.FINAL);
            return new TopOperation(new KeyedInput(input.node(), input.key(), null), all, UpdateRules.NONE)
                    .create(context);
        }
        return List.of(new OverOperator(context, this));
    }

    @Override
    public KeyedInput input() {
        return input;
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public Traits traits() {
        return Traits.NONE;
    }

    @Override
    public boolean inTimeOrder() {
        return byTime;
    }

    @Override
    public boolean handsOnStalls() {
        return byTime;
    }

    @Override
    public boolean freesStateAtWatermarks() {
        return byTime;
    }

    @Override
    public WatermarkEffect watermarkEffect(Node node) {
        return byTime ? WatermarkEffect.TIMING : WatermarkEffect.NONE;
    }

    /** The computed columns leave nothing in state, so only their names and types are a part of it. */
    @Override
    public Identity identity() {
        return Identity.of("over")
                .with("key", key())
                .with("order", ordering.identity())
                .with("by_time", byTime)
                .with("columns", schema)
                .with("adds", List.copyOf(columns.keySet()))
                .with(
                        "frames",
                        frames.keySet().stream().map(OverFrame::identity).toList());
    }

    @Override
    public Outline outline(Node node) {
        return new Outline(
                columns.isEmpty() ? "sort" : "over",
                identity().describe(),
                "every row",
                byTime ? "until the watermark has passed its time" : "until the input ends");
    }
}
