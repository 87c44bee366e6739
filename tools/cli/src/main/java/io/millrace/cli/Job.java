package io.millrace.cli;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.spelling.Format;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * All that decides the bytes of a run's results, and nothing of how it runs or where it writes.
 *
 * @param sources in the order of the query's
 * @param formats of each of the query's results
 */
record Job(Query query, ZoneId zone, Map<String, Intake> sources, Map<String, Format> formats) {
    static final String TRADES = "trades";
    static final String RESULTS = "results";

    private static final String INPUT = "input ";
    private static final String READING = "reading ";
    private static final String FORMAT = "--format";

    /** Every setting by name, spelled so that equal jobs have equal settings. */
    Map<String, String> settings() {
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put("command", query.command());
        settings.putAll(query.settings());
        sources.forEach(
                (source, intake) -> query.scopeOf(source).put(intake.timing().settings(), settings));
        settings.put("--zone", Zones.spell(zone));
        formats.forEach((result, format) ->
                settings.put(query.scopeOf(result).mark(FORMAT), format.name().toLowerCase(Locale.ROOT)));
        sources.forEach((source, intake) -> {
            for (int i = 0; i < intake.inputs().size(); i++) {
                settings.put(INPUT + numbered(source, i + 1), intake.inputs().get(i));
            }
            if (intake.where() != null) {
                settings.put(whereOf(source), intake.where());
            }
            intake.reading()
                    .forEach((option, value) ->
                            settings.put(query.scopeOf(source).mark(READING + option), value));
        });
        return settings;
    }

    /**
     * The job that has these {@link #settings}.
     *
     * @throws RuntimeException if one is missing or makes no sense
     */
    static Job of(Map<String, String> settings) {
        UnaryOperator<String> required = name -> requireNonNull(settings.get(name), name + " is missing");
        Query query = Query.of(settings);
        Map<String, Intake> sources = new LinkedHashMap<>();
        for (String source : query.sources().keySet()) {
            Map<String, String> own = query.scopeOf(source).own(settings);
            List<String> inputs = IntStream.iterate(1, number -> number + 1)
                    .mapToObj(number -> INPUT + numbered(source, number))
                    .takeWhile(settings::containsKey)
                    .map(required)
                    .toList();
            sources.put(
                    source,
                    new Intake(Timing.of(own), settings.get(whereOf(source)), inputs, Scope.under(READING, own)));
        }
        Map<String, Format> formats = new LinkedHashMap<>();
        for (String result : query.results()) {
            formats.put(
                    result,
                    Format.valueOf(
                            required.apply(query.scopeOf(result).mark(FORMAT)).toUpperCase(Locale.ROOT)));
        }
        return new Job(query, new Zones().convert(required.apply("--zone")), sources, formats);
    }

    private static String whereOf(String source) {
        return new Scope(source).mark("--where");
    }

    /** Names one of a source's inputs or columns. Those of the trades, which most jobs have alone, go by their number. */
    static String numbered(String source, int number) {
        return (source.equals(TRADES) ? "" : source + ".") + number;
    }

    /** One phrase for each setting that is not as in an earlier job, or none if only queries have been {@linkplain #mendsSince mended}. */
    List<String> differencesFrom(Job earlier) {
        if (!query.command().equals(earlier.query.command())) {
            return List.of("the command was " + earlier.query.command() + " and is now " + query.command());
        }
        Job clarified = Clarifications.without(this, earlier);
        return clarified.differences(earlier, name -> !isSql(name)).isEmpty()
                ? List.of()
                : clarified.differences(earlier, name -> true);
    }

    /** One phrase for each query whose text has changed. The engine judges whether its state and columns are still the same. */
    List<String> mendsSince(Job earlier) {
        return differences(earlier, Job::isSql);
    }

    private static boolean isSql(String setting) {
        return setting.equals(Statement.SQL) || setting.endsWith(": " + Statement.SQL);
    }

    private List<String> differences(Job earlier, Predicate<String> among) {
        Map<String, String> then = earlier.settings();
        Map<String, String> now = settings();
        return Stream.concat(then.keySet().stream(), now.keySet().stream())
                .distinct()
                .filter(among)
                .filter(name -> !Objects.equals(then.get(name), now.get(name)))
                .map(name -> difference(
                        name.replace(READING, ""),
                        then.getOrDefault(name, "not given"),
                        now.getOrDefault(name, "not given")))
                .toList();
    }

    /** Of a value that has several lines, the first that differs. */
    private static String difference(String name, String then, String now) {
        if (!then.contains("\n") && !now.contains("\n")) {
            return name + " was " + then + " and is now " + now;
        }
        String[] thenLines = then.split("\n", -1);
        String[] nowLines = now.split("\n", -1);
        int at = Arrays.mismatch(thenLines, nowLines);
        Function<String[], String> line = lines -> at < lines.length ? "\"" + lines[at].strip() + "\"" : "not there";
        return name + ", at its line " + (at + 1) + ", was " + line.apply(thenLines) + " and is now "
                + line.apply(nowLines);
    }

    Intake intake(String source) {
        return requireNonNull(sources.get(source));
    }

    Format format(String result) {
        return requireNonNull(formats.get(result));
    }

    /** The sources that share their late and unreadable rows' outputs. */
    Map<Scope, List<String>> scopes() {
        return sources.keySet().stream()
                .collect(Collectors.groupingBy(query::scopeOf, LinkedHashMap::new, Collectors.toList()));
    }

    Job withFloatingProducts() {
        return query instanceof SqlQuery sql
                ? new Job(
                        new SqlQuery(
                                sql.command(),
                                sql.tables(),
                                sql.statements(),
                                sql.results(),
                                new SqlArithmetic(sql.arithmetic().quotientDecimals(), false)),
                        zone,
                        sources,
                        formats)
                : this;
    }

    boolean hasSql() {
        return query instanceof SqlQuery || sources.values().stream().anyMatch(intake -> intake.where() != null);
    }

    Stream<Timing> timings() {
        return sources.values().stream().map(Intake::timing);
    }
}
