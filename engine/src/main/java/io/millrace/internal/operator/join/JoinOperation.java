package io.millrace.internal.operator.join;

import io.millrace.internal.operator.LateOutput;
import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.keyed.KeyFormat;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.RowOperation;
import io.millrace.internal.plan.Expiry;
import io.millrace.internal.plan.Identity;
import io.millrace.internal.plan.KeyedInput;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Outline;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.SideContent;
import io.millrace.internal.plan.WatermarkEffect;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Column;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The plan's description of a join. Its first input is the left. */
public record JoinOperation(KeyedInput left, KeyedInput right, JoinRule rule, Schema schema) implements RowOperation {
    static final String LATE_RIGHT = "late_right";

    /** Refuses inputs that do not suit each other or the pairing. */
    public static JoinOperation of(KeyedInput left, KeyedInput right, JoinRule rule, String prefix) {
        List<Column> leftKey = keyColumns(left);
        List<Column> rightKey = keyColumns(right);
        if (leftKey.size() != rightKey.size()
                || !IntStream.range(0, leftKey.size()).allMatch(i -> comparable(leftKey.get(i), rightKey.get(i)))) {
            throw new IllegalArgumentException("A join needs keys of the same types, and the left has " + leftKey
                    + " where the right has " + rightKey + ". Map one flow to the other's types first.");
        }
        if (rule.deletedWhen() != null) {
            right.schema().bool(rule.deletedWhen());
        }
        JoinOperation join = new JoinOperation(left, right, rule, joined(left.schema(), right, rule, prefix));
        if (join.needsClock() && (join.looksForward() || (rule instanceof JoinRule.AsOf asOf && asOf.hasOffsets()))) {
            throw new IllegalArgumentException("The " + rule.identity().describe()
                    + " takes no TTL of processing time, since rows would expire while it waits. Use Ttl.ofEventTime.");
        }
        return join;
    }

    /** Whether a left row may have to wait for its own key's next right row. */
    private boolean looksForward() {
        return rule instanceof JoinRule.AsOf asOf && asOf.direction() != JoinRule.Direction.BACKWARD;
    }

    /** Whether that wait has no limit, so that later results overtake it. */
    boolean waitsWithoutLimit() {
        return looksForward() && !VersionExpiry.of(this).canEnd();
    }

    private static List<Column> keyColumns(KeyedInput input) {
        return input.key().stream().map(input.schema()::column).toList();
    }

    private static boolean comparable(Column one, Column other) {
        return one.type().equals(other.type()) || (one instanceof TextColumn && other instanceof TextColumn);
    }

    /** The columns of an input other than its key. */
    private static List<Column> values(KeyedInput input) {
        return input.schema().columns().stream()
                .filter(column -> !input.key().contains(column.name()))
                .toList();
    }

    /** The indexes of the right input's columns that results have. */
    int[] rightColumns() {
        return values(right).stream().mapToInt(Column::index).toArray();
    }

    private static Schema joined(Schema left, KeyedInput right, JoinRule rule, String prefix) {
        Schema.Builder schema = Schema.builder().keepAll(left);
        Set<String> added = new HashSet<>();
        for (String suffix : rule.suffixes()) {
            for (Column column : values(right)) {
                String plain = column.name() + suffix;
                String name = left.has(column.name()) || left.has(plain) ? prefix + plain : plain;
                if (left.has(name) || !added.add(name)) {
                    throw new IllegalArgumentException("The join would have two columns named '" + name
                            + "'. Give it another prefix than '" + prefix + "'.");
                }
                // With several offsets, a handle of the right's column would not say which one it means.
                schema = rule.suffixes().size() == 1 ? schema.keep(column, name) : schema.column(name, column.type());
            }
        }
        return schema.build();
    }

    /** The format of one input's keys. Each column has the width of the wider side, so that equal keys have equal bytes. */
    KeyFormat keyFormat(KeyedInput input) {
        List<Integer> widths = IntStream.range(0, key().size())
                .mapToObj(i -> Math.max(keyWidth(left, i), keyWidth(right, i)))
                .toList();
        return new KeyFormat(input.node().layout(), input.key(), widths);
    }

    private static int keyWidth(KeyedInput input, int index) {
        return input.node().layout().field(input.key().get(index)).bytes();
    }

    /** A join of pairs frees its rows by itself. */
    @Nullable
    Expiry ttl() {
        return rule instanceof JoinRule.Pairs ? null : right.ttl();
    }

    @Override
    public KeyedInput input() {
        return left;
    }

    @Override
    public boolean inTimeOrder() {
        return !(rule instanceof JoinRule.Latest);
    }

    @Override
    public boolean gainsFromPresorting() {
        return rule instanceof JoinRule.AsOf asOf && asOf.hasOffsets() && !looksForward();
    }

    @Override
    public boolean needsOneThread() {
        return looksForward();
    }

    @Override
    public boolean needsClock() {
        Expiry ttl = ttl();
        return ttl != null && ttl.onProcessingTime();
    }

    @Override
    public Map<String, Schema> sideOutputs() {
        Schema lateLeft = LateOutput.schema(left.schema());
        return Map.of(Plan.Output.LATE.name(), lateLeft, LATE_RIGHT, LateOutput.schema(right.schema()));
    }

    @Override
    public Identity identity() {
        Identity rightInput =
                Identity.of("right_input").with("columns", right.schema()).with("key", right.key());
        return Identity.of("join")
                .with("rule", rule.identity())
                .with("key", left.key())
                .with("right", rightInput)
                .with("ttl", Expiry.identity(ttl()));
    }

    @Override
    public List<OperatorInput> create(OperatorContext context) {
        if (rule instanceof JoinRule.Latest) {
            LatestJoin latest = new LatestJoin(context, this);
            return List.of(latest, latest.right);
        }
        JoinOperator operator = byTime(context);
        return List.of(operator.left, operator.right);
    }

    private JoinOperator byTime(OperatorContext context) {
        if (rule instanceof JoinRule.Pairs interval) {
            return new IntervalJoin(context, this, interval);
        } else if (rule instanceof JoinRule.AsOf asOf && looksForward()) {
            return new ForwardJoin(context, this, asOf);
        } else if (rule instanceof JoinRule.AsOf asOf && asOf.hasOffsets()) {
            return new BackwardJoin(context, this, asOf);
        }
        return new AsOfJoin(context, this);
    }

    @Override
    public Outline outline(Node node) {
        String does = rule.identity().describe() + ", with the right by " + right.key();
        if (rule instanceof JoinRule.Pairs) {
            return new Outline("join", does, "the rows of both sides", "until the watermark passes their interval");
        } else if (looksForward()) {
            String limit = waitsWithoutLimit() ? "or the right input ends" : "or cannot come";
            return new Outline(
                    "join",
                    does,
                    "each left row, and the right rows that it may match",
                    "until its match comes " + limit);
        }
        String span = rule instanceof JoinRule.AsOf asOf && asOf.hasOffsets()
                ? ", the rows of both sides within the offsets"
                : "";
        String keeps = "the newest right row of each key" + span + (inTimeOrder() ? Outline.AND_WAITING_ROWS : "");
        return new Outline("join", does, keeps, Expiry.life(ttl()));
    }

    /** An interval join's pairs, and results that overtake others, leave in an order that depends on both sides' watermarks. */
    @Override
    public WatermarkEffect watermarkEffect(Node node) {
        boolean followsJournal = rule instanceof JoinRule.Pairs || !inTimeOrder() || waitsWithoutLimit();
        return followsJournal ? WatermarkEffect.RESULTS : WatermarkEffect.TIMING;
    }

    @Override
    public SideContent contentOf(Plan.Output side) {
        return SideContent.LATE_ROWS;
    }

    /** A row can change what becomes of those within reach, and their results may take the time of a partner or of an offset beyond that. */
    @Override
    public long remembersUntil(long inputTime) {
        if (rule instanceof JoinRule.Pairs pairs
                && Math.max(-pairs.lowNanos(), pairs.highNanos()) < Long.MAX_VALUE / 2) {
            long reach = Math.max(Math.abs(pairs.lowNanos()), Math.abs(pairs.highNanos()));
            return Nanos.plus(inputTime, Nanos.plus(reach, reach));
        } else if (rule instanceof JoinRule.AsOf asOf && asOf.toleranceNanos() != Long.MAX_VALUE) {
            long offset =
                    asOf.offsetsNanos().stream().mapToLong(Math::abs).max().orElseThrow();
            return Nanos.plus(Nanos.plus(inputTime, asOf.toleranceNanos()), Nanos.plus(offset, offset));
        }
        return Nanos.END;
    }
}
