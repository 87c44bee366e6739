package io.millrace.connectors.internal.input;

import static io.millrace.connectors.internal.records.Records.NO_CELL;

import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.copy.RowCopier;
import io.millrace.connectors.internal.folder.LaneInput;
import io.millrace.connectors.internal.layout.ColumnMapping;
import io.millrace.connectors.internal.layout.ColumnRequest;
import io.millrace.connectors.internal.layout.DerivedSymbolTable;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.layout.Narrowing;
import io.millrace.connectors.internal.layout.RoleMapping;
import io.millrace.connectors.internal.layout.TypePolicy;
import io.millrace.connectors.internal.layout.ZeroSideTable;
import io.millrace.connectors.internal.layout.checks.RowRules;
import io.millrace.connectors.internal.layout.checks.SequenceFinder;
import io.millrace.connectors.internal.layout.checks.SequencedTable;
import io.millrace.connectors.internal.layout.types.SourceTypes;
import io.millrace.connectors.internal.pump.PreparedInput;
import io.millrace.connectors.internal.table.BatchTable;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.connectors.internal.table.ReadSettings;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import io.millrace.row.Schema;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The inputs of one source, and what opening them found.
 *
 * @param notes what was chosen on the user's behalf
 * @param instrument the symbol of all rows, if there is one input and it has no column for that
 */
public record OpenedInputs(
        List<PreparedInput> inputs,
        Schema schema,
        Optional<String> timeColumn,
        List<Message> notes,
        Optional<String> instrument) {
    private static final int MAX_FACTOR_DIGITS = 38;
    private static final long TOGETHER_NANOS = Duration.ofHours(1).toNanos();

    /** Opens inputs, and finds their layouts and types. It waits for the first line of each live one. */
    static OpenedInputs open(List<LaneInput> lanes, InputOpener how) {
        List<InputSource> inputs = lanes.stream().map(LaneInput::source).toList();
        ColumnMapping mapping = how.mapping();
        ReadSettings settings = how.settings();
        TypePolicy typePolicy = how.types();
        check(inputs, settings);
        List<InputTable> tables = new ArrayList<>();
        try {
            List<Message> notes = new ArrayList<>(repeats(inputs));

            for (LaneInput lane : lanes) {
                tables.add(InputSources.open(
                        lane.source(), lane.partitions(), mapping.settingsFor(lane.source(), settings, typePolicy)));
            }
            ColumnMapping.Inputs opened = new ColumnMapping.Inputs(
                    tables.stream()
                            .map(table -> DerivedSymbolTable.addTo(ZeroSideTable.of(table, settings), settings))
                            .toList(),
                    how.needsTime(),
                    settings,
                    typePolicy,
                    notes::add);
            List<Layout> layouts = mapping.layouts(opened);
            layouts.forEach(Narrowing::apply);
            List<RowRules> rules = layouts.stream()
                    .map(layout -> new RowRules(
                            layout, mapping instanceof RoleMapping roles && roles.checked(), opened.isResumed()))
                    .toList();
            SourceTypes types = SourceTypes.find(rules, mapping, opened);
            RowRules.requireDistinct(rules);
            List<PreparedInput> prepared = new ArrayList<>();
            long[] starts = startTimes(rules);
            for (Layout layout : layouts) {
                int index = prepared.size();
                prepared.add(prepare(
                        tables.get(index),
                        rules.get(index),
                        types,
                        lanes.get(index).lane(),
                        how,
                        starts[index]));
                layout.noteDateColumn();
            }
            Optional<String> instrument = layouts.stream()
                    .filter(layout -> layouts.size() == 1 && !layout.has(Role.SYMBOL))
                    .filter(layout -> layout.isByRole() || settings.has(ReadOption.NAME))
                    .map(Layout::instrument)
                    .findFirst();
            Optional<String> time = layouts.get(0).timeColumn().map(ColumnRequest::name);
            return new OpenedInputs(prepared, types.schema(), time, List.copyOf(notes), instrument);
        } catch (RuntimeException e) {
            tables.forEach(InputTable::close);
            throw e instanceof LayoutException refusal && settings.isSecondary()
                    ? new LayoutException("{}", settings.reword(refusal.message()))
                    : e;
        }
    }

    /** The same without some of its inputs. */
    OpenedInputs only(Predicate<PreparedInput> kept) {
        return new OpenedInputs(inputs.stream().filter(kept).toList(), schema, timeColumn, notes, instrument);
    }

    /**
     * Files that start within an hour of the earliest begin together, in the order given. A later one waits until the others have reached its first
     * time, so that daily files are read one after another.
     */
    private static long[] startTimes(List<RowRules> rules) {
        long[] starts =
                rules.stream().mapToLong(input -> input.sampled().first()).toArray();
        long earliest = LongStream.of(starts)
                .filter(start -> start != Long.MIN_VALUE)
                .min()
                .orElse(0);
        return LongStream.of(starts)
                .map(start -> start / 2 - earliest / 2 < TOGETHER_NANOS / 2 ? Long.MIN_VALUE : start)
                .toArray();
    }

    /** @param table the input as it was opened, without any column that the layout adds */
    private static PreparedInput prepare(
            InputTable table, RowRules rules, SourceTypes types, String lane, InputOpener how, long startTime) {
        Layout layout = rules.layout();

        RowCopier copier = new RowCopier(rules, types);
        int sequence = SequenceFinder.find(rules);
        // A correction may repeat the time and the number of its trade.
        if (sequence != NO_CELL && layout.isLive() && !layout.hasCorrections()) {
            copier.add(SequenceFinder.requiringOrder(rules, sequence));
        }
        if (table instanceof BatchTable batches) {
            int[] cells = layout.wanted().stream()
                    .filter(column -> !how.types().isGained(column.name()))
                    .mapToInt(layout::cell)
                    .filter(cell -> cell != NO_CELL)
                    .toArray();
            // A condition, a sequence or a cell that is made from others can depend on any column.
            boolean takesMore = copier.dropsRows()
                    || sequence != NO_CELL
                    || IntStream.of(cells).anyMatch(cell -> cell >= table.width());
            batches.take(takesMore ? IntStream.range(0, table.width()).toArray() : cells);
        }
        InputTable ordered =
                sequence == NO_CELL || layout.isLive() ? table : new SequencedTable(table, layout, sequence);
        return new PreparedInput(
                ordered, copier, layout.checksum(copier.dropsRows(), how.types()), lane, how.arguments(), startTime);
    }

    private static void check(List<InputSource> inputs, ReadSettings settings) {
        if (inputs.isEmpty()) {
            throw new LayoutException("There is no input. Name a file, or - for standard input.");
        }
        List<InputSource> live = inputs.stream().filter(InputSource::isLive).toList();
        for (InputSource input : live) {
            if (live.indexOf(input) != live.lastIndexOf(input)) {
                throw new LayoutException("{} can be read only once. Name it once.", input.name());
            }
        }
        BigDecimal factor = settings.priceFactor().stripTrailingZeros();
        if (factor.signum() <= 0 || Math.max(factor.precision(), Math.abs((long) factor.scale())) > MAX_FACTOR_DIGITS) {
            throw new LayoutException(
                    "{} is no factor. Give a number above zero of at most {} digits, such as 0.0001.",
                    ReadOption.PRICE_FACTOR.to(settings.priceFactor()),
                    MAX_FACTOR_DIGITS);
        }
    }

    /** Patterns that overlap name a file twice, and nothing in the results would show it. */
    private static List<Message> repeats(List<InputSource> inputs) {
        Set<String> seen = new HashSet<>();
        List<Message> notes = new ArrayList<>();
        for (InputSource input : inputs) {
            Optional<String> path =
                    input.path().map(file -> file.toAbsolutePath().normalize().toString());
            if (!input.isLive() && !seen.add(path.orElse(input.name()))) {
                notes.add(Message.of("{} is named more than once, and its rows count each time.", input.name()));
            }
        }
        return notes;
    }
}
