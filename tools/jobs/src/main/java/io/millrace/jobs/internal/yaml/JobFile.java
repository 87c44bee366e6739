package io.millrace.jobs.internal.yaml;

import io.millrace.jobs.spec.SettingException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * A job file's outline: its settings, its named sources and its named queries. Whoever runs it says which other keys
 * there are. A mistake throws {@link SettingException} from the method that meets it.
 */
public final class JobFile {
    private static final Pattern NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");

    private static final YamlText.Subject SUBJECT = new YamlText.Subject(
            "job",
            "'sources' and 'queries'",
            "If it holds rows, name it under 'from' in a job file.",
            "A job has only keys under the names of its sources and queries.",
            "For stdin or stdout, write \"-\" in quotes.",
            "Check the indentation, and put SQL on the lines after 'sql: |'.");
    private static final int MAX_TABLES = 1_000;

    private final YamlKey root;
    private final QueryOrder order = new QueryOrder();

    private JobFile(YamlKey root) {
        this.root = root;
    }

    /** Reads a file of YAML in UTF-8. */
    public static JobFile read(Path path) throws IOException {
        return new JobFile(YamlText.read(path, SUBJECT));
    }

    /** The whole file, whose children are the top keys. */
    public YamlKey root() {
        return root;
    }

    /** The sources, as in the file. */
    public List<YamlKey> sources() {
        return named(tables("sources", "with a name for each input"), List.of());
    }

    /** The queries, each after those that it reads. */
    public List<YamlKey> queries() {
        return order.of(named(declaredQueries(), sources()));
    }

    /** The queries as in the file, with nothing checked. */
    public List<YamlKey> declaredQueries() {
        return tables("queries", "with a name for each query");
    }

    private List<YamlKey> tables(String key, String purpose) {
        YamlKey section = root.required(key, purpose);
        List<YamlKey> tables = section.children();
        if (tables.size() > MAX_TABLES) {
            throw section.refuse("A job can have up to 1,000 " + key + ", and this has " + tables.size()
                    + ". Split it into several jobs.");
        }
        return tables;
    }

    /** Whether another query reads this one. */
    public boolean isRead(YamlKey query) {
        return declaredQueries().stream().anyMatch(other -> order.reads(other, query));
    }

    /** A query's SQL. */
    public static YamlKey sqlOf(YamlKey query) {
        return query.required("sql", "with a SELECT");
    }

    /** Whether SQL can call a table by this name without quotes, reserved words aside. */
    public static boolean isName(String name) {
        return NAME.matcher(name).matches();
    }

    private static List<YamlKey> named(List<YamlKey> tables, List<YamlKey> others) {
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        others.forEach(other -> taken.add(other.key()));
        for (YamlKey table : tables) {
            if (!isName(table.key())) {
                throw table.refuse(
                        "'" + table.key() + "' is no name for SQL. Use letters, digits and _, and no digit first.");
            }
            if (!taken.add(table.key())) {
                throw table.refuse("Another source or query is already called '" + table.key() + "'. Rename one.");
            }
        }
        return tables;
    }
}
