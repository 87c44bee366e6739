package io.millrace.jobs.spec;

import io.millrace.jobs.internal.setting.Durations;
import io.millrace.jobs.internal.setting.Values;
import java.time.Duration;

/** How much of a journal to keep, beyond what its checkpoints need. */
public sealed interface Retention {
    /**
     * Reads an age such as {@code 7d}, or a size such as {@code 10g}.
     *
     * @throws IllegalArgumentException if it is neither, or could be both
     */
    static Retention parse(String text) {
        if (text.matches("\\d{1,6}m")) {
            long number = Long.parseLong(text.substring(0, text.length() - 1));
            throw new IllegalArgumentException(
                    "'" + text + "' could be minutes or mebibytes; write " + number * 60 + "s or " + number + "mb");
        }
        if (text.matches("\\d+(d|h|s|ms|us|ns)")) {
            return new Age(Durations.parse(text));
        }
        try {
            return new Size(Values.bytes(text));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "'" + text + "' is neither an age, as in 12h or 7d, nor a size, as in 500mb or 10g", e);
        }
    }

    /**
     * By age.
     *
     * @param keep how far back the journal is to reach
     */
    record Age(Duration keep) implements Retention {}

    /**
     * By size.
     *
     * @param keepBytes how large the journal may be
     */
    record Size(long keepBytes) implements Retention {}
}
