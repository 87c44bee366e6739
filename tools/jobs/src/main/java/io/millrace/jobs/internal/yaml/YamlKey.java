package io.millrace.jobs.internal.yaml;

import io.millrace.jobs.spec.SettingException;
import io.millrace.sql.query.SqlException;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.snakeyaml.engine.v2.nodes.CollectionNode;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** A key of a YAML file with its value. Asking for a value in a form that it lacks throws {@link SettingException}. */
public final class YamlKey {
    private final YamlText file;
    private final String key;
    private final int place;
    private final Node value;

    YamlKey(YamlText file, String key, int place, Node value) {
        this.file = file;
        this.key = key;
        this.place = place;
        this.value = value;
    }

    /** The key, which for a source or query is its name. */
    public String key() {
        return key;
    }

    /** The one value, as it was spelled. */
    public String text() {
        return textOf(value);
    }

    /** The one value if it is in quotes, where it may be empty. */
    Optional<String> quotedText() {
        return value instanceof ScalarNode scalar && !scalar.isPlain()
                ? Optional.of(scalar.getValue())
                : Optional.empty();
    }

    /** The values of a list, or the one value. */
    public List<String> texts() {
        if (value instanceof SequenceNode list && !list.getValue().isEmpty()) {
            return list.getValue().stream().map(this::textOf).toList();
        }
        return List.of(text());
    }

    /** The values of a list, or the one value, each as this key at its own line. */
    List<YamlKey> items() {
        return isEmpty()
                ? List.of()
                : value instanceof SequenceNode list
                        ? list.getValue().stream()
                                .map(item -> new YamlKey(file, key, YamlText.placeOf(item), item))
                                .toList()
                        : List.of(this);
    }

    /** Whether nothing is written after the key, or an empty list or mapping. */
    boolean isEmpty() {
        return value instanceof CollectionNode<?> several
                ? several.getValue().isEmpty()
                : value instanceof ScalarNode scalar && scalar.getValue().isBlank();
    }

    private String textOf(Node node) {
        if (!(node instanceof ScalarNode scalar)) {
            throw refuse("'" + key + "' takes a value here, and not "
                    + (node instanceof MappingNode ? "keys of its own." : "this list."));
        }
        if (scalar.getValue().isBlank()) {
            throw refuse("'" + key + "' has no value. Give one, or leave the key out.");
        }
        return scalar.getValue();
    }

    /** Whether the value is made of keys. */
    public boolean hasChildren() {
        return value instanceof MappingNode;
    }

    /** The keys under this one, in order. A repeated key is refused. */
    public List<YamlKey> children() {
        if (!(value instanceof MappingNode mapping) || mapping.getValue().isEmpty()) {
            throw refuse("'" + key + "' needs keys under it, each on a line of its own as 'key: value'.");
        }
        Map<String, YamlKey> children = new LinkedHashMap<>();
        for (NodeTuple pair : mapping.getValue()) {
            int at = YamlText.placeOf(pair.getKeyNode());
            if (!(pair.getKeyNode() instanceof ScalarNode name)) {
                throw file.refuse(at, "A key must be a name.");
            }
            YamlKey first =
                    children.putIfAbsent(name.getValue(), new YamlKey(file, name.getValue(), at, pair.getValueNode()));
            if (first != null) {
                throw file.refuse(
                        at, "'" + first.key + "' is already given on line " + file.lineOf(first.place) + ". Keep one.");
            }
        }
        return List.copyOf(children.values());
    }

    /** The key of this name under this one. */
    public Optional<YamlKey> child(String name) {
        return children().stream().filter(child -> child.key.equals(name)).findFirst();
    }

    /** The same, for a key that must be there. The purpose ends the sentence "It needs the key, ...". */
    public YamlKey required(String name, String purpose) {
        return child(name).orElseThrow(() -> refuse("'" + key + "' needs the key '" + name + "', " + purpose + "."));
    }

    /** An error for a key that is none of these, which names the nearest. */
    public SettingException unknown(Collection<String> known) {
        LevenshteinDistance distance = LevenshteinDistance.getDefaultInstance();
        String spelled = key.toLowerCase(Locale.ROOT);
        String nearest = known.stream()
                .min(Comparator.comparingDouble((String other) ->
                        (double) distance.apply(spelled, other) / Math.max(spelled.length(), other.length())))
                .orElseThrow();
        return refuse("There is no key '" + key + "' here. The nearest is '" + nearest + "', and the keys are "
                + String.join(", ", new TreeSet<>(known)) + ".");
    }

    /** An error at this key's line. */
    public SettingException refuse(Object problem) {
        return file.refuse(place, problem);
    }

    /** An error in the SQL that is this key's value, at its line and column in the file. */
    public SettingException locate(SqlException mistake) {
        return value instanceof ScalarNode sql
                ? file.refuseExactly(file.placeIn(sql, mistake.line(), mistake.column()), mistake.problem())
                : refuse(mistake.problem());
    }
}
