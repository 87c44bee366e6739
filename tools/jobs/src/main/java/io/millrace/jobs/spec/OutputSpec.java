package io.millrace.jobs.spec;

import static io.millrace.connectors.output.OutputSettings.OUT;
import static io.millrace.jobs.internal.setting.JobSettings.FORMAT;

import io.millrace.connectors.RowOutput;
import io.millrace.connectors.spelling.Format;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a query's results go.
 *
 * @param to a path, which may hold {@code {date}}; {@link #STDOUT}, {@code kafka://HOST:PORT/TOPIC} or {@code chronicle://PATH}
 * @param format without it, JSON Lines for a topic or a name such as {@code x.jsonl}, Parquet for {@code x.parquet}, a table on a terminal, and else CSV. A queue takes none.
 */
public record OutputSpec(String to, @Nullable Format format) {
    /** What stands for stdout. */
    public static final String STDOUT = "-";

    /** Refuses what cannot be written. */
    public OutputSpec {
        if (RowOutput.isTopic(to)) {
            if (format == Format.TABLE) {
                throw new SettingException("A table cannot be written to Kafka. Give {} or csv.", FORMAT.to("jsonl"));
            }
            if (format == Format.PARQUET) {
                throw new SettingException("Parquet cannot be written to Kafka. Give {} or csv.", FORMAT.to("jsonl"));
            }
        } else if (isQueue(to)) {
            if (format != null) {
                throw new SettingException("{} takes documents of Chronicle's wire. Leave out {}.", to, FORMAT);
            }
        } else if (to.endsWith("/")) {
            throw new SettingException("{} names a directory. Name a file, as in {}results.csv.", OUT.to(to), to);
        } else {
            SettingTexts.NONE.with(OUT, to).path(OUT);
        }
    }

    private static boolean isQueue(String place) {
        try {
            return RowOutput.queueOf(place).isPresent();
        } catch (IllegalArgumentException e) {
            throw new SettingException("{}", e);
        }
    }

    /** A place, in the format that its name stands for. */
    public static OutputSpec to(String place) {
        return new OutputSpec(place, null);
    }

    /** The format that was asked for in words, or by the name of the place. */
    public Optional<Format> askedFormat() {
        return Optional.ofNullable(format).or(() -> RowOutput.formatOf(to));
    }
}
