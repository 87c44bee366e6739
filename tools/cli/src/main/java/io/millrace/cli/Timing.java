package io.millrace.cli;

import io.millrace.EventTime;
import io.millrace.Trigger;
import io.millrace.WindowedFlow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which clock a job goes by, and when its windows give results. What is null was not given, and is left to the engine,
 * whose defaults differ for files and pipes.
 *
 * @param ingest whether a row's time is that of its arrival
 */
record Timing(
        boolean ingest,
        @Nullable Duration outOfOrder,
        @Nullable Duration allowedLateness,
        @Nullable Duration idle,
        @Nullable Duration maxAhead,
        @Nullable Duration early) {

    /** Its options by name, spelled so that equal timings have equal settings. */
    Map<String, String> settings() {
        Map<String, String> settings = new LinkedHashMap<>();
        if (ingest) {
            settings.put("--clock", "ingest");
        }
        Durations.put(settings, "--out-of-order", outOfOrder);
        Durations.put(settings, "--allowed-lateness", allowedLateness);
        Durations.put(settings, "--idle", idle);
        Durations.put(settings, "--max-ahead", maxAhead);
        Durations.put(settings, "--early", early);
        return settings;
    }

    /** The timing of a job that has these settings among its own. */
    static Timing of(Map<String, String> settings) {
        String maxAhead = settings.get("--max-ahead");
        return new Timing(
                settings.containsKey("--clock"),
                Durations.setting(settings, "--out-of-order"),
                Durations.setting(settings, "--allowed-lateness"),
                Durations.setting(settings, "--idle"),
                maxAhead == null ? null : new Durations.Limit().convert(maxAhead),
                Durations.setting(settings, "--early"));
    }

    /** Rows that have no time column go by the clock. */
    EventTime eventTime(@Nullable String column) {
        if (ingest || column == null) {
            return EventTime.ingest();
        }
        EventTime time = EventTime.of(column).doubtPastLeaps();
        time = outOfOrder == null ? time : time.outOfOrder(outOfOrder);
        time = idle == null ? time : time.idle(idle);
        return maxAhead == null ? time : time.maxAhead(maxAhead);
    }

    WindowedFlow apply(WindowedFlow windows) {
        WindowedFlow lenient = allowedLateness == null ? windows : windows.allowedLateness(allowedLateness);
        return early == null ? lenient : lenient.early(Trigger.every(early));
    }

    /** Whether results have the column {@code kind}. */
    boolean showsKind() {
        return allowedLateness != null || early != null;
    }

    /** Whether files hold every window open until they end. */
    boolean makesBatchOfFiles() {
        return !ingest && outOfOrder == null;
    }

    /** Whether files give neither a result nor a late row before their end. */
    boolean writesOnlyAtEndOfFiles() {
        return makesBatchOfFiles() && early == null && maxAhead == null;
    }

    /** A sentence for each option that cannot do what it is meant to where no input is live. */
    List<String> misgivingsAboutFiles() {
        List<String> sentences = new ArrayList<>();
        if (idle != null) {
            sentences.add("--idle does nothing here: it is for pipes, and a file is never quiet.");
        }
        if (allowedLateness != null && makesBatchOfFiles()) {
            sentences.add("--allowed-lateness does nothing here: without --out-of-order, files are a batch, in which"
                    + " no row is late.");
        }
        if (ingest) {
            sentences.add("With --clock ingest, the rows of a file have the time at which they are read.");
        }
        if (early != null) {
            sentences.add("--early goes by the time that reading takes, so a file gives other early results in each"
                    + " run, or none.");
        }
        return sentences;
    }
}
