package io.millrace.connectors.internal.input;

import io.millrace.Checkpoint;
import io.millrace.Engine;
import io.millrace.Source;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.input.ReadProgress;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.spelling.ReadOption;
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
    private final List<String> notes;
    private final Optional<String> instrument;
    private final boolean strict;
    private final AtomicLong readBytes = new AtomicLong();
    private volatile boolean stopRequested;
    private boolean spent;

    private InputReader(
            List<Pump.Prepared> inputs,
            Schema schema,
            Optional<String> timeColumn,
            List<String> notes,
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
            List<Input> inputs, ColumnChoice choice, boolean needsTime, ReadSettings settings, Widths widths) {
        check(inputs, settings);
        List<Table> tables = new ArrayList<>();
        try {
            List<String> notes = new ArrayList<>(repeats(inputs));

            for (Input input : inputs) {
                tables.add(openTable(input, choice.settingsFor(input, settings, widths)));
            }
            ColumnChoice.Inputs opened = new ColumnChoice.Inputs(
                    tables.stream()
                            .map(table -> MadeSymbols.addTo(EmptiedZeros.of(table, settings), settings))
                            .toList(),
                    needsTime,
                    settings,
                    widths,
                    notes::add);
            List<Layout> layouts = choice.layouts(opened);
            layouts.forEach(layout -> layout.expect(
                    Meaning.of(layout, choice instanceof RoleChoice roles && roles.checked(), opened.isResumed())));
            SourceTypes types = SourceTypes.find(layouts, choice, opened);
            Meaning.requireDistinct(layouts);
            List<Pump.Prepared> prepared = new ArrayList<>();
            for (Layout layout : layouts) {
                prepared.add(prepare(tables.get(prepared.size()), layout, types));
                String dates = layout.usedDateColumn();
                if (dates != null
                        && settings.column(Role.TIME)
                                .filter(time -> time.contains(","))
                                .isEmpty()) {
                    notes.add(layout.inputName() + ": the time is " + Excerpt.of(dates) + " with "
                            + Excerpt.of(layout.column(Role.TIME)) + ". --time chooses other columns.");
                }
            }
            Optional<String> instrument = layouts.stream()
                    .filter(layout -> layouts.size() == 1 && layout.cell(Role.SYMBOL) == Layout.NONE)
                    .filter(layout -> layout.isByRole() || settings.has(ReadOption.NAME))
                    .map(Layout::instrument)
                    .findFirst();
            return new InputReader(
                    prepared,
                    types.schema(),
                    layouts.get(0).timeColumn().map(Wanted::name),
                    List.copyOf(notes),
                    instrument,
                    settings.is(ReadOption.STRICT, true));
        } catch (RuntimeException e) {
            tables.forEach(Table::close);
            throw e;
        }
    }

    /** @param table the input as it was opened, without any column that the layout adds */
    private static Pump.Prepared prepare(Table table, Layout layout, SourceTypes types) {
        RowCopier copier = new RowCopier(layout, types);
        int checksum = layout.checksum(copier.dropsRows());
        try {
            int sequence = SequenceFinder.find(layout);
            if (sequence != Layout.NONE && !table.input().isLive()) {
                return new Pump.Prepared(new SequencedTable(table, layout, sequence), copier, checksum);
            }
            if (sequence != Layout.NONE) {
                copier.add(SequenceFinder.requiringOrder(layout, sequence));
            }
            return new Pump.Prepared(table, copier, checksum);
        } catch (IOException e) {
            throw InputException.reading(layout.inputName(), e);
        }
    }

    private static void check(List<Input> inputs, ReadSettings settings) {
        if (inputs.isEmpty()) {
            throw new LayoutException("{}", "There is no input. Name a file, or - for standard input.");
        }
        List<Input> live = inputs.stream().filter(Input::isLive).toList();
        for (Input input : live) {
            if (live.indexOf(input) != live.lastIndexOf(input)) {
                throw new LayoutException("{}", input.name() + " can be read only once. Name it once.");
            }
        }
        BigDecimal factor = settings.priceFactor().stripTrailingZeros();
        if (factor.signum() <= 0 || Math.max(factor.precision(), Math.abs((long) factor.scale())) > MAX_FACTOR_DIGITS) {
            throw new LayoutException(
                    "{}",
                    "--price-factor " + settings.priceFactor() + " is no factor. Give a number above"
                            + " zero of at most " + MAX_FACTOR_DIGITS + " digits, such as 0.0001.");
        }
    }

    /** Patterns that overlap name a file twice, and nothing in the results would show it. */
    private static List<String> repeats(List<Input> inputs) {
        Set<Path> seen = new HashSet<>();
        List<String> notes = new ArrayList<>();
        for (Input input : inputs) {
            if (!input.isLive()
                    && !seen.add(Path.of(input.name()).toAbsolutePath().normalize())) {
                notes.add(input.name() + " is named more than once, and its rows count each time.");
            }
        }
        return notes;
    }

    private static Table openTable(Input input, ReadSettings settings) {
        try {
            return input instanceof Input.Kafka topic ? KafkaTable.open(topic, settings) : Table.open(input, settings);
        } catch (LayoutException e) {
            throw new LayoutException("{}", settings.reword(String.valueOf(e.getMessage())));
        } catch (IOException e) {
            throw InputException.reading(input.name(), e);
        }
    }

    public Schema schema() {
        return schema;
    }

    public Optional<String> timeColumn() {
        return timeColumn;
    }

    public List<String> notes() {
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
            Input input = inputs.get(i).table().input();
            for (Checkpoint.LaneState lane : finished.lanes()) {
                if (lane.source().equals(source)
                        && lane.name().equals(Pump.laneName(i + 1))
                        && (input instanceof Input.Pipe || input instanceof Input.Stream)
                        && Pump.bringsNewRecord(inputs.get(i), runDirectory, lane, readBytes::addAndGet)) {
                    return true;
                }
            }
        }
        return false;
    }

    private void requireUnchanged(Pump.Prepared prepared, Checkpoint.LaneState lane) {
        Input input = prepared.table().input();
        InputPosition position = new InputPosition(inputs.size(), prepared.layoutChecksum());
        InputPosition journaled = lane.position().map(InputPosition::read).orElse(position);
        BooleanSupplier stopped = () -> stopRequested;
        try (Records records =
                Resumption.open(prepared.table(), position, journaled, readBytes::addAndGet, silent -> {}, stopped)) {
            new Resumption(input, records, position, journaled, stopped)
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
