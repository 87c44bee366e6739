package io.millrace.jobs.internal.text;

import static io.millrace.jobs.internal.setting.JobSettings.BEFORE;
import static io.millrace.jobs.internal.setting.JobSettings.BY;
import static io.millrace.jobs.internal.setting.JobSettings.CLOCK;
import static io.millrace.jobs.internal.setting.JobSettings.DECLARED;
import static io.millrace.jobs.internal.setting.JobSettings.EARLY;
import static io.millrace.jobs.internal.setting.JobSettings.EVERY;
import static io.millrace.jobs.internal.setting.JobSettings.FILL;
import static io.millrace.jobs.internal.setting.JobSettings.FROM;
import static io.millrace.jobs.internal.setting.JobSettings.N;
import static io.millrace.jobs.internal.setting.JobSettings.OFFSET;
import static io.millrace.jobs.internal.setting.JobSettings.QUOTIENT_DECIMALS;
import static io.millrace.jobs.internal.setting.JobSettings.SLIDE;
import static io.millrace.jobs.internal.setting.JobSettings.SQL;
import static io.millrace.jobs.internal.setting.JobSettings.STATE_TTL;
import static io.millrace.jobs.internal.setting.JobSettings.TOLERANCE;
import static io.millrace.jobs.internal.setting.JobSettings.WHERE;

import io.millrace.diagnostic.Setting;
import io.millrace.jobs.internal.setting.Durations;
import io.millrace.jobs.spec.Query;
import io.millrace.jobs.spec.Revisions;
import io.millrace.jobs.spec.SettingTexts;
import io.millrace.jobs.spec.SourceSpec;
import io.millrace.jobs.spec.Timing;
import io.millrace.jobs.spec.Windowing;
import io.millrace.row.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the parts of a job as the settings that {@link SpecReader} makes them from. Equal parts are spelled alike. */
public final class SpecWriter {
    private SpecWriter() {}

    /** The command that asks for a query. */
    public static String command(Query query) {
        if (query instanceof Query.Sql sql) {
            return sql.perSource() ? "run" : "sql";
        }
        return query instanceof Query.Bars ? "bars" : query instanceof Query.Top ? "top" : "asof";
    }

    /** A query's own settings, without those of its statements. */
    public static SettingTexts of(Query query) {
        SettingTexts texts = SettingTexts.NONE;
        if (query instanceof Query.Top top) {
            texts = texts.with(N, top.count()).with(BY, top.by());
        } else if (query instanceof Query.AsOf join) {
            texts = texts.with(BEFORE, ifOn(join.before())).with(TOLERANCE, join.tolerance());
        } else if (query instanceof Query.Sql sql) {
            texts = texts.with(QUOTIENT_DECIMALS, sql.quotientDecimals());
        }
        return query instanceof Query.Windowed windowed
                ? with(with(texts, windowed.windows()), windowed.revisions())
                : texts;
    }

    private static SettingTexts with(SettingTexts texts, Windowing windows) {
        if (windows instanceof Windowing.Fixed fixed) {
            return texts.with(EVERY, fixed.every())
                    .with(SLIDE, fixed.slide())
                    .with(OFFSET, fixed.offset().isZero() ? null : fixed.offset())
                    .with(FILL, ifOn(fixed.fill()));
        }
        return texts.with(
                windows.setting(),
                windows instanceof Windowing.Sessions sessions
                        ? sessions.gap()
                        : ((Windowing.Threshold) windows).amount());
    }

    private static SettingTexts with(SettingTexts texts, Revisions revisions) {
        return texts.with(Setting.ALLOWED_LATENESS, revisions.allowedLateness()).with(EARLY, revisions.early());
    }

    public static SettingTexts of(Query.Statement statement) {
        return with(SettingTexts.NONE.with(SQL, statement.sql()), statement.revisions())
                .with(STATE_TTL, statement.stateTtl());
    }

    /** A source's settings, without its files for late and unreadable rows. */
    public static SettingTexts of(SourceSpec source) {
        Timing timing = source.timing();
        Schema declared = source.declared();
        return SettingTexts.NONE
                .with(FROM, source.inputs())
                .with(CLOCK, timing.ingest() ? "ingest" : null)
                .with(Setting.OUT_OF_ORDER, timing.outOfOrder())
                .with(Setting.IDLE, timing.idle())
                .with(Setting.MAX_AHEAD, timing.maxAhead() == null ? null : Durations.spellLimit(timing.maxAhead()))
                .with(WHERE, source.where())
                .with(DECLARED, declared == null ? null : of(declared))
                .overriddenBy(ReadOptionTexts.write(source.reading()));
    }

    /** Texts such as {@code price=decimal(18,4)}. */
    public static List<String> of(Schema schema) {
        return schema.columns().stream()
                .map(column -> column.name() + "=" + column.type())
                .toList();
    }

    private static @Nullable Boolean ifOn(boolean on) {
        return on ? Boolean.TRUE : null;
    }
}
