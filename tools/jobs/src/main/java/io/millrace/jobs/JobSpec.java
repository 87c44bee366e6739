package io.millrace.jobs;

import static io.millrace.connectors.output.OutputSettings.OUT;
import static io.millrace.jobs.internal.setting.JobSettings.FROM;
import static io.millrace.jobs.internal.setting.JobSettings.ID;
import static io.millrace.jobs.internal.setting.JobSettings.SQL;
import static io.millrace.jobs.internal.setting.JobSettings.ZONE;

import io.millrace.JournalReader;
import io.millrace.connectors.spelling.Format;
import io.millrace.diagnostic.Setting;
import io.millrace.diagnostic.SettingNames;
import io.millrace.jobs.internal.query.EventRange;
import io.millrace.jobs.internal.query.JobDefinition;
import io.millrace.jobs.internal.query.QueryPlan;
import io.millrace.jobs.internal.query.Scope;
import io.millrace.jobs.internal.text.Keys;
import io.millrace.jobs.internal.text.SpecReader;
import io.millrace.jobs.internal.yaml.CalendarFile;
import io.millrace.jobs.internal.yaml.JobFile;
import io.millrace.jobs.spec.Execution;
import io.millrace.jobs.spec.Measure;
import io.millrace.jobs.spec.OutputSpec;
import io.millrace.jobs.spec.Query;
import io.millrace.jobs.spec.Revisions;
import io.millrace.jobs.spec.SettingException;
import io.millrace.jobs.spec.SettingTexts;
import io.millrace.jobs.spec.SourceSpec;
import io.millrace.jobs.spec.Storage;
import io.millrace.jobs.spec.Windowing;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a job computes, from which inputs, where it writes and how it runs. Immutable. Making one opens nothing, and what is wrong in
 * itself throws {@link SettingException}.
 *
 * <pre>{@code
 * JobSpec fromFile = JobSpec.load(Path.of("desk.yaml"));
 * JobSpec bars = JobSpec.bars(Windowing.every(Duration.ofMinutes(1)), SourceSpec.of("trades.csv"))
 *         .writing(Query.RESULTS, OutputSpec.to("bars.csv"))
 *         .with(Storage.in(Path.of("run/today")));
 * }</pre>
 *
 * @param query what it computes
 * @param zone the zone whose local time aligns windows and spells the results
 * @param sources by the names that the query knows
 * @param outputs where each of the query's results goes, by its name. A statement without one is not written.
 * @param storage where it keeps its journal and checkpoints. Without one it stores nothing, and cannot resume.
 * @param execution how it runs
 * @param file the job file that it was loaded from, which no output may overwrite, and which mistakes in its SQL are placed in
 */
public record JobSpec(
        Query query,
        ZoneId zone,
        Map<String, SourceSpec> sources,
        Map<String, OutputSpec> outputs,
        @Nullable Storage storage,
        Execution execution,
        @Nullable Path file) {
    /** Spells settings as the keys of a job file. */
    public static final SettingNames KEYS =
            (setting, value) -> SettingNames.KEYS.spell(setting.equals(OUT) ? JobFileReader.TO : setting, value);

    /** Checks that the parts suit each other. */
    public JobSpec {
        sources = Collections.unmodifiableMap(new LinkedHashMap<>(sources));
        outputs = Collections.unmodifiableMap(new LinkedHashMap<>(outputs));
        List<String> results = query instanceof Query.Sql sql
                ? sql.statements().stream().map(Query.Statement::name).toList()
                : List.of(Query.RESULTS);
        List<String> read = query instanceof Query.AsOf ? List.of(Query.TRADES, Query.QUOTES) : List.of(Query.TRADES);
        if (outputs.isEmpty() || !results.containsAll(outputs.keySet())) {
            throw new SettingException(
                    "The job has outputs for {}, and its query gives {}. Name one or more of those.",
                    outputs.keySet(),
                    results);
        } else if (query instanceof Query.Sql
                ? sources.isEmpty() || !sources.keySet().stream().allMatch(JobSpec::isName)
                : !List.copyOf(sources.keySet()).equals(read)) {
            throw new SettingException(
                    "The job has the sources {}, and its query needs {}.",
                    sources.keySet(),
                    query instanceof Query.Sql ? "some with names of letters, digits and _" : read);
        }
        JobDefinition definition = new JobDefinition(query, zone, sources, Map.of(), false, false);
        // Where each source has settings of its own, a query may allow for late rows of the others.
        if (definition.scopes().containsKey(Scope.JOB)) {
            sources.values().forEach(source -> definition.revisions().forEach(source.timing()::requireSuited));
            requireSharedFiles(List.copyOf(sources.values()));
        }
        QueryPlan.of(definition);
        if (query instanceof Query.AsOf && definition.source(Query.QUOTES).corrections() != null) {
            throw new SettingException("Only the trades of an as-of join can have an {}.", ID);
        }
        sources.values().forEach(EventRange::requireSound);
        Inputs.requireReadable(sources.values());
        if (storage != null) {
            requireOwnDirectory(storage.dir(), Path.of(""), "the working directory");
            if (file != null) {
                requireOwnDirectory(storage.dir(), file.resolveSibling(""), "the job file's own directory");
            }
        }
    }

    private static void requireSharedFiles(List<SourceSpec> sources) {
        SourceSpec first = sources.get(0);
        for (SourceSpec other : sources) {
            if ((other.late() != null && !other.late().equals(first.late()))
                    || (other.rejects() != null && !other.rejects().equals(first.rejects()))) {
                throw new SettingException(
                        "This job's sources share the files for late and unreadable rows. Name them on the first source.");
            }
        }
    }

    /** The name of a preset's source. One too many gets a name too, so that it is refused. */
    private static String sourceName(int place) {
        return place < 2 ? List.of(Query.TRADES, Query.QUOTES).get(place) : "source " + (place + 1);
    }

    private static void requireOwnDirectory(Path dir, Path taken, String what) {
        if (dir.toAbsolutePath().normalize().equals(taken.toAbsolutePath().normalize()) && !JournalReader.exists(dir)) {
            throw new SettingException(
                    "The {} is {}, which would fill with the run's files. Give the run a directory of its own, such as run/today.",
                    Setting.DIR,
                    what);
        }
    }

    /**
     * Reads a job file. Its paths are relative to it.
     *
     * @throws SettingException for a mistake in the file, with its line
     */
    public static JobSpec load(Path file) throws IOException {
        return load(file, SettingTexts.NONE);
    }

    /** Like {@link #load(Path)}, with settings that win over the keys at the top of the file. */
    public static JobSpec load(Path file, SettingTexts overrides) throws IOException {
        return new JobFileReader(file, overrides).read();
    }

    /** Open, high, low, close, volume and VWAP for each symbol and window, to stdout. */
    public static JobSpec bars(Windowing windows, SourceSpec trades) {
        return of(new Query.Bars(windows, Revisions.NONE), trades);
    }

    /** The busiest symbols of each window, to stdout. */
    public static JobSpec top(int count, Measure by, Windowing windows, SourceSpec trades) {
        return of(new Query.Top(count, by, windows, Revisions.NONE), trades);
    }

    /** Each trade with the newest quote at or before its time, to stdout. */
    public static JobSpec asOf(SourceSpec trades, SourceSpec quotes) {
        return of(new Query.AsOf(Query.Match.AT_OR_BEFORE, List.of(), null), trades, quotes);
    }

    /** A preset over its trades, and for an as-of join its quotes. It writes to stdout, in UTC, and stores nothing. */
    public static JobSpec of(Query preset, SourceSpec... tradesAndQuotes) {
        Map<String, SourceSpec> sources = new LinkedHashMap<>();
        Stream.of(tradesAndQuotes).forEach(source -> sources.put(sourceName(sources.size()), source));
        return new JobSpec(
                preset,
                ZoneOffset.UTC,
                sources,
                Map.of(Query.RESULTS, OutputSpec.to(OutputSpec.STDOUT)),
                null,
                Execution.DEFAULT,
                null);
    }

    /**
     * A preset, from settings as a user types them. They hold for all of its sources, but a condition and corrections are for the trades alone.
     *
     * @param name {@code bars}, {@code top} or {@code asof}
     * @param inputs those of the trades, and for an as-of join then those of the quotes
     */
    public static JobSpec ofPreset(String name, List<List<String>> inputs, SettingTexts given) {
        SettingTexts settings = CalendarFile.inline(given);
        Map<String, SettingTexts> sources = new LinkedHashMap<>();
        for (List<String> own : inputs) {
            SettingTexts texts = sources.isEmpty() ? settings : SpecReader.ofQuotes(settings);
            sources.put(sourceName(sources.size()), texts.with(FROM, own));
        }
        return ofShared(SpecReader.preset(name, settings), Query.RESULTS, sources, settings);
    }

    /**
     * One SQL query, from settings as a user types them. They hold for all of its tables, but a condition and corrections are for the first alone.
     *
     * @param inputs those of each table, by its name
     */
    public static JobSpec ofSql(String sql, Map<String, List<String>> inputs, SettingTexts given) {
        SettingTexts settings = CalendarFile.inline(given);
        String name =
                inputs.keySet().stream().anyMatch(Query.RESULTS::equalsIgnoreCase) ? "the results" : Query.RESULTS;
        Map<String, SettingTexts> sources = new LinkedHashMap<>();
        inputs.forEach((table, own) -> sources.put(
                table, SpecReader.ofTable(settings, table, inputs.keySet()).with(FROM, own)));
        return ofShared(
                SpecReader.sql(List.of(SpecReader.statement(name, settings.with(SQL, sql))), settings, false),
                name,
                sources,
                settings);
    }

    private static JobSpec ofShared(
            Query query, String result, Map<String, SettingTexts> texts, SettingTexts settings) {
        Keys.requireKnown(settings, Keys.OF_PRESETS);
        Map<String, SourceSpec> sources = new LinkedHashMap<>();
        texts.forEach((name, own) -> sources.put(
                name,
                sources.isEmpty()
                        ? SpecReader.source(own, settings.zone(ZONE))
                        : SpecReader.source(own, settings.zone(ZONE))
                                .where(null)
                                .corrected(null)));
        return new JobSpec(
                query,
                settings.zone(ZONE),
                sources,
                Map.of(result, SpecReader.output(settings)),
                SpecReader.storage(settings),
                SpecReader.execution(settings),
                null);
    }

    /** Whether a source or a statement may have this name, which SQL then needs no quotes for. */
    public static boolean isName(String name) {
        return JobFile.isName(name);
    }

    /** The same, with one of its results written to another place. */
    public JobSpec writing(String result, OutputSpec output) {
        Map<String, OutputSpec> changed = new LinkedHashMap<>(outputs);
        changed.put(result, output);
        return new JobSpec(query, zone, sources, changed, storage, execution, file);
    }

    /** The same in another zone. */
    public JobSpec in(ZoneId other) {
        return new JobSpec(query, other, sources, outputs, storage, execution, file);
    }

    /** The same with a directory, in which it resumes. */
    public JobSpec with(Storage other) {
        return new JobSpec(query, zone, sources, outputs, other, execution, file);
    }

    /** The same, run in another way. */
    public JobSpec with(Execution other) {
        return new JobSpec(query, zone, sources, outputs, storage, other, file);
    }

    JobDefinition definition() {
        Map<String, Format> formats = new LinkedHashMap<>();
        outputs.forEach((name, output) -> formats.put(name, output.askedFormat().orElse(Format.CSV)));
        return new JobDefinition(query, zone, sources, formats, false, false);
    }
}
