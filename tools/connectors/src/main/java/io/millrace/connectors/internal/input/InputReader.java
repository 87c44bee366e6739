package io.millrace.connectors.internal.input;

import io.millrace.Checkpoint;
import io.millrace.Engine;
import io.millrace.Source;
import io.millrace.connectors.internal.records.Records;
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

/**
 * Reads inputs into one source, with a lane for each, or for each partition of a topic. One thread opens, pumps and closes it, and any may call {@link
 * #progress} and {@link #stop}.
 *
 * <pre>{@code
 * Selection wanted = Selection.of(Role.SYMBOL, Role.PRICE).optional(Role.SIZE);
 * try (InputReader reader = InputReader.open(inputs, wanted, ReadSettings.defaults(), Widths.scanned())) {
 *     Source trades = pipeline.source("trades", reader.schema(), EventTime.of("time"));
 *     // Build the rest of the pipeline.
 *     try (Engine engine = Engine.builder(pipeline).directory(dir).start()) {
 *         if (reader.pump(engine, trades)) {
 *             engine.finish();
 *         }
 *     }
 * }
 * }</pre>
 */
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

    /**
     * Opens inputs, and finds their columns and types. It waits for the first line of each live input.
     *
     * @throws LayoutException if a layout is ambiguous or unusable, or does not suit the settings
     * @throws InputException if an input cannot be read
     */
    public static InputReader open(List<Input> inputs, Selection selection, ReadSettings settings, Widths widths) {
        check(inputs, settings);
        List<Table> tables = new ArrayList<>();
        try {
            List<String> notes = new ArrayList<>(repeats(inputs));
            ColumnChoice choice = selection.choice();
            for (Input input : inputs) {
                tables.add(openTable(input, choice.settingsFor(input, settings, widths)));
            }
            ColumnChoice.Inputs opened = new ColumnChoice.Inputs(
                    tables.stream()
                            .map(table -> MadeSymbols.addTo(EmptiedZeros.of(table, settings), settings))
                            .toList(),
                    selection.needsTime(),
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
                    .filter(layout -> layout.isByRole() || settings.name().isPresent())
                    .map(Layout::instrument)
                    .findFirst();
            return new InputReader(
                    prepared,
                    types.schema(),
                    layouts.get(0).timeColumn().map(Wanted::name),
                    List.copyOf(notes),
                    instrument,
                    settings.isStrict());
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
            throw new LayoutException("There is no input. Name a file, or - for standard input.");
        }
        List<Input> live = inputs.stream().filter(Input::isLive).toList();
        for (Input input : live) {
            if (live.indexOf(input) != live.lastIndexOf(input)) {
                throw new LayoutException(input.name() + " can be read only once. Name it once.");
            }
        }
        BigDecimal factor = settings.priceFactor().stripTrailingZeros();
        if (factor.signum() <= 0 || Math.max(factor.precision(), Math.abs((long) factor.scale())) > MAX_FACTOR_DIGITS) {
            throw new LayoutException("--price-factor " + settings.priceFactor() + " is no factor. Give a number above"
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
            throw new LayoutException(settings.reword(String.valueOf(e.getMessage())));
        } catch (IOException e) {
            throw InputException.reading(input.name(), e);
        }
    }

    /**
     * The columns for the source. Roles are named after themselves, and come in the order of {@link Role}. Keep it to
     * {@linkplain Widths#of(Schema) resume} with.
     */
    public Schema schema() {
        return schema;
    }

    /** The column of the schema that holds event time. Only a selection whose time is optional may have none. */
    public Optional<String> timeColumn() {
        return timeColumn;
    }

    /**
     * What was chosen on the user's behalf, such as one of two clocks, and what was passed over, such as a title, as
     * sentences to show. The pump may add to them.
     */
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

    /** Whether any input is live. */
    public boolean isLive() {
        return inputs.stream().anyMatch(input -> input.table().input().isLive());
    }

    /**
     * Writes the rows to a source that has {@link #schema} and no other lanes, and ends each lane with its input. Call it
     * once. Unreadable rows go to the source's rejects.
     *
     * <p>On a restarted engine, each file is checked against what the journal has of it and goes on from there. So does
     * a live input that starts with the same row as before; any other is taken to go on where the last broke off. A
     * topic goes on from its journaled offsets.
     *
     * @return true if every input has ended, and false if {@link #stop} came first
     * @throws WiderRowException if the widths were sampled and a row is wider
     * @throws InputException if an input cannot be read, differs from the journal, or has a bad row in a strict run
     */
    public boolean pump(Engine engine, Source source) {
        return pump(engine, Map.of(source, this));
    }

    /**
     * Like {@link #pump(Engine, Source)}, for several sources. Their files are read in turns, always the one furthest
     * behind in time and of equals the first in the map. Stopping one reader stops all.
     */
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

    /**
     * Checks the files against what a checkpoint's run had read of them, with no engine. Live inputs are left alone.
     *
     * @throws InputException if one differs, or has grown since it was read to its end
     */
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

    /**
     * Waits until a pipe brings a record that a finished run had not read, or all have ended, and says which. It needs no engine, and a pump
     * goes on from that record.
     */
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

    /** The last line that a lane had read, if its position was written by a reader such as this. */
    public static OptionalLong lineAt(ByteBuffer position) {
        return InputPosition.isOne(position)
                ? OptionalLong.of(InputPosition.read(position).line)
                : OptionalLong.empty();
    }

    /** How far the pump has come. */
    public Progress progress() {
        List<OptionalLong> sizes =
                inputs.stream().map(input -> input.table().sizeBytes()).toList();
        return new Progress(
                readBytes.get(),
                sizes.stream().allMatch(OptionalLong::isPresent)
                        ? OptionalLong.of(sizes.stream()
                                .mapToLong(OptionalLong::getAsLong)
                                .sum())
                        : OptionalLong.empty());
    }

    /** Makes the pump journal the rows in hand and return soon, also while a pipe is silent. It does not wait for that. */
    public void stop() {
        stopRequested = true;
    }

    /** Lets go of the inputs. */
    @Override
    public void close() {
        spent = true;
        inputs.forEach(input -> input.table().close());
    }
}
