package io.millrace.connectors.internal.layout.names;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names and words of {@code vendor-names.properties}, which explains its own form. Any thread may call it. */
public final class VendorNames {
    private static final String FILE = "vendor-names.properties";
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{(\\w+)}");
    private static final Properties LISTS = load();
    private static final Map<String, List<Pattern>> COMPILED = new ConcurrentHashMap<>();

    private VendorNames() {}

    private static Properties load() {
        try (InputStream in = requireNonNull(VendorNames.class.getResourceAsStream(FILE), FILE)) {
            Properties lists = new Properties();
            lists.load(new InputStreamReader(in, UTF_8));
            return lists;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The entries under a key. */
    static List<String> list(String key) {
        String entries = REFERENCE
                .matcher(requireNonNull(LISTS.getProperty(key), key))
                .replaceAll(reference ->
                        Matcher.quoteReplacement(list(reference.group(1)).get(0)));
        return List.of(entries.split(" +", -1));
    }

    /** The place of the first entry under a key that matches a {@linkplain UsualNames#plain plain} name, or -1. */
    static int place(String key, String plainName) {
        List<Pattern> patterns = COMPILED.computeIfAbsent(
                key, absent -> list(key).stream().map(Pattern::compile).toList());
        for (int place = 0; place < patterns.size(); place++) {
            if (patterns.get(place).matcher(plainName).matches()) {
                return place;
            }
        }
        return -1;
    }

    /** Whether a word is listed under a key, in any case and decoration. */
    public static boolean hasWord(String key, String word) {
        return place(key, UsualNames.plain(word)) >= 0;
    }

    /** Whether a column's name, or the last step of its path, is listed under a key. */
    public static boolean hasColumn(String key, String column) {
        return place(key, UsualNames.withoutRemark(UsualNames.leaf(column))) >= 0;
    }

    /** Whether any of these columns is listed under a key. */
    public static boolean hasAnyColumn(String key, List<String> columns) {
        return columns.stream().anyMatch(column -> hasColumn(key, column));
    }
}
