package io.millrace.cli;

import static java.util.Objects.requireNonNull;

import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * What may differ when a job resumes in its directory. These are the changes that messages advise while a job runs, and that leave what it
 * has journaled and published as it is: wider types, an idle time, and telling a live input's reader what it had to guess.
 */
final class JobChanges {
    /** Only rows still to come are read with these, so they may be added. */
    private static final Set<String> HINTS = Set.of(
            "--time", "--time-format", "--date", "--date-order", "--input-zone", "--decimal", "--symbol", "--size");

    private JobChanges() {}

    /** Refuses any other difference. Types are judged by {@link #requireSameOrWider}, once the inputs are open. */
    static void requireResumable(Job job, StoredJob stored, Path directory) {
        Map<String, Intake> sources = new LinkedHashMap<>(stored.job().sources());
        sources.replaceAll((name, was) -> job.sources().containsKey(name)
                ? amended(
                        was,
                        job.intake(name),
                        requireNonNull(stored.shapes().get(name)).endless())
                : was);
        List<String> differences = job.differencesFrom(new Job(
                stored.job().query(), stored.job().zone(), sources, stored.job().formats()));
        if (!differences.isEmpty()) {
            throw anotherJob(differences, directory);
        }
    }

    /** How a source was read, with those changes made that may be. */
    private static Intake amended(Intake was, Intake now, boolean live) {
        Map<String, String> reading = new TreeMap<>(was.reading());
        now.reading().forEach((option, value) -> {
            if (option.startsWith("--type ") || (option.startsWith("column ") && reading.containsKey(option))) {
                reading.put(option, value);
            } else if (live && HINTS.contains(option)) {
                reading.putIfAbsent(option, value);
            }
        });
        // The stored types hold without the option that gave them.
        reading.keySet()
                .removeIf(
                        option -> option.startsWith("--type ") && !now.reading().containsKey(option));
        Map<String, String> timing = new LinkedHashMap<>(was.timing().settings());
        if (was.timing().idle() == null) {
            Durations.put(timing, "--idle", now.timing().idle());
        }
        return new Intake(Timing.of(timing), was.where(), was.inputs(), reading);
    }

    /** Refuses columns that cannot hold the journal's rows, and returns a phrase for each that is wider than it was. */
    static List<String> requireSameOrWider(Map<String, Shape> shapes, StoredJob stored, Path directory) {
        List<String> wider = new ArrayList<>();
        shapes.forEach((source, shape) -> {
            Schema was = requireNonNull(stored.shapes().get(source)).schema();
            if (!names(was).equals(names(shape.schema()))) {
                throw anotherJob(
                        List.of("the columns of " + source + " were " + names(was) + " and are now "
                                + names(shape.schema())),
                        directory);
            }
            for (Column column : shape.schema().columns()) {
                ColumnType type = was.column(column.name()).type();
                String change = "the type of " + column.name() + " was " + type + " and is now " + column.type();
                if (!column.type().widens(type)) {
                    throw anotherJob(List.of(change + ", but --type can only widen a stored column"), directory);
                }
                if (!column.type().equals(type)) {
                    wider.add(change);
                }
            }
        });
        return wider;
    }

    /** Whether a query may now give other results for the journal's rows: it has been mended, or an integer that it may divide is a decimal. */
    static boolean changesResults(Job job, Map<String, Shape> shapes, StoredJob stored) {
        return !job.mendsSince(stored.job()).isEmpty()
                || (job.hasSql()
                        && shapes.entrySet().stream()
                                .anyMatch(source ->
                                        requireNonNull(stored.shapes().get(source.getKey())).schema().columns().stream()
                                                .anyMatch(was -> was.type().family()
                                                        != source.getValue()
                                                                .schema()
                                                                .column(was.name())
                                                                .type()
                                                                .family())));
    }

    private static List<String> names(Schema schema) {
        return schema.columns().stream().map(Column::name).toList();
    }

    static CommandException anotherJob(List<String> differences, Path directory) {
        return CommandException.failure(directory + " holds another job: " + String.join("; ", differences)
                + ". Name another --dir; to run this job over the rows journaled so far, give " + directory
                + " as its input.");
    }
}
