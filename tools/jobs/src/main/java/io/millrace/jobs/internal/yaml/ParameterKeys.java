package io.millrace.jobs.internal.yaml;

import io.millrace.jobs.spec.ParameterSpec;
import io.millrace.jobs.spec.SettingException;
import io.millrace.row.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Reads the {@code parameters} of a job file. Each has its default as its value, or else the keys {@code type} and {@code default}. */
public final class ParameterKeys {
    private static final Set<String> KEYS = Set.of("type", "default");

    private ParameterKeys() {}

    /** Takes the whole file. */
    public static List<ParameterSpec> in(YamlKey root) {
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<ParameterSpec> parameters = new ArrayList<>();
        for (YamlKey parameter : root.child("parameters").map(YamlKey::children).orElse(List.of())) {
            if (!taken.add(parameter.key())) {
                throw parameter.refuse("Another parameter is already called '" + parameter.key() + "'. Rename one.");
            }
            parameters.add(read(parameter));
        }
        return parameters;
    }

    private static ParameterSpec read(YamlKey parameter) {
        YamlKey given = parameter;
        ColumnType type = null;
        if (parameter.hasChildren()) {
            type = parameter.child("type").map(DeclaredTypes::typeOf).orElse(null);
            for (YamlKey key : parameter.children()) {
                if (!KEYS.contains(key.key())) {
                    throw key.unknown(KEYS);
                }
            }
            given = parameter.required("default", "with the value that it has until it is set");
        }
        Optional<String> quoted = given.quotedText();
        String value = quoted.orElseGet(given::text);
        try {
            if (type != null) {
                return new ParameterSpec(parameter.key(), type, value);
            }
            return quoted.isPresent()
                    ? ParameterSpec.ofText(parameter.key(), value)
                    : ParameterSpec.of(parameter.key(), value);
        } catch (SettingException e) {
            throw given.refuse(e.message()
                    .then(type == null ? " For another type, put the keys 'type' and 'default' under its name." : ""));
        }
    }
}
