package io.millrace.cli;

import io.millrace.diagnostic.Setting;
import io.millrace.diagnostic.SettingNames;

/** Spells settings as the command line does. */
final class Flags {
    static final SettingNames NAMES = (setting, value) -> {
        String rest = value == null ? "" : " " + value;
        return setting instanceof Setting.Action
                ? "'millrace " + setting.key() + rest + "'"
                : "--" + setting.key().replace('_', '-') + rest;
    };

    private Flags() {}
}
