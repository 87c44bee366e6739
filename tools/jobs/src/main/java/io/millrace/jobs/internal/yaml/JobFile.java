package io.millrace.jobs.internal.yaml;

import io.millrace.jobs.spec.SettingException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/**
 * A job file's outline: its settings, its named sources and its named queries. Whoever runs it says which other keys
 * there are. A mistake throws {@link SettingException} from the method that meets it.
 */
public final class JobFile {
    private static final Pattern NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");

    private static final int MAX_BYTES = 2 << 20;
    private static final int MAX_TABLES = 1_000;

    private final YamlKey root;
    private final QueryOrder order = new QueryOrder();

    private JobFile(YamlKey root) {
        this.root = root;
    }

    /** Reads a file of YAML in UTF-8. */
    public static JobFile read(Path path) throws IOException {
        if (Files.isDirectory(path)) {
            throw new SettingException("{}", path + " is a directory. Name a job file.");
        }
        JobText text;
        try (InputStream in = Files.newInputStream(path)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new SettingException(
                        "{}",
                        path
                                + " has over 2 MiB, which is the limit for a job file. If it holds rows, name it under 'from' in a job file.");
            }
            StringWriter decoded = new StringWriter();
            new YamlUnicodeReader(new ByteArrayInputStream(bytes)).transferTo(decoded);
            text = new JobText(path, decoded.toString());
        } catch (CharacterCodingException e) {
            throw new SettingException("{}", path + " is not text in UTF-8. Save the job file in that encoding.");
        }
        YamlKey root = new YamlKey(text, String.valueOf(path.getFileName()), 0, text.parse());
        if (!root.hasChildren()) {
            throw root.refuse("This is no job. A job file is YAML with the keys 'sources' and 'queries'.");
        }
        return new JobFile(root);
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
