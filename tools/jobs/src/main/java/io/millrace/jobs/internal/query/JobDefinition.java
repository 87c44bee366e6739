package io.millrace.jobs.internal.query;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.spelling.Format;
import io.millrace.jobs.spec.Query;
import io.millrace.jobs.spec.Revisions;
import io.millrace.jobs.spec.SourceSpec;
import io.millrace.jobs.spec.Timing;
import io.millrace.sql.Sql;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All that decides the bytes of a run's results, and nothing of how it runs or where it writes.
 *
 * @param formats of each result that is written, by its name
 * @param fixedScaleProducts whether SQL's products keep the scale that they had in version 1 of the stored job, since state depends on it
 * @param epochWeeks likewise, whether SQL's windows of weeks start on Thursday
 */
public record JobDefinition(
        Query query,
        ZoneId zone,
        Map<String, SourceSpec> sources,
        Map<String, Format> formats,
        boolean fixedScaleProducts,
        boolean epochWeeks) {
    public SourceSpec source(String name) {
        return requireNonNull(sources.get(name));
    }

    public JobDefinition withSources(BiFunction<String, SourceSpec, SourceSpec> change) {
        Map<String, SourceSpec> changed = new LinkedHashMap<>(sources);
        changed.replaceAll(change);
        return new JobDefinition(query, zone, changed, formats, fixedScaleProducts, epochWeeks);
    }

    /** The same with the quotients, products and weeks that an earlier job's state was made with, unless it asks for other quotients. */
    public JobDefinition withArithmeticOf(JobDefinition earlier) {
        if (query instanceof Query.Sql sql && earlier.query instanceof Query.Sql was) {
            Query kept = sql.quotientDecimals() == null
                    ? new Query.Sql(
                            sql.statements(), was.quotientDecimals(), sql.calendar(), sql.perSource(), sql.parameters())
                    : sql;
            return new JobDefinition(kept, zone, sources, formats, earlier.fixedScaleProducts, earlier.epochWeeks);
        }
        return this;
    }

    /** The same with its sources, queries and outputs in an earlier job's order, where it has just those. Their order shows in late rows. */
    public JobDefinition inOrderOf(JobDefinition earlier) {
        Query ordered = query;
        if (query instanceof Query.Sql sql && earlier.query instanceof Query.Sql was) {
            List<Query.Statement> statements =
                    List.copyOf(inOrderOf(byName(was), byName(sql)).values());
            ordered = readOnlyEarlier(statements)
                    ? new Query.Sql(
                            statements, sql.quotientDecimals(), sql.calendar(), sql.perSource(), sql.parameters())
                    : sql;
        }
        // The first of the sources that share their settings has some for itself.
        boolean areEqual = !scopes().containsKey(Scope.JOB);
        return new JobDefinition(
                ordered,
                zone,
                areEqual ? inOrderOf(earlier.sources, sources) : sources,
                inOrderOf(earlier.formats, formats),
                fixedScaleProducts,
                epochWeeks);
    }

    private static <T> Map<String, T> inOrderOf(Map<String, T> earlier, Map<String, T> given) {
        Map<String, T> ordered = new LinkedHashMap<>(earlier.keySet().equals(given.keySet()) ? earlier : Map.of());
        ordered.putAll(given);
        return ordered;
    }

    private static Map<String, Query.Statement> byName(Query.Sql sql) {
        Map<String, Query.Statement> statements = new LinkedHashMap<>();
        sql.statements().forEach(statement -> statements.put(statement.name(), statement));
        return statements;
    }

    private static boolean readOnlyEarlier(List<Query.Statement> statements) {
        Set<String> read = new HashSet<>();
        for (Query.Statement statement : statements) {
            if (read.contains(statement.name().toLowerCase(Locale.ROOT))) {
                return false;
            }
            read.addAll(Sql.tablesIn(statement.sql()));
        }
        return true;
    }

    public JobDefinition withFloatingProducts() {
        return new JobDefinition(query, zone, sources, formats, false, epochWeeks);
    }

    /** The names of the sources of each scope. */
    public Map<Scope, List<String>> scopes() {
        return sources.keySet().stream()
                .collect(Collectors.groupingBy(name -> Scope.of(query, name), LinkedHashMap::new, Collectors.toList()));
    }

    public boolean hasSql() {
        return query instanceof Query.Sql
                || sources.values().stream()
                        .anyMatch(source -> source.where() != null
                                || (source.corrections() != null
                                        && source.corrections().cancel() != null));
    }

    public boolean hasCorrections() {
        return sources.values().stream().anyMatch(source -> source.corrections() != null);
    }

    /** Whether a source's files are a batch, which holds every window open until they end. */
    public boolean isBatchOfFiles(String source) {
        Timing timing = source(source).timing();
        return !timing.ingest() && timing.outOfOrder() == null;
    }

    /** Those of the query, or of each of its statements. */
    public Stream<Revisions> revisions() {
        if (query instanceof Query.Sql sql) {
            return sql.statements().stream().map(Query.Statement::revisions);
        }
        return query instanceof Query.Windowed windowed ? Stream.of(windowed.revisions()) : Stream.empty();
    }
}
