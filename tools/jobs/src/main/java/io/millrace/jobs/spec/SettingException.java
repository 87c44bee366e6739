package io.millrace.jobs.spec;

import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.error.MillraceException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A job's settings are wrong in themselves, or do not suit each other. Nothing has been read or written. */
public class SettingException extends MillraceException {
    private static final long serialVersionUID = 1;

    /** Makes one whose message is as {@link Message#of} makes it. */
    public SettingException(String template, @Nullable Object... arguments) {
        super(Message.of(template, arguments), null);
    }

    static void requirePositive(Setting setting, @Nullable Duration given) {
        if (given != null && (given.isZero() || given.isNegative())) {
            throw new SettingException("{} must be longer than 0.", setting);
        }
    }

    static void requireNone(Setting setting, @Nullable Duration given, Object other, Object reason) {
        if (given != null) {
            throw new SettingException("{} cannot go with {}: {}. Leave one out.", setting, other, reason);
        }
    }

    /** The text of one setting is no value of it. */
    public static final class WrongValue extends SettingException {
        private static final long serialVersionUID = 1;

        private final transient Setting setting;
        private final String problem;

        WrongValue(Setting setting, String problem) {
            super("The value of '{}' is wrong: {}.", setting, problem);
            this.setting = setting;
            this.problem = problem;
        }

        /** The setting that was given the text. */
        public Setting setting() {
            return setting;
        }

        /** What is wrong with the text and how to write it, with no full stop. */
        public String problem() {
            return problem;
        }
    }
}
