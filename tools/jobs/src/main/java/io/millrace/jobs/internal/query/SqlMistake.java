package io.millrace.jobs.internal.query;

import static io.millrace.jobs.internal.setting.JobSettings.CANCEL;
import static io.millrace.jobs.internal.setting.JobSettings.SQL;

import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.jobs.spec.SettingException;
import io.millrace.sql.query.SqlException;

/** A mistake in the SQL of a query, or in a condition of a source. */
public final class SqlMistake extends SettingException {
    private static final long serialVersionUID = 1;

    /** The name of that query or source. */
    public final String owner;

    /** The key that has the SQL in a job file. */
    public final String key;

    public final SqlException mistake;

    SqlMistake(String owner, Setting setting, SqlException mistake) {
        super(
                "In {}, at line {}, column {}: {}{}",
                setting.equals(SQL) ? "the query" : setting,
                mistake.line(),
                mistake.column(),
                mistake.problem(),
                setting.equals(CANCEL)
                        ? Message.of(
                                " If it needs a JSON key that the first rows lack, declare that with {}.",
                                ReadOption.TYPE.to("KEY=TYPE"))
                        : "");
        this.owner = owner;
        this.key = setting.key();
        this.mistake = mistake;
    }
}
