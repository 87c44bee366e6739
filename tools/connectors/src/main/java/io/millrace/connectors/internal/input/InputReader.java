package io.millrace.connectors.internal.input;

import io.millrace.Checkpoint;
import io.millrace.Engine;
import io.millrace.Source;
import io.millrace.connectors.input.ByteSource;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.input.ReadProgress;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.copy.RowCopier;
import io.millrace.connectors.internal.layout.ColumnMapping;
import io.millrace.connectors.internal.layout.ColumnRequest;
import io.millrace.connectors.internal.layout.DerivedSymbolTable;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.layout.RoleMapping;
import io.millrace.connectors.internal.layout.TypePolicy;
import io.millrace.connectors.internal.layout.ZeroSideTable;
import io.millrace.connectors.internal.layout.checks.RowRules;
import io.millrace.connectors.internal.layout.checks.SequenceFinder;
import io.millrace.connectors.internal.layout.checks.SequencedTable;
import io.millrace.connectors.internal.layout.types.SourceTypes;
import io.millrace.connectors.internal.pump.Pump;
import io.millrace.connectors.internal.pump.ResumeCheck;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.table.BatchTable;
import io.millrace.connectors.internal.table.InputPosition;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.connectors.internal.table.ReadSettings;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import io.millrace.row.Schema;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** The opened inputs of one source, each with all that decides which rows it gives. {@code RowInput} documents the methods. */
public final class InputReader implements AutoCloseable {
    private static final int MAX_FACTOR_DIGITS = 38;

    private final List<Pump.Prepared> inputs;
    private final Schema schema;
    private final Optional<String> timeColumn;
    private final List<Message> notes;
    private final Optional<String> instrument;
    private final boolean strict;
    private final AtomicLong readBytes = new AtomicLong();
    private volatile boolean stopRequested;
    private boolean spent;

    private InputReader(
            List<Pump.Prepared> inputs,
            Schema schema,
            Optional<String> timeColumn,
            List<Message> notes,
            Optional<String> instrument,
            boolean strict) {
        this.instrument = instrument;
        this.inputs = inputs;
        this.schema = schema;
        this.timeColumn = timeColumn;
        this.notes = notes;
        this.strict = strict;
    }

    public static InputReader open(
            List<InputSource> inputs,
            ColumnMapping choice,
            boolean needsTime,
            ReadSettings settings,
            TypePolicy widths) {
        check(inputs, settings);
        List<InputTable> tables = new ArrayList<>();
        try {
            List<Message> notes = new ArrayList<>(repeats(inputs));

            for (InputSource input : inputs) {
                tables.add(InputSources.open(input, choice.settingsFor(input, settings, widths)));
            }
            ColumnMapping.Inputs opened = new ColumnMapping.Inputs(
                    tables.stream()
                            .map(table -> DerivedSymbolTable.addTo(ZeroSideTable.of(table, settings), settings))
                            .toList(),
                    needsTime,
                    settings,
                    widths,
                    notes::add);
            List<Layout> layouts = choice.layouts(opened);
            List<RowRules> rules = layouts.stream()
                    .map(layout -> new RowRules(
                            layout, choice instanceof RoleMapping roles && roles.checked(), opened.isResumed()))
                    .toList();
            SourceTypes types = SourceTypes.find(rules, choice, opened);
            RowRules.requireDistinct(rules);
            List<Pump.Prepared> prepared = new ArrayList<>();
            for (Layout layout : layouts) {
                prepared.add(prepare(tables.get(prepared.size()), rules.get(prepared.size()), types));
                String dates = layout.usedDateColumn();
                if (dates != null
                        && settings.column(Role.TIME)
                                .filter(time -> time.contains(","))
                                .isEmpty()) {
                    notes.add(Message.of(
                            "{}: the time is {} with {}. {} chooses other columns.",
                            layout.inputName(),
                            Excerpt.of(dates),
                            Excerpt.of(layout.column(Role.TIME)),
                            ReadOption.TIME));
                }
            }
            Optional<String> instrument = layouts.stream()
                    .filter(layout -> layouts.size() == 1 && layout.cell(Role.SYMBOL) == Records.NO_CELL)
                    .filter(layout -> layout.isByRole() || settings.has(ReadOption.NAME))
                    .map(Layout::instrument)
                    .findFirst();
            return new InputReader(
                    prepared,
                    types.schema(),
                    layouts.get(0).timeColumn().map(ColumnRequest::name),
                    List.copyOf(notes),
                    instrument,
                    settings.is(ReadOption.STRICT, true));
        } catch (RuntimeException e) {
            tables.forEach(InputTable::close);
            throw e instanceof LayoutException refusal && settings.isSecondary()
                    ? new LayoutException("{}", settings.reword(refusal.message()))
                    : e;
        }
    }

    /** @param table the input as it was opened, without any column that the layout adds */
    private static Pump.Prepared prepare(InputTable table, RowRules rules, SourceTypes types) {
        Layout layout = rules.layout();
        if (table instanceof BatchTable batches) {
            batches.take(layout.wanted().stream().mapToInt(layout::cell));
        }
        RowCopier copier = new RowCopier(rules, types);
        int checksum = layout.checksum(copier.dropsRows());
        try {
            int sequence = SequenceFinder.find(rules);
            if (sequence != Records.NO_CELL && !table.input().isLive()) {
                return new Pump.Prepared(new SequencedTable(table, layout, sequence), copier, checksum);
            }
            if (sequence != Records.NO_CELL) {
                copier.add(SequenceFinder.requiringOrder(rules, sequence));
            }
            return new Pump.Prepared(table, copier, checksum);
        } catch (IOException e) {
            throw InputException.reading(layout.inputName(), e);
        }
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
            if (!input.isLive()
                    && !seen.add(input.path()
                            .map(path -> path.toAbsolutePath().normalize().toString())
                            .orElse(input.name()))) {
                notes.add(Message.of("{} is named more than once, and its rows count each time.", input.name()));
            }
        }
        return notes;
    }

    public Schema schema() {
        return schema;
    }

    public Optional<String> timeColumn() {
        return timeColumn;
    }

    public List<Message> notes() {
        return Stream.of(
                        inputs.stream().flatMap(input -> input.table().notes().stream()),
                        notes.stream(),
                        inputs.stream().flatMap(input -> input.copier().notes()))
                .flatMap(some -> some)
                .distinct()
                .toList();
    }

    /** The symbol of all rows, if there is one input and it has no column for that. */
    public Optional<String> instrument() {
        return instrument;
    }

    public static boolean pump(Engine engine, Map<Source, InputReader> readers) {
        List<Pump.Supply> supplies = new ArrayList<>();
        readers.forEach((source, reader) -> supplies.add(reader.supply(source)));
        InputReader[] all = readers.values().toArray(InputReader[]::new);
        return new Pump(engine, () -> isAnyStopped(all)).run(supplies);
    }

    private static boolean isAnyStopped(InputReader[] readers) {
        for (InputReader reader : readers) {
            if (reader.stopRequested) {
                return true;
            }
        }
        return false;
    }

    private Pump.Supply supply(Source source) {
        if (!source.schema().equals(schema)) {
            throw new IllegalArgumentException("The source '" + source.name() + "' has the columns " + source.schema()
                    + ", but the inputs give " + schema + ".");
        }
        if (spent) {
            throw new IllegalStateException("The reader has been pumped or closed. Open the inputs again.");
        }
        spent = true;
        if (timeColumn.isPresent() && source.timeColumn().equals(timeColumn)) {
            inputs.forEach(input -> input.copier().requireTime());
        }
        return new Pump.Supply(source, inputs, strict, readBytes::addAndGet);
    }

    public void requireUnchangedSince(Checkpoint checkpoint, String source) {
        for (int i = 0; i < inputs.size(); i++) {
            for (Checkpoint.LaneState lane : checkpoint.lanes()) {
                if (lane.source().equals(source)
                        && lane.name().equals(Pump.laneName(i + 1))
                        && !inputs.get(i).table().input().isLive()) {
                    requireUnchanged(inputs.get(i), lane);
                }
            }
        }
    }

    public boolean bringsNewRecords(Path runDirectory, Checkpoint finished, String source) {
        for (int i = 0; i < inputs.size(); i++) {
            InputSource input = inputs.get(i).table().input();
            for (Checkpoint.LaneState lane : finished.lanes()) {
                if (lane.source().equals(source)
                        && lane.name().equals(Pump.laneName(i + 1))
                        && input instanceof ByteSource
                        && input.isLive()
                        && Pump.bringsNewRecord(inputs.get(i), runDirectory, lane, readBytes::addAndGet)) {
                    return true;
                }
            }
        }
        return false;
    }

    private void requireUnchanged(Pump.Prepared prepared, Checkpoint.LaneState lane) {
        InputSource input = prepared.table().input();
        InputPosition position = new InputPosition(inputs.size(), prepared.layoutChecksum());
        InputPosition journaled = lane.position().map(InputPosition::read).orElse(position);
        BooleanSupplier stopped = () -> stopRequested;
        try (Records records =
                ResumeCheck.open(prepared.table(), position, journaled, readBytes::addAndGet, silent -> {}, stopped)) {
            new ResumeCheck(input, records, position, journaled, stopped)
                    .resumeFile(lane.ended(), prepared.copier()::passesOver);
        } catch (IOException e) {
            throw InputException.reading(input.name(), e);
        }
    }

    public static OptionalLong lineAt(ByteBuffer position) {
        return InputPosition.isOne(position)
                ? OptionalLong.of(InputPosition.read(position).line)
                : OptionalLong.empty();
    }

    public ReadProgress progress() {
        return inputs.stream()
                .map(input -> new ReadProgress(0, input.table().sizeBytes()))
                .reduce(new ReadProgress(readBytes.get(), OptionalLong.of(0)), ReadProgress::plus);
    }

    public void stop() {
        stopRequested = true;
    }

    @Override
    public void close() {
        spent = true;
        inputs.forEach(input -> input.table().close());
    }
}
