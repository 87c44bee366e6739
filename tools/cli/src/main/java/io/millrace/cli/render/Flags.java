package io.millrace.cli.render;

import io.millrace.cli.option.Option;
import io.millrace.diagnostic.Setting;
import io.millrace.diagnostic.SettingNames;
import io.millrace.jobs.JobSpec;

/** Spells settings in the terms that the command's user knows. */
public final class Flags {
    /** As options and subcommands. */
    public static final SettingNames NAMES = (setting, value) -> {
        String rest = value == null ? "" : " " + value;
        return setting instanceof Setting.Action
                ? "'millrace " + setting.key() + rest + "'"
                : Option.flag(setting) + rest;
    };

    /** As the keys of a job file, and what is done to its directory as subcommands. */
    public static final SettingNames KEYS =
            (setting, value) -> (setting instanceof Setting.Action ? NAMES : JobSpec.KEYS).spell(setting, value);

    private Flags() {}
}
