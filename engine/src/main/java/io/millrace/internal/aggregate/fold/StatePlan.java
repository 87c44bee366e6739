package io.millrace.internal.aggregate.fold;

import io.millrace.extension.AggregateFunction;
import io.millrace.extension.RowFilter;
import io.millrace.internal.plan.Identity;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Memory;
import io.millrace.row.Column;
import io.millrace.row.TextColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Lays out the state of a set of aggregates, in the order in which they are bound. Pieces take whole words, flags share a word, and
 * a piece that two aggregates need is kept once.
 */
public final class StatePlan {
    private static final int NO_GATE = -1;

    private final RowLayout input;
    private final RowOrder order;
    private final Map<Purpose, Fold> folds = new LinkedHashMap<>();
    private final Map<Purpose, List<Identity>> placesOfFolds = new HashMap<>();
    private final List<Integer> blobOffsets = new ArrayList<>();
    private final List<AggregateFunction> functions = new ArrayList<>();
    private final List<List<RowFilter>> gates = new ArrayList<>();
    private final Set<InputColumn> operands = new LinkedHashSet<>();

    /** The number of the filters of the aggregate that is being bound. */
    private int gate = NO_GATE;

    /** The pieces of the state that the aggregate being bound has claimed or shares. */
    private final List<Identity> places = new ArrayList<>();

    private int bytes;
    private int nextFlag;
    private int scratchBytes;

    private record Purpose(Class<?> kind, List<?> key, int gate) {}

    public StatePlan(RowLayout input, RowOrder order) {
        this.input = input;
        this.order = order;
    }

    public RowOrder order() {
        return order;
    }

    public RowLayout input() {
        return input;
    }

    /** A column of the input, for a fold to read. */
    public InputColumn operand(String name) {
        Column column = input.schema().column(name);
        InputColumn operand = new InputColumn(column.index(), input.field(name).bytes(), column instanceof TextColumn);
        operands.add(operand);
        reserveScratch(operand.bytes());
        return operand;
    }

    /** The indexes of the columns that folds read. */
    public int[] columns() {
        return operands.stream().mapToInt(InputColumn::index).toArray();
    }

    /** Asks that the {@linkplain Workspace#scratch workspace} have room for this many bytes. */
    public void reserveScratch(int length) {
        scratchBytes = Math.max(scratchBytes, length);
    }

    public int scratchBytes() {
        return scratchBytes;
    }

    /** Binds a formula so that its folds see only the rows that pass all these filters. */
    public BoundFormula bind(Formula formula, List<RowFilter> filters) {
        if (!filters.isEmpty() && !gates.contains(filters)) {
            gates.add(filters);
        }
        gate = filters.isEmpty() ? NO_GATE : gates.indexOf(filters);
        places.clear();
        BoundFormula bound = formula.bind(this);
        // The filter's number tells which aggregates have the same filters, and so may share state.
        Identity identity = Identity.of("aggregate")
                .with("function", bound.identity())
                .with("filter", gate == NO_GATE ? null : gate + 1)
                .with("places", places.stream().distinct().toList());
        return new BoundFormula(identity, bound.type(), bound.output());
    }

    /** The fold of this kind that has the same key and filters, made now if there is none. */
    public <F extends Fold> F share(Class<F> kind, List<?> key, Supplier<F> factory) {
        Purpose purpose = new Purpose(kind, key, gate);
        int before = places.size();
        Fold fold = folds.computeIfAbsent(purpose, absent -> factory.get());
        places.addAll(
                placesOfFolds.computeIfAbsent(purpose, absent -> List.copyOf(places.subList(before, places.size()))));
        return kind.cast(fold);
    }

    /** Claims this many bytes, rounded up to words, and returns their offset. */
    public int claim(int length) {
        int offset = bytes;
        bytes += Memory.alignToWord(length);
        return place(offset, length);
    }

    private int place(int offset, int length) {
        places.add(Identity.of("place").with("offset", offset).with("bytes", length));
        return offset;
    }

    public ExactTotal claimTotal(int words, int scale) {
        return new ExactTotal(claim(words * Long.BYTES), words, scale);
    }

    public SeenFlag claimFlag() {
        if (nextFlag % Long.BYTES == 0) {
            nextFlag = bytes;
            bytes += Long.BYTES;
        }
        return new SeenFlag(place(nextFlag++, 1));
    }

    /** Claims the handle of a blob, which is freed when the state is cleared, and returns its offset. The blob must be
     * all of its fold's state, and two must merge to the same result whichever of them takes the other.
     */
    public int claimBlob() {
        int offset = claim(Long.BYTES);
        blobOffsets.add(offset);
        return offset;
    }

    /** Registers a user's function for each worker to run, and returns its index in the {@link Workspace}. */
    public int register(AggregateFunction function) {
        functions.add(function);
        return functions.size() - 1;
    }

    public int stateBytes() {
        return bytes;
    }

    public boolean hasOnlyTotals() {
        return folds().stream().allMatch(fold -> fold.soleTotal() != null);
    }

    public List<Fold> folds() {
        List<Fold> all = new ArrayList<>();
        for (int i = 0; i < gates.size(); i++) {
            all.add(new AggregateFilter.Check(i));
        }
        folds.forEach((purpose, fold) ->
                all.add(purpose.gate == NO_GATE ? fold : new AggregateFilter.Behind(purpose.gate, fold)));
        return all;
    }

    /** Makes one worker's filters, each at its index in the {@link Workspace}. */
    AggregateFilter[] newGates() {
        return gates.stream().map(each -> new AggregateFilter(each, input)).toArray(AggregateFilter[]::new);
    }

    public List<Integer> blobOffsets() {
        return List.copyOf(blobOffsets);
    }

    /** Likewise for users' functions. */
    CustomRunner[] newRunners() {
        return functions.stream().map(each -> new CustomRunner(each, input)).toArray(CustomRunner[]::new);
    }
}
