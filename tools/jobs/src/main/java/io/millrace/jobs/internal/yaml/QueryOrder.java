package io.millrace.jobs.internal.yaml;

import io.millrace.jobs.spec.SettingException;
import io.millrace.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds which queries read which. The planner has the last word: it refuses to read one which is not there yet. */
final class QueryOrder {
    /** The tables that each query reads, by its name. */
    private final Map<String, Set<String>> tables = new HashMap<>();

    /** Each query after those that it reads, and otherwise as in the file. */
    List<YamlKey> of(List<YamlKey> queries) {
        List<YamlKey> waiting = new ArrayList<>(queries);
        List<YamlKey> ordered = new ArrayList<>();
        Set<String> unplaced = queries.stream().map(QueryOrder::nameOf).collect(Collectors.toCollection(HashSet::new));
        while (!waiting.isEmpty()) {
            YamlKey next = waiting.stream()
                    .filter(query -> tablesOf(query).stream()
                            .noneMatch(table -> unplaced.contains(table) && !table.equals(nameOf(query))))
                    .findFirst()
                    .orElseThrow(() -> circleIn(waiting));
            waiting.remove(next);
            unplaced.remove(nameOf(next));
            ordered.add(next);
        }
        return ordered;
    }

    boolean reads(YamlKey reader, YamlKey table) {
        return !reader.key().equals(table.key()) && tablesOf(reader).contains(nameOf(table));
    }

    private Set<String> tablesOf(YamlKey reader) {
        return tables.computeIfAbsent(
                reader.key(), name -> Sql.tablesIn(JobFile.sqlOf(reader).text()));
    }

    private static String nameOf(YamlKey query) {
        return query.key().toLowerCase(Locale.ROOT);
    }

    private Optional<YamlKey> firstReadBy(YamlKey reader, List<YamlKey> queries) {
        return queries.stream().filter(other -> reads(reader, other)).findFirst();
    }

    /** Each of these queries reads another of them. */
    private SettingException circleIn(List<YamlKey> queries) {
        List<YamlKey> path = new ArrayList<>();
        YamlKey at = queries.get(0);
        while (!path.contains(at)) {
            path.add(at);
            at = firstReadBy(at, queries).orElseThrow();
        }
        path.add(at);
        String circle = path.stream()
                .skip(path.indexOf(at))
                .map(query -> "'" + query.key() + "'")
                .collect(Collectors.joining(" reads "));
        return at.refuse("Queries read one another in a circle: " + circle + ". Let one read a source instead.");
    }
}
