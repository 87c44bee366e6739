package io.millrace.jobs;

import static io.millrace.connectors.output.OutputSettings.LATE;
import static io.millrace.connectors.output.OutputSettings.OUT;
import static io.millrace.connectors.output.OutputSettings.REJECTS;
import static io.millrace.jobs.internal.setting.JobSettings.FORMAT;
import static io.millrace.jobs.internal.setting.JobSettings.FROM;
import static java.util.Objects.requireNonNullElse;

import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Setting;
import io.millrace.jobs.internal.query.EventRange;
import io.millrace.jobs.internal.setting.Values;
import io.millrace.jobs.internal.text.Keys;
import io.millrace.jobs.internal.text.ParameterTexts;
import io.millrace.jobs.internal.text.SpecReader;
import io.millrace.jobs.spec.Execution;
import io.millrace.jobs.spec.OutputSpec;
import io.millrace.jobs.spec.ParameterSpec;
import io.millrace.jobs.spec.SettingException;
import io.millrace.jobs.spec.SettingTexts;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which part of an earlier run to replay, and where its results go.
 *
 * @param dir the run's directory
 * @param from only what followed from rows journaled at or after this
 * @param to stop before the rows journaled at this time
 * @param since only rows whose event time is at or after this, as if no others had come
 * @param until only rows whose event time is before this
 * @param speed keep the pace at which rows arrived, times this; or 0 for as fast as possible
 * @param follow whether to go on as the journal grows, until its run finishes or the replay is stopped
 * @param query whose results to write, if the job has several outputs
 * @param output where they go. Without one they go to stdout, unless only a job file's late or unreadable rows are asked for.
 * @param source whose late and unreadable rows to write, if a job file has several sources
 * @param late a file for late rows
 * @param rejects a file for unreadable rows
 * @param parameters values at which to hold parameters throughout, in place of those that were journaled, by name
 * @param execution how the replay runs
 */
public record ReplaySpec(
        Path dir,
        @Nullable Instant from,
        @Nullable Instant to,
        @Nullable Instant since,
        @Nullable Instant until,
        double speed,
        boolean follow,
        @Nullable String query,
        @Nullable OutputSpec output,
        @Nullable String source,
        @Nullable Path late,
        @Nullable Path rejects,
        Map<String, String> parameters,
        Execution execution) {
    static final Setting QUERY = new Setting("query");
    static final Setting SOURCE = new Setting("source");
    static final Setting TO = new Setting("to");

    private static final Setting SPEED = new Setting("speed");

    /** Checks the range. */
    public ReplaySpec {
        if (from != null && to != null && !from.isBefore(to)) {
            throw new SettingException("{} must be before {}.", FROM, TO);
        }
        EventRange.of(since, until);
        parameters = Map.copyOf(parameters);
    }

    /** All of a run that has one output. */
    public static ReplaySpec of(Path dir, OutputSpec output) {
        return new ReplaySpec(
                dir, null, null, null, null, 0, false, null, output, null, null, null, Map.of(), Execution.DEFAULT);
    }

    /** A replay from settings as a user types them. A time without an offset is in the zone of the run's job. */
    public static ReplaySpec of(Path dir, SettingTexts settings) throws IOException {
        Keys.requireKnown(settings, Keys.OF_REPLAY);
        Execution execution = SpecReader.execution(settings);
        ZoneId zone = StoredRun.open(dir).job().job().zone();
        return new ReplaySpec(
                dir,
                settings.time(FROM, zone),
                settings.time(TO, zone),
                settings.time(ReadOption.SINCE, zone),
                settings.time(ReadOption.UNTIL, zone),
                requireNonNullElse(settings.parsed(SPEED, Values::speed), 0.0),
                settings.isOn(ReadOption.FOLLOW),
                settings.text(QUERY),
                settings.text(OUT) == null && settings.text(FORMAT) == null ? null : SpecReader.output(settings),
                settings.text(SOURCE),
                settings.path(LATE),
                settings.path(REJECTS),
                ParameterSpec.assignments(settings.all(ParameterTexts.PARAM)),
                execution);
    }
}
