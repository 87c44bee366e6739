package io.millrace.jobs.internal.text;

import static io.millrace.jobs.internal.setting.JobSettings.BY;
import static io.millrace.jobs.internal.setting.JobSettings.CANCEL;
import static io.millrace.jobs.internal.setting.JobSettings.CLOCK;
import static io.millrace.jobs.internal.setting.JobSettings.CORRECT_WITHIN;
import static io.millrace.jobs.internal.setting.JobSettings.DECLARED;
import static io.millrace.jobs.internal.setting.JobSettings.EARLY;
import static io.millrace.jobs.internal.setting.JobSettings.FROM;
import static io.millrace.jobs.internal.setting.JobSettings.ID;
import static io.millrace.jobs.internal.setting.JobSettings.N;
import static io.millrace.jobs.internal.setting.JobSettings.OFFSET;
import static io.millrace.jobs.internal.setting.JobSettings.QUOTIENT_DECIMALS;
import static io.millrace.jobs.internal.setting.JobSettings.SQL;
import static io.millrace.jobs.internal.setting.JobSettings.STATE_TTL;
import static io.millrace.jobs.internal.setting.JobSettings.TOLERANCE;
import static io.millrace.jobs.internal.setting.JobSettings.WHERE;

import io.millrace.diagnostic.Setting;
import io.millrace.jobs.internal.setting.Durations;
import io.millrace.jobs.internal.setting.Values;
import io.millrace.jobs.spec.CorrectionSpec;
import io.millrace.jobs.spec.Query;
import io.millrace.jobs.spec.Revisions;
import io.millrace.jobs.spec.SettingTexts;
import io.millrace.jobs.spec.SourceSpec;
import io.millrace.jobs.spec.Timing;
import io.millrace.row.Schema;
import java.util.List;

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
        SettingTexts texts = CalendarTexts.write(query.calendar());
        if (query instanceof Query.Top top) {
            texts = texts.with(N, top.count()).with(BY, top.by());
        } else if (query instanceof Query.AsOf join) {
            texts = texts.with(
                            new Setting(Values.spell(join.match())),
                            join.match() == Query.Match.AT_OR_BEFORE ? null : Boolean.TRUE)
                    .with(OFFSET, join.offsets().isEmpty() ? null : join.offsets())
                    .with(TOLERANCE, join.tolerance());
        } else if (query instanceof Query.Sql sql) {
            texts = texts.with(QUOTIENT_DECIMALS, sql.quotientDecimals())
                    .overriddenBy(ParameterTexts.write(sql.parameters()));
        }
        return query instanceof Query.Windowed windowed
                ? with(texts.overriddenBy(WindowTexts.write(windowed.windows())), windowed.revisions())
                : texts;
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
        CorrectionSpec corrections = source.corrections();
        return SettingTexts.NONE
                .with(FROM, source.inputs())
                .with(CLOCK, timing.ingest() ? "ingest" : null)
                .with(Setting.OUT_OF_ORDER, timing.outOfOrder())
                .with(Setting.IDLE, timing.idle())
                .with(Setting.MAX_AHEAD, timing.maxAhead() == null ? null : Durations.spellLimit(timing.maxAhead()))
                .with(WHERE, source.where())
                .with(ID, corrections == null ? null : corrections.id())
                .with(CANCEL, corrections == null ? null : corrections.cancel())
                .with(CORRECT_WITHIN, source.correctWithin())
                .with(DECLARED, declared == null ? null : of(declared))
                .overriddenBy(ReadOptionTexts.write(source.reading()));
    }

    /** Texts such as {@code price=decimal(18,4)}. */
    public static List<String> of(Schema schema) {
        return schema.columns().stream()
                .map(column -> column.name() + "=" + column.type())
                .toList();
    }
}
