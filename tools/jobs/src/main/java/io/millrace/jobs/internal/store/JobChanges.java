package io.millrace.jobs.internal.store;

import static io.millrace.jobs.internal.setting.JobSettings.SQL;
import static io.millrace.jobs.internal.setting.JobSettings.WHERE;

import io.millrace.connectors.RowInput;
import io.millrace.connectors.spelling.EmptySide;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.connectors.spelling.SizeMeaning;
import io.millrace.connectors.spelling.ZeroSide;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.error.JobChangedException;
import io.millrace.error.MillraceException;
import io.millrace.jobs.internal.query.JobDefinition;
import io.millrace.jobs.internal.query.SourceShape;
import io.millrace.jobs.internal.query.SqlCondition;
import io.millrace.jobs.internal.text.SpecWriter;
import io.millrace.jobs.spec.ParameterSpec;
import io.millrace.jobs.spec.Query;
import io.millrace.jobs.spec.SourceSpec;
import io.millrace.jobs.spec.Timing;
import io.millrace.jobs.spec.Windowing;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * What may differ when a job goes on from a directory or a savepoint. These are the changes that messages advise while a job runs, and
 * that leave what it has journaled and published as it is: mended SQL, wider types, an idle time, and telling a reader what it had to guess.
 */
public final class JobChanges {
    /** Only the rows still to come of a live input are read with these. */
    private static final List<ReadOption<?>> HINTS = List.of(
            ReadOption.TIME,
            ReadOption.TIME_FORMAT,
            ReadOption.DATE,
            ReadOption.DATE_ORDER,
            ReadOption.INPUT_ZONE,
            ReadOption.DECIMAL,
            ReadOption.SYMBOL,
            ReadOption.SIZE);

    /** A preset's rejects advise these. A file that has been read in part is refused by its reader, whose rows would be of two sorts. */
    private static final List<ReadOption<?>> MEANINGS =
            List.of(ReadOption.SYMBOL, ReadOption.ROWS, ReadOption.ZERO_SIDE, ReadOption.SIZE_IS);

    private JobChanges() {}

    /** A job as it is stored and compared: without the settings that change no row, and that may therefore come and go. */
    public static JobDefinition essence(JobDefinition job) {
        return job.withSources((name, given) -> {
            SourceSpec source = without(given.with(ReadOption.STRICT, null), ReadOption.SIZE_IS, SizeMeaning.NET);
            source = without(
                    without(source, ReadOption.EMPTY_SIDE, EmptySide.CLEAR), ReadOption.ZERO_SIDE, ZeroSide.PRICE);
            return without(source, ReadOption.FOLLOW, false)
                    .from(given.inputs().stream().map(RowInput::identityOf).toList())
                    .settingAside(null, null);
        });
    }

    private static <T> SourceSpec without(SourceSpec source, ReadOption<T> option, T value) {
        return source.with(
                option,
                source.reading()
                        .get(option)
                        .filter(given -> !given.equals(value))
                        .orElse(null));
    }

    /** Refuses any other difference. Types are judged by {@link #requireSameOrWider}, once the inputs are open. */
    public static void requireResumable(JobDefinition job, StoredJob stored, Path directory) {
        List<Message> differences = differences(job, stored.job(), (name, was, now) -> {
            Schema declared = was.declared() != null
                            && now.declared() != null
                            && names(was.declared()).equals(names(now.declared()))
                    ? now.declared()
                    : was.declared();
            Timing timing = was.timing().idle() == null && !was.timing().ingest()
                    ? new Timing(
                            false,
                            was.timing().outOfOrder(),
                            now.timing().idle(),
                            was.timing().maxAhead())
                    : was.timing();
            SourceSpec amended = new SourceSpec(
                            was.inputs(), timing, was.reading(), was.where(), was.corrections(), declared, null, null)
                    .with(ReadOption.TYPE, now.reading().get(ReadOption.TYPE).orElse(null));
            return adding(stored.shape(name).endless() ? HINTS : List.of(), amended, now);
        });
        if (!differences.isEmpty()) {
            throw anotherJob(differences, directory);
        }
    }

    /** Likewise for a savepoint. Its files may have moved with it, and its outputs begin anew. A zone matters where it aligns windows. */
    public static void requireSameAsSaved(JobDefinition job, StoredJob saved, Path savepoint) {
        JobDefinition was = saved.job();
        boolean isAligned = was.query() instanceof Query.Windowed windowed
                ? windowed.windows() instanceof Windowing.Aligned
                : was.query() instanceof Query.Sql;
        ZoneId zone = isAligned ? was.zone() : job.zone();
        JobDefinition moved = new JobDefinition(
                was.query(), zone, was.sources(), job.formats(), was.fixedScaleProducts(), was.epochWeeks());
        List<Message> differences = differences(job, moved, (name, then, now) -> then.from(now.inputs()));
        if (!differences.isEmpty()) {
            Message wayOn = Message.of(
                    "Run the job as it was; or leave out {}, and give the earlier {} as the input",
                    Setting.SAVEPOINT,
                    Setting.DIR);
            throw changed(savepoint, "is a savepoint of", differences, wayOn);
        }
    }

    private interface Amendment {
        /** A source as it was, with those of its changes made that may be. */
        SourceSpec apply(String name, SourceSpec was, SourceSpec now);
    }

    /** One phrase for each setting that is not as it was, or none if only queries have been {@linkplain #mends mended}. */
    private static List<Message> differences(JobDefinition given, JobDefinition earlier, Amendment allowed) {
        JobDefinition job = essence(given);
        String command = SpecWriter.command(job.query());
        if (!command.equals(SpecWriter.command(earlier.query()))) {
            return List.of(
                    Message.of("the command was {} and is now {}", SpecWriter.command(earlier.query()), command));
        }
        JobDefinition amended = earlier.withSources((name, was) -> job.sources().containsKey(name)
                ? clarified(allowed.apply(name, was, job.source(name)), name, job)
                : was);
        return StoredSettings.differences(amended, job, key -> !key.equals(SQL.key()))
                        .isEmpty()
                ? List.of()
                : StoredSettings.differences(amended, job, key -> true);
    }

    /** Running sizes and a condition on the job's own columns bear on rows that are journaled already, so those cannot be added. */
    private static SourceSpec clarified(SourceSpec was, String name, JobDefinition job) {
        if (job.query() instanceof Query.Sql) {
            return was;
        }
        SourceSpec now = without(job.source(name), ReadOption.SIZE_IS, SizeMeaning.RUNNING);
        String where = now.where();
        boolean isForReader = where != null
                && was.where() == null
                && now.corrections() == null
                && !new SqlCondition(WHERE, where, name, job.zone()).isOnRoles();
        return adding(MEANINGS, isForReader ? was.where(where) : was, now);
    }

    private static SourceSpec adding(List<ReadOption<?>> options, SourceSpec was, SourceSpec now) {
        SourceSpec amended = was;
        for (ReadOption<?> option : options) {
            amended = adding(option, amended, now);
        }
        return amended;
    }

    private static <T> SourceSpec adding(ReadOption<T> option, SourceSpec was, SourceSpec now) {
        return was.with(
                option,
                was.reading().get(option).or(() -> now.reading().get(option)).orElse(null));
    }

    /** One phrase for each query whose text has changed, and each parameter whose type has. The engine judges whether its state and columns are still the same. */
    public static List<Message> mends(JobDefinition job, StoredJob stored) {
        return withRetyped(StoredSettings.differences(stored.job(), job, SQL.key()::equals), job, stored);
    }

    /** Adds a phrase for each parameter that has another type, with which the same SQL may compute something else. */
    private static List<Message> withRetyped(List<Message> others, JobDefinition job, StoredJob stored) {
        List<Message> phrases = new ArrayList<>(others);
        if (job.query() instanceof Query.Sql now && stored.job().query() instanceof Query.Sql then) {
            for (ParameterSpec is : now.parameters()) {
                then.parameters().stream()
                        .filter(was -> was.name().equalsIgnoreCase(is.name())
                                && !was.type().equals(is.type()))
                        .forEach(was -> phrases.add(
                                Message.of("the parameter {} was {} and is now {}", is.name(), was.type(), is.type())));
            }
        }
        return phrases;
    }

    /** Refuses columns that cannot hold the journal's rows, and returns a phrase for each that is wider than it was. */
    public static List<Message> requireSameOrWider(Map<String, SourceShape> shapes, StoredJob stored, Path directory) {
        List<Message> wider = new ArrayList<>();
        shapes.forEach((source, shape) -> {
            Schema was = stored.shape(source).schema();
            if (!names(was).equals(names(shape.schema()))) {
                throw anotherJob(
                        List.of(Message.of(
                                "the columns of {} were {} and are now {}", source, names(was), names(shape.schema()))),
                        directory);
            }
            for (Column column : shape.schema().columns()) {
                ColumnType type = was.column(column.name()).type();
                Message change = Message.of("the type of {} was {} and is now {}", column.name(), type, column.type());
                if (!column.type().widens(type)) {
                    throw beyondUpgrade(
                            List.of(change.then(", but {} can only widen a stored column", ReadOption.TYPE)),
                            directory);
                } else if (!column.type().equals(type)) {
                    wider.add(change);
                }
            }
        });
        return wider;
    }

    /** Whether a column that a source had has another type now. */
    public static boolean widens(Map<String, SourceShape> shapes, StoredJob stored) {
        return stored.shapes().entrySet().stream().anyMatch(source -> {
            Schema now = shapes.getOrDefault(source.getKey(), source.getValue()).schema();
            return source.getValue().schema().columns().stream()
                    .anyMatch(was -> now.has(was.name())
                            && !now.column(was.name()).type().equals(was.type()));
        });
    }

    /** Whether a query may now give other results for the journal's rows: it has been mended, or an integer that it may divide is a decimal. */
    public static boolean changesResults(JobDefinition job, Map<String, SourceShape> shapes, StoredJob stored) {
        return !mends(job, stored).isEmpty()
                || (job.hasSql()
                        && shapes.entrySet().stream()
                                .anyMatch(source ->
                                        !families(source.getValue()).equals(families(stored.shape(source.getKey())))));
    }

    private static List<ColumnType.Family> families(SourceShape shape) {
        return shape.schema().columns().stream()
                .map(column -> column.type().family())
                .toList();
    }

    private static List<String> names(Schema schema) {
        return schema.columns().stream().map(Column::name).toList();
    }

    /** Some phrases as one, with semicolons between them. */
    public static Message listed(List<Message> phrases) {
        return phrases.stream()
                .reduce((first, next) -> first.then("; {}", next))
                .orElse(Message.EMPTY);
    }

    public static MillraceException anotherJob(List<Message> differences, Path directory) {
        return changed(
                directory,
                "holds",
                differences,
                Message.of("To change the job there, give {}. Or {}", Setting.UPGRADE, otherDirectory(directory)));
    }

    /** For differences that no upgrade can make either. */
    static MillraceException beyondUpgrade(List<Message> differences, Path directory) {
        return changed(
                directory,
                "holds",
                differences,
                Message.of("{} cannot change that, so {}", Setting.UPGRADE, otherDirectory(directory)));
    }

    private static Message otherDirectory(Path directory) {
        return Message.of(
                "name another {}; to run this job over the rows journaled so far, give {} as its input",
                Setting.DIR,
                directory);
    }

    /** One phrase for each setting that is not as it is stored. */
    public static List<Message> all(JobDefinition job, StoredJob stored) {
        return withRetyped(StoredSettings.differences(stored.job(), essence(job), key -> true), job, stored);
    }

    private static MillraceException changed(Path path, String verb, List<Message> differences, Message wayOn) {
        Message message = Message.of("{} {} another job: {}. {}.", path, verb, listed(differences), wayOn);
        return new JobChangedException(
                message, path, differences.stream().map(Message::toString).toList());
    }
}
