package io.millrace.jobs.internal.text;

import io.millrace.diagnostic.Setting;
import io.millrace.jobs.spec.ParameterSpec;
import io.millrace.jobs.spec.SettingException;
import io.millrace.jobs.spec.SettingTexts;
import io.millrace.row.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A job's parameters as the values of one setting, each {@code NAME=DEFAULT} or {@code NAME:TYPE=DEFAULT}. */
public final class ParameterTexts {
    public static final Setting PARAM = new Setting("param", "parameters");

    private ParameterTexts() {}

    public static SettingTexts write(List<ParameterSpec> parameters) {
        List<String> texts = parameters.stream()
                .map(each -> each.name() + ":" + each.type() + "=" + each.defaultValue())
                .toList();
        return SettingTexts.NONE.with(PARAM, texts.isEmpty() ? null : texts);
    }

    static List<ParameterSpec> read(SettingTexts texts) {
        List<ParameterSpec> parameters = new ArrayList<>();
        ParameterSpec.assignments(texts.all(PARAM)).forEach((declaration, value) -> {
            String[] parts = declaration.split(":", 2);
            parameters.add(
                    parts.length == 1
                            ? ParameterSpec.of(parts[0], value)
                            : new ParameterSpec(parts[0], typeOf(parts[1]), value));
        });
        return parameters;
    }

    private static ColumnType typeOf(String spelled) {
        try {
            return ColumnType.parse(spelled);
        } catch (IllegalArgumentException e) {
            throw new SettingException("{}: {}.", PARAM, e);
        }
    }

    /** The same parameters, with the defaults that some settings give in place of their own. */
    public static List<ParameterSpec> overridden(List<ParameterSpec> declared, SettingTexts overrides) {
        Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        values.putAll(ParameterSpec.assignments(overrides.all(PARAM)));
        List<ParameterSpec> parameters = new ArrayList<>();
        for (ParameterSpec each : declared) {
            String value = values.remove(each.name());
            parameters.add(value == null ? each : new ParameterSpec(each.name(), each.type(), value));
        }
        if (!values.isEmpty()) {
            throw new SettingException(
                    "The job file has no parameter '{}'. Under 'parameters' it declares {}.",
                    values.keySet().iterator().next(),
                    declared.isEmpty()
                            ? "none"
                            : declared.stream().map(ParameterSpec::name).collect(Collectors.joining(", ")));
        }
        return parameters;
    }
}
