package io.millrace.diagnostic;

import org.jspecify.annotations.Nullable;

/** Spells settings in the terms that a user gave them in. */
@FunctionalInterface
public interface SettingNames {
    /** For a Java program: {@code state} or {@code state(StateBackend.ROCKSDB)}. */
    SettingNames METHODS =
            (setting, value) -> setting.method() + (value == null ? "" : "(" + setting.inJava(value) + ")");

    /** For a job file: {@code idle} or {@code idle: 5s}. */
    SettingNames KEYS = (setting, value) -> setting instanceof Setting.Action
            ? METHODS.spell(setting, value)
            : setting.key() + (value == null ? "" : ": " + value);

    /** A setting with a value, or alone if that is null. */
    String spell(Setting setting, @Nullable String value);
}
