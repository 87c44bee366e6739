package io.millrace.jobs.internal.store;

import static io.millrace.jobs.internal.setting.JobSettings.DECLARED;
import static io.millrace.jobs.internal.setting.JobSettings.FROM;
import static io.millrace.jobs.internal.setting.JobSettings.QUOTIENT_DECIMALS;
import static io.millrace.jobs.internal.setting.JobSettings.SQL;
import static io.millrace.jobs.internal.setting.JobSettings.WHERE;

import io.millrace.connectors.spelling.ReadOption;
import io.millrace.jobs.internal.text.SpecReader;
import io.millrace.jobs.spec.Query;
import io.millrace.jobs.spec.SettingTexts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Reads the sections of version 2 out of a stored job of version 1, which has a job's settings as the command line spelled them:
 *
 * <pre>
 * job.[OWNER: ][reading ]--OPTION=VALUE   with the owner only in a job file, and for a condition
 * job.[OWNER: ]reading --type COLUMN=TYPE, and for declared columns "reading columns" and "reading column COLUMN"
 * job.input [SOURCE.]N=INPUT              with the source unless it is "trades"
 * column.[SOURCE.]N=NAME TYPE
 * time.SOURCE=NAME                        unless that is "time"; empty if there is none
 * endless.SOURCE=true
 * </pre>
 */
record Version1(Map<String, String> entries) {
    private static final Pattern OPTION = Pattern.compile("(?:reading )?-{1,2}([a-z-]+)");
    private static final Pattern WEEK = Pattern.compile("(?i)\\bweeks?\\b");
    private static final Set<String> SWITCHES = Set.of("fill", "before");

    SettingTexts section(StoredSettings.Section section) {
        String command = entries.getOrDefault("job.command", "");
        String name = section.name();
        String owner = "job." + (command.equals("run") && !name.isEmpty() ? name + ": " : "");
        SettingTexts options = options(owner);
        return switch (section.kind()) {
            case "job" -> job(options, command);
            case "source" ->
                source(
                        command.equals("asof") && name.equals(Query.QUOTES) ? SpecReader.ofQuotes(options) : options,
                        name,
                        owner);
            case "query" -> options.with(SQL, entries.get(owner + "sql"));
            case "shape" -> shape(name);
            default -> options;
        };
    }

    private SettingTexts options(String owner) {
        Map<String, List<String>> byKey = new HashMap<>();
        under(owner).forEach((name, value) -> {
            Matcher option = OPTION.matcher(name);
            if (option.matches()) {
                byKey.put(
                        option.group(1).replace('-', '_'),
                        List.of(SWITCHES.contains(option.group(1)) ? "true" : value));
            }
        });
        return new SettingTexts(byKey);
    }

    private SettingTexts job(SettingTexts options, String command) {
        boolean isSql = entries.containsKey("job.queries");
        return options.with(StoredSettings.COMMAND, command)
                .with(
                        StoredSettings.SOURCES,
                        names(
                                "job.sources",
                                command.equals("asof") ? List.of(Query.TRADES, Query.QUOTES) : List.of(Query.TRADES)))
                .with(StoredSettings.QUERIES, names("job.queries", List.of()))
                .with(StoredSettings.OUTPUTS, names("job.outputs", List.of(Query.RESULTS)))
                .with(QUOTIENT_DECIMALS, 12)
                .with(StoredSettings.FIXED_SCALE_PRODUCTS, isSql)
                .with(
                        StoredSettings.EPOCH_WEEKS,
                        isSql && entries.values().stream().anyMatch(WEEK.asPredicate()));
    }

    private SettingTexts source(SettingTexts options, String name, String owner) {
        List<String> declared = names(owner + "reading columns", List.of()).stream()
                .map(column -> column + "=" + entries.get(owner + "reading column " + column))
                .toList();
        return options.with(FROM, numbered("job.input ", name))
                .with(WHERE, entries.get("job." + name + ": --where"))
                .with(DECLARED, declared)
                .with(
                        ReadOption.TYPE,
                        under(owner + "reading --type ").entrySet().stream()
                                .map(type -> type.getKey() + "=" + type.getValue())
                                .toList());
    }

    private SettingTexts shape(String name) {
        String time = entries.getOrDefault("time." + name, "time");
        return SettingTexts.NONE
                .with(
                        StoredJob.COLUMN,
                        numbered("column.", name).stream()
                                .map(column -> column.replaceFirst(" (\\S+)$", "=$1"))
                                .toList())
                .with(ReadOption.TIME, time.isEmpty() ? null : time)
                .with(StoredJob.ENDLESS, entries.get("endless." + name));
    }

    private List<String> names(String entry, List<String> otherwise) {
        String names = entries.get(entry);
        return names == null ? otherwise : List.of(names.split(",", -1));
    }

    private List<String> numbered(String prefix, String source) {
        return IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> entries.get(prefix + (source.equals(Query.TRADES) ? "" : source + ".") + number))
                .takeWhile(Objects::nonNull)
                .toList();
    }

    private Map<String, String> under(String prefix) {
        return entries.entrySet().stream()
                .filter(entry -> entry.getKey().startsWith(prefix))
                .collect(Collectors.toMap(entry -> entry.getKey().substring(prefix.length()), Map.Entry::getValue));
    }
}
