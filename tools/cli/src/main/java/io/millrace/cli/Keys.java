package io.millrace.cli;

import io.millrace.connectors.input.LayoutException;
import io.millrace.sql.internal.job.DeclaredColumns;
import io.millrace.sql.internal.job.JobFile;
import io.millrace.sql.internal.job.JobFileException;
import io.millrace.sql.internal.job.Setting;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/**
 * The keys of one part of a job file. They are the options of the command line, set through the same converters, so
 * that every option has a key and the two cannot differ.
 */
final class Keys {
    /** A command that a message quotes keeps its options, and so do those that {@code run} takes as well. */
    private static final Pattern OPTION =
            Pattern.compile("'millrace [^']*'|(?<![\\w-])--([a-z]+(?:-[a-z]+)*)(?=( (?:[A-Z]{3}|['\\d]))?)");

    private static final Set<String> FLAGS_ONLY = Set.of("explain", "debug", "help", "query", "source");
    private static final Set<String> IN_SQL = Set.of("every", "slide", "offset", "gap", "by", "before", "tolerance");

    private final JobFile file;
    private final CommandLine line;
    private final Set<String> ownKeys;

    /** @param ownKeys those that are no options, and that the caller reads itself */
    Keys(JobFile file, Object options, String... ownKeys) {
        this.file = file;
        this.line = new CommandLine(options)
                .setExpandAtFiles(false)
                .registerConverter(Path.class, new PathNames())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setAllowOptionsAsOptionParameters(true);
        this.ownKeys = Set.of(ownKeys);
    }

    /** A message with its options called as a job file does. */
    static String reword(String message) {
        return OPTION.matcher(message)
                .replaceAll(found -> Matcher.quoteReplacement(
                        found.group(1) == null || FLAGS_ONLY.contains(found.group(1))
                                ? found.group()
                                : keyOf(found.group()) + (found.group(2) == null ? "" : ":")));
    }

    private static String keyOf(String option) {
        return option.equals("--out") ? "to" : option.substring(2).replace('-', '_');
    }

    private Map<String, OptionSpec> options() {
        Map<String, OptionSpec> options = new TreeMap<>();
        for (OptionSpec option : line.getCommandSpec().options()) {
            options.put(keyOf(option.longestName()), option);
            options.put(option.longestName().substring(2).replace('-', '_'), option);
        }
        return options;
    }

    boolean knows(String key) {
        return ownKeys.contains(key) || options().containsKey(key);
    }

    /**
     * Sets the options from the keys under a setting.
     *
     * @param home says where a key belongs that is unknown here, if anywhere
     */
    void read(Setting section, Function<String, Optional<String>> home) {
        Map<String, OptionSpec> options = options();
        Map<String, Setting> given = new HashMap<>();
        List<String> arguments = new ArrayList<>();
        for (Setting setting : section.children()) {
            OptionSpec option = options.get(setting.key());
            if (option != null) {
                Setting same = given.put(option.longestName(), setting);
                if (same != null) {
                    throw setting.refuse("'" + setting.key() + "' is another name for '" + same.key() + "'. Keep one.");
                }
                values(setting, option).forEach(value -> arguments.add(option.longestName() + "=" + value));
                parse(arguments, setting);
            } else if (!ownKeys.contains(setting.key())) {
                throw unknown(setting, home);
            }
        }
    }

    private JobFileException unknown(Setting setting, Function<String, Optional<String>> home) {
        if (IN_SQL.contains(setting.key())) {
            return setting.refuse(
                    "There is no key '" + setting.key() + "'. A query's SQL gives its windows, ranks and joins.");
        }
        Set<String> known = new TreeSet<>(options().keySet());
        known.addAll(ownKeys);
        return home.apply(setting.key())
                .map(place -> setting.refuse("The key '" + setting.key() + "' belongs " + place + ". Move it there."))
                .orElseGet(() -> setting.unknown(known));
    }

    /** Parsing starts from the defaults, so it takes all arguments so far. A failure is that of the newest. */
    private void parse(List<String> arguments, Setting newest) {
        try {
            line.parseArgs(arguments.toArray(String[]::new));
        } catch (ParameterException e) {
            String problem = Mistakes.ofValue(String.valueOf(e.getMessage()))
                    .replaceFirst("^Invalid value for option '[^']*': ", "");
            throw newest.refuse("The value of '" + newest.key() + "' is wrong: " + problem + ".");
        }
    }

    private List<String> values(Setting setting, OptionSpec option) {
        if (option.type() == Path.class || option.longestName().equals("--out")) {
            return List.of(place(setting, setting.text()));
        }
        return switch (setting.key()) {
            case "type" ->
                setting.hasChildren()
                        ? setting.children().stream()
                                .map(column -> column.key() + "=" + DeclaredColumns.typeOf(column))
                                .toList()
                        : setting.texts();
            case "columns" -> setting.hasChildren() ? List.of() : List.of(String.join(",", setting.texts()));
            case "time", "symbol", "cpus" -> List.of(String.join(",", setting.texts()));
            default -> List.of(setting.text());
        };
    }

    /** An input or output as a command line would give it. */
    String place(Setting setting, String value) {
        return value.equals("-") || value.contains("://")
                ? value
                : checked(
                        setting,
                        () -> file.resolve(PathNames.of("'" + setting.key() + "'", value))
                                .toString());
    }

    /** Lets options from the command line win. */
    void override(List<OptionSpec> flags) {
        for (OptionSpec flag : flags) {
            OptionSpec option = line.getCommandSpec().findOption(flag.longestName());
            if (option != null) {
                Object value = flag.getValue();
                option.setValue(value);
            }
        }
    }

    /** Takes a step, and shows its refusal at the first key that it names, or else at the setting itself. */
    static <T> T checked(Setting setting, Supplier<T> step) {
        try {
            return step.get();
        } catch (CommandException | LayoutException e) {
            String message = String.valueOf(e.getMessage());
            throw OPTION.matcher(message)
                    .results()
                    .filter(found -> found.group(1) != null && setting.hasChildren())
                    .map(MatchResult::group)
                    .flatMap(option -> setting.child(keyOf(option)).stream())
                    .findFirst()
                    .orElse(setting)
                    .refuse(reword(message));
        }
    }

    static void check(Setting setting, Runnable step) {
        checked(setting, () -> {
            step.run();
            return setting;
        });
    }
}
