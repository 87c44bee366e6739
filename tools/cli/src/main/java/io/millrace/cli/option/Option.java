package io.millrace.cli.option;

import io.millrace.diagnostic.Setting;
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

    /** As a user types it, such as {@code --out-of-order} or {@code -n}. */
    public static String flag(Setting setting) {
        return (setting.key().length() == 1 ? "-" : "--") + setting.key().replace('_', '-');
    }

    public OptionSpec spec() {
        OptionSpec.Builder spec = OptionSpec.builder(flag(setting)).description(help);
        if (label.isEmpty()) {
            return spec.type(boolean.class).build();
        }
        // Only a type can be given several times.
        return spec.paramLabel(label)
                .type(setting.key().equals("type") ? String[].class : String.class)
                .build();
    }
}
