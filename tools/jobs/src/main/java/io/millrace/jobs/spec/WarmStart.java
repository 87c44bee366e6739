package io.millrace.jobs.spec;

import io.millrace.diagnostic.Setting;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The earlier runs whose rows give a new directory its first state, with no result written.
 *
 * @param runs their directories, oldest first
 * @param until the time that event time then moves on to, so that the windows which end by then are not written either
 * @see io.millrace.EngineBuilder#warmUp(List)
 */
public record WarmStart(List<Path> runs, @Nullable Instant until) {
    /** The setting for {@link #until}. */
    public static final Setting UNTIL = new Setting("warm_until", "until");

    /** Refuses an empty list. */
    public WarmStart {
        runs = List.copyOf(runs);
        if (runs.isEmpty()) {
            throw new SettingException("{} needs {}, which names the earlier runs.", UNTIL, Setting.WARM_UP);
        }
    }
}
