package io.millrace.cli;

import io.millrace.Flow;
import io.millrace.KeyedResults;
import io.millrace.Processor;
import io.millrace.Source;
import io.millrace.connectors.ColumnSelection;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.connectors.spelling.ReadOptions;
import io.millrace.connectors.spelling.SizeMeaning;
import io.millrace.row.Column;
import io.millrace.row.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Turns the rows that a source has journaled into those that its query takes. What needs a symbol's earlier rows is done here and not in
 * the reader, so that it goes by time, and is checkpointed and replayed with the rest of the job.
 */
final class Feeds {
    private static final String RUNNING = "running";
    private static final String KEEP = "keep";

    /** The key of a source that has no symbols. It is always null. */
    private static final String NO_SYMBOL = "$symbol";

    private final Source source;
    private final boolean byRole;
    private final boolean inTimeOrder;
    private final ReadOptions settings;
    private Flow rows;
    private Flow late;

    private Feeds(Source source, Shape shape, Intake intake, boolean byRole) {
        this.source = source;
        this.byRole = byRole;
        inTimeOrder = shape.timeColumn() != null && !intake.timing().ingest();
        settings = ReadOptions.NONE
                .with(ReadOption.SIZE_IS, SizeMeaning.RUNNING)
                .with(ReadOption.SYMBOL, intake.reading().get("--symbol"))
                .with(ReadOption.SIZE, intake.reading().get("--size"))
                .with(ReadOption.BID, intake.reading().get("--bid"))
                .with(ReadOption.ASK, intake.reading().get("--ask"));
        rows = source;
        late = source.late();
    }

    static Query.Feed of(Source source, Shape shape, Job job) {
        Intake intake = job.intake(source.name());
        Map<String, String> reading = intake.reading();
        Feeds feeds = new Feeds(source, shape, intake, !(job.query() instanceof SqlQuery));
        if (RUNNING.equals(reading.get(ReadingOptions.SIZE_IS))) {
            feeds.takeDifferences();
        }
        if (KEEP.equals(reading.get(ReadingOptions.EMPTY_SIDE))) {
            feeds.keepSides();
        }
        if (feeds.byRole && source.name().equals(Job.TRADES) && !source.schema().has("price")) {
            feeds.addMidPrices();
        }
        if (intake.where() != null) {
            feeds.filter(new Condition(intake.where(), source.name(), job.zone()));
        }
        return new Query.Feed(feeds.rows, feeds.late, shape, intake.timing());
    }

    private Optional<Column> column(Role role) {
        Schema schema = source.schema();
        return byRole
                ? Optional.of(role.columnName()).filter(schema::has).map(schema::column)
                : ColumnSelection.find(schema, role, settings);
    }

    private void takeDifferences() {
        column(Role.SIZE).ifPresent(size -> bySymbol("sizes", schema -> SizeDifferences.of(schema, size.name())));
    }

    private void keepSides() {
        column(Role.BID)
                .ifPresent(bid -> column(Role.ASK)
                        .ifPresent(
                                ask -> bySymbol("sides", schema -> CarriedSides.of(schema, bid.name(), ask.name()))));
    }

    /** Adds a step that keeps something for each symbol, and gives rows with the columns that it takes. */
    private void bySymbol(String name, Function<Schema, Processor> step) {
        Optional<String> symbol = column(Role.SYMBOL).map(Column::name);
        Flow keyed = symbol.isPresent()
                ? rows
                : Copies.byName(rows, extended(rows.schema()).bool(NO_SYMBOL).build());
        Processor processor = step.apply(keyed.schema());
        KeyedResults results = keyed.keyBy(symbol.orElse(NO_SYMBOL))
                .named(source.name() + "-" + name)
                .process(inTimeOrder ? processor.inTimeOrder() : processor);
        rows = Copies.byName(results, rows.schema());
        if (inTimeOrder) {
            late = late.union(Copies.byName(results.late(), late.schema()));
        }
    }

    private void addMidPrices() {
        rows = MidPrices.of(rows);
        Column reason = late.schema().column("reason");
        late = Copies.byName(
                late,
                extended(rows.schema()).column(reason.name(), reason.type()).build());
    }

    private static Schema.Builder extended(Schema schema) {
        Schema.Builder builder = Schema.builder();
        schema.columns().forEach(column -> builder.column(column.name(), column.type()));
        return builder;
    }

    /** A condition on columns that the source lacks has been applied by the reader. */
    private void filter(Condition condition) {
        if (!byRole || condition.suits(rows.schema())) {
            rows = rows.filter(condition.filter(rows.schema(), true));
        }
    }

    /** Refuses the directory of an earlier run whose sizes are running totals, since nothing in its journal would show that. */
    static void refuseJournaledTotals(Inputs.OfSource input) {
        for (String name : input.identities()) {
            if (!name.contains("://")
                    && Files.isDirectory(Path.of(name))
                    && storedReadings(Path.of(name))
                            .anyMatch(reading -> RUNNING.equals(reading.get(ReadingOptions.SIZE_IS)))) {
                throw CommandException.usage(
                        "The sizes in " + name + " are running totals. Give --size-is running, as its own job did.");
            }
        }
    }

    private static Stream<Map<String, String>> storedReadings(Path directory) {
        try {
            return new JobDirectory(directory)
                    .read().job().sources().values().stream().map(Intake::reading);
        } catch (IOException | CommandException unusable) {
            // The rows of a directory whose job is damaged are still to be read.
            return Stream.empty();
        }
    }
}
