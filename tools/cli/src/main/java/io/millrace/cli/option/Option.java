package io.millrace.cli.option;

import io.millrace.diagnostic.Setting;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Model.OptionSpec;

/**
 * One option of a command. Its value stays text until whoever owns the setting reads it.
 *
 * @param label what help calls its value, or empty for a switch
 */
public record Option(Setting setting, String label, String help) {
    public Option(String key, String label, String help) {
        this(new Setting(key), label, help);
    }

    /** One option for each line, which is as help shows it: the flag and any label, two or more spaces, and what it does. */
    public static List<Option> table(String lines) {
        return lines.lines()
                .map(line -> {
                    String[] columns = line.split(" {2,}", 2);
                    String[] words = columns[0].replaceFirst("^-+", "").split(" ", 2);
                    return new Option(words[0].replace('-', '_'), words.length == 1 ? "" : words[1], columns[1]);
                })
                .toList();
    }

    /** As a user types it, such as {@code --out-of-order} or {@code -n}. */
    public static String flag(Setting setting) {
        return (setting.key().length() == 1 ? "-" : "--") + setting.key().replace('_', '-');
    }

    public OptionSpec spec() {
        OptionSpec.Builder spec = OptionSpec.builder(flag(setting)).description(help);
        if (label.isEmpty()) {
            return spec.type(boolean.class).build();
        }
        // Only these can be given several times.
        return spec.paramLabel(label)
                .type(Set.of("param", "type", "warm_up").contains(setting.key()) ? String[].class : String.class)
                .build();
    }
}
